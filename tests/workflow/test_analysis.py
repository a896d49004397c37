import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim import datasets
from tests.workflow.test_printed_figures import leaves

REFERENCE = Path(__file__).parents[1] / "data/reference"
SHARED = "group_column variables n classes counts priors means within between pooled_covariance group_covariances"
TESTS = "box_m univariate manova bartlett stepwise"


@pytest.mark.parametrize("method", ["lda", "qda"])
@pytest.mark.parametrize("name", datasets.NAMES)
def test_the_json_holds_what_r_computes(name, method):
    reference = json.loads((REFERENCE / f"{name}.json").read_text())
    found = sd.analyze(datasets.path(name), reference["group_column"], method=method).to_dict()
    keys = f"{SHARED} {TESTS} {method}".split()
    if method == "lda":
        keys += ["classification_functions", "canonical"]
        signs = np.sign(found["lda"]["scaling"][0]) * np.sign(reference["lda"]["scaling"][0])
        for part, signed in {
            "lda": "scaling constants centroids scores",
            "canonical": "standardized structure structure_total",
        }.items():
            found[part] |= {key: (found[part][key] * signs).tolist() for key in signed.split()}
    wanted = {key: reference[key] for key in keys}
    wanted["confusion"] = {key: reference["confusion"][key] for key in (method, f"{method}_loo")}
    ours = dict(leaves(found))
    for key, value in leaves(wanted):
        assert ours[key] == (pytest.approx(value, rel=1e-10, abs=0) if isinstance(value, float) else value), key


def test_the_three_cutoffs_make_the_known_numbers_of_errors():
    analysis = sd.analyze(datasets.path("unbalanced"), "type")
    assert {name: cut.errors for name, cut in analysis.cutoffs.items()} == {"midpoint": 13, "zero": 22, "bayes": 6}
    assert analysis.nearest_centroid.confusion.errors == 13
    assert abs(analysis.cutoffs["zero"].offset) == pytest.approx(4.630, abs=5e-4)
    assert abs(analysis.cutoffs["midpoint"].offset) == pytest.approx(5.060, abs=5e-4)


def test_the_json_has_each_rows_quadratic_distances():
    found = sd.analyze(datasets.path("finance"), "y", method="qda").to_dict()
    assert found["qda"]["distances"][0] == pytest.approx([5.87, 183.4], rel=1e-3)


def test_what_does_not_exist_is_said_and_the_rest_still_comes():
    X, y = datasets.load("iris")
    analysis = sd.analyze({name: column[:101] for name, column in X.items()}, y[:101])
    found = analysis.to_dict()
    assert found["box_m"] is None
    assert "virginica" in found["unavailable"]["box_m"]
    assert "virginica" in found["confusion"]["lda_loo"]["skipped"]["101"]
    assert found["manova"]["wilks"]["p_value"] < 1e-9
    assert "Box's M does not exist for these data" in analysis.text()
    json.dumps(found, allow_nan=False)


def test_means_far_from_zero_are_printed_apart():
    text = sd.analyze({"x": 1e9 + np.array([1, 3, 2, 5, 7, 9.0]), "g": list("aaabbb")}, "g").text()
    assert "1000000002  1000000007" in text


def test_equal_means_have_no_cutoff():
    analysis = sd.analyze({"x": [1, 3, 2, 0, 4, 2], "g": list("aaabbb")}, "g")
    assert "cutoffs" in analysis.to_dict()["unavailable"]
    assert "<img" in analysis.html()


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_stepwise_fits_to_what_it_keeps(direction):
    analysis = sd.analyze(datasets.path("finance"), "y", stepwise=direction)
    kept = getattr(analysis, direction).selected
    assert 0 < len(kept) < 4
    same = sd.analyze(datasets.path("finance"), "y", sorted(kept))
    assert np.array_equal(analysis.resubstitution.posterior, same.resubstitution.posterior)


def test_a_nominal_predictor_is_its_indicators():
    X, y = datasets.load("finance")
    sector = np.array(["mine", "bank", "shop"] * 16)[:46]
    coded = sd.analyze(X | {"m": sector == "mine", "s": (sector == "shop") * 1.0}, y)
    named = sd.analyze(X | {"sector": sector}, y)
    assert named.model.variables[4:] == ["sector=mine", "sector=shop"]
    assert np.allclose(named.resubstitution.posterior, coded.resubstitution.posterior, rtol=1e-10)


def test_exact_and_long_results_keep_their_digits():
    exact = sd.analyze(datasets.path("finance"), "y", exact=True)
    assert Fraction(exact.to_dict()["means"][0][0]) == Fraction(-1537, 21000)
    assert "-1537/21000" in exact.text()
    long = sd.analyze(datasets.path("finance"), "y", digits=30)
    assert long.to_dict()["means"][0][0] == "-0.0731904761904761904761904761905"
    assert "-0.0731904761904761904761904761905" in long.text()


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_new_rows_are_matched_by_column_name(library):
    frame = pytest.importorskip(library).read_csv(datasets.path("iris"))
    analysis = sd.analyze(frame, "Species")
    scored = analysis.predict(frame[list(frame.columns)[::-1]])
    assert np.allclose(scored.posterior, analysis.resubstitution.posterior, rtol=1e-12)
    assert "posterior_setosa" in repr(scored)


def test_rows_keep_their_numbers_when_others_are_dropped():
    X, y = datasets.load("iris")
    X["Sepal.Width"][0] = np.nan
    assert sd.analyze(X, y, drop_missing=True).resubstitution.misclassified == [71, 84, 134]


@pytest.mark.parametrize(
    "options", [{"method": "knn"}, {"split": 70}, {"level": 0}, {"stepwise": "both"}, {"priors": [1, -1]}]
)
def test_bad_options(options):
    with pytest.raises(sd.DataError):
        sd.analyze(datasets.path("finance"), "y", **options)


HARD = [json.loads(line) for line in (REFERENCE.parent / "cases/numeric.jsonl").read_text().splitlines()]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", HARD, ids=lambda case: case["id"])
def test_hard_data_gives_a_whole_report_or_a_data_error(case):
    def analyze():
        return sd.analyze(np.array(case["X"], float), case["y"], method=case["method"], priors=case["priors"])

    if case["id"] == "exact-collinear-lda":
        assert len(analyze().model.dropped) == 1
    elif "error" in case:
        with pytest.raises(sd.DataError):
            analyze()
    else:
        analysis = analyze()
        assert "nan" not in analysis.text().split()
        assert json.loads(json.dumps(analysis.to_dict(), allow_nan=False))["n"] == len(case["y"])


@pytest.mark.parametrize(
    ("training", "mark", "row"),
    [
        ("1,5;1.100 1,7;1.400 1,6;1.250 1,8;3.100 1,5;3.400 1,9;2.900", ",", "2;3.200"),
        ("1.5;1,100 1.7;1,400 1.6;1,250 1.8;3,100 1.5;3,400 1.9;2,900", ".", "2;3,200"),
    ],
)
def test_new_rows_are_not_read_with_another_decimal_mark(tmp_path, training, mark, row):
    old, new = tmp_path / "old.csv", tmp_path / "new.csv"
    old.write_text(
        "h;income;g\n" + "".join(f"{line};{g}\n" for line, g in zip(training.split(), "aaabbb", strict=True))
    )
    new.write_text(f"h;income\n{row}\n")
    with pytest.raises(sd.DataError, match=r"line 2, column 'income'.*--decimal"):
        sd.analyze(old, "g").predict(new)
    assert sd.analyze(old, "g", decimal=mark).predict(new).predicted.tolist() == ["b"]
