"""Tables that invite a wrong result give the right one, or an error that names the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import symdiscrim as sd

TABLES = Path(__file__).parents[1] / "data/tables"


def frame(name):
    return pd.read_csv(TABLES / f"{name}.csv")


def errors(estimate):
    return estimate.confusion.errors, estimate.confusion.n


def measurements(count=30, seed=0):
    random = np.random.default_rng(seed)
    return {"u": random.normal(size=count), "v": random.normal(size=count), "g": np.repeat(["a", "b"], count // 2)}


@pytest.mark.parametrize("mark", [".", "?", " . ", "..", "??", "-", "—", "#N/A"])
def test_a_mark_for_a_missing_label_is_no_group(mark, tmp_path):
    path = tmp_path / "data.csv"
    path.write_text((TABLES / "dot-for-missing.csv").read_text().replace(",.\n", f",{mark}\n"))
    found = sd.analyze(path, "g", drop_missing=True)
    assert found.classes == ["a", "b"]
    assert errors(found.leave_one_out) == (8, 27)


@pytest.mark.parametrize("levels", [["clay", "sand"], ["1", "2"]])
@pytest.mark.parametrize("mark", [".", "?"])
def test_a_mark_for_a_missing_value_is_no_level(mark, levels):
    table = {**measurements(), "soil": [mark, mark, *levels * 14]}
    nominal = ["soil"] if levels[0] == "1" else []
    with pytest.raises(sd.DataError, match="row 1, column 'soil': the value is missing"):
        sd.analyze(table, "g", nominal=nominal)
    found = sd.analyze(table, "g", nominal=nominal, drop_missing=True)
    assert (found.model.n, found.model.variables) == (28, ["u", "v", f"soil={levels[1]}"])


def test_a_mark_is_a_category_when_declared_or_beside_a_plus():
    table = {**measurements(), "answer": ["?", "no", "yes"] * 10, "test": ["+", "-"] * 15}
    assert sd.analyze(table, "g", nominal=["answer"]).model.variables[2:] == ["answer=no", "answer=yes", "test=-"]


def test_specimen_numbers_are_no_predictor():
    found = sd.analyze(TABLES / "numbered-specimens.csv", "g")
    assert found.model.variables == ["v0", "v1", "v2"]
    assert errors(found.leave_one_out) == (4, 30)


ROWS = np.arange(30)
CASE_NUMBERS = {
    "by group": np.r_[101:116, 201:216],
    "with gaps": np.delete(np.arange(500, 534), [3, 11, 12, 25]),
    "in tens": 10 * ROWS + 10,
    "falling": 900 - ROWS,
    "anew in each group": np.r_[1:16, 1:16],
    "shuffled": np.random.default_rng(1).permutation(np.r_[101:116, 201:216]),
    "two rows each": 40 + ROWS // 2 + (ROWS >= 14),
    "wide gaps": np.random.default_rng(1).integers(1, 90, 30).cumsum(),
}


@pytest.mark.parametrize("kind", CASE_NUMBERS)
def test_case_numbers_are_told_by_their_values(kind):
    table = {"標本": CASE_NUMBERS[kind], **measurements()}
    if kind == "two rows each":
        table["g"] = np.where(ROWS < 14, "a", "b")
    found = sd.analyze(table, "g")
    assert found.model.variables == ["u", "v"]
    assert "'標本' numbers the rows" in found.notes[0]


@pytest.mark.parametrize("spread", [3, 10, 30, 1000])
@pytest.mark.parametrize("in_order", [False, True])
def test_whole_measurements_are_kept(spread, in_order):
    for seed in range(25):
        values = np.random.default_rng(seed).normal([[0], [spread]], spread, (2, 15)).round() + 5000
        table = {"weight": (np.sort(values) if in_order else values).ravel(), **measurements()}
        assert "weight" in sd.analyze(table, "g").model.variables


@pytest.mark.parametrize("priors", [None, "equal", [0.1, 0.9]])
def test_the_canonical_correlation_is_that_of_the_scores_with_the_groups(priors):
    found = sd.analyze(TABLES / "unequal-groups.csv", "g", priors=priors)
    (correlation,) = found.model.canonical_correlations
    assert round(correlation, 3) == 0.549
    assert correlation == pytest.approx(abs(np.corrcoef(found.scores[:, 0], found.sample.labels == "a")[0, 1]))
    assert 1 - correlation**2 == pytest.approx(found.manova.wilks.statistic)
    assert ("prior-weighted eigenvalue" in found.text()) == (priors is not None)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_selection_is_repeated_without_the_rows_that_are_classified(direction):
    table = frame("pure-noise")
    found = sd.analyze(table, "g", stepwise=direction)

    def refit(rows, priors):
        others = table.drop(index=rows)
        selected = sd.stepwise(others, "g", direction).selected
        return sd.lda(others, "g", priors, variables=selected).posterior(table.loc[rows])

    expected = np.vstack([refit([row], found.model.priors) for row in table.index])
    np.testing.assert_allclose(found.leave_one_out.posterior, expected, rtol=1e-8)
    np.testing.assert_allclose(found.holdout.posterior, refit(found.holdout.positions, None), rtol=1e-8)


def test_selection_from_noise_errs_half_the_time():
    tables = np.random.default_rng(0).normal(size=(20, 30, 15))
    found = [sd.analyze(table, np.repeat([0, 1], 15), stepwise="forward", level=0.3) for table in tables]
    for name in ("leave_one_out", "holdout"):
        assert np.mean([getattr(item, name).confusion.error_rate for item in found]) == pytest.approx(0.5, abs=0.08)


def test_rounded_shares_are_called_nearly_collinear():
    table = frame("rounded-shares")
    found = sd.analyze(table, "g")
    residuals = table.drop(columns="g") - table.groupby("g").transform("mean")
    np.testing.assert_allclose(found.model.variance_inflation, np.linalg.inv(residuals.corr()).diagonal())
    for shown in (found.text(500), found.to_dict()["notes"][0], repr(sd.lda(table, "g")), repr(sd.qda(table, "g"))):
        assert "Nearly collinear" in shown and "'sand', 'silt', 'clay'" in shown
    assert not sd.analyze(table, "g", exclude=["clay"]).notes


def test_a_masked_cell_is_missing():
    X, y = np.ma.array(np.random.default_rng(0).normal(size=(30, 2))), np.ma.array(ROWS % 2)
    X[4, 1] = y[7] = np.ma.masked
    for table in (X, list(X), {"x1": X[:, 0], "x2": X[:, 1]}):
        with pytest.raises(sd.DataError, match="row 5, column 'x2': the value is missing"):
            sd.analyze(table, y.data)
        found = sd.analyze(table, y, drop_missing=True)
        kept = np.delete(ROWS, [4, 7])
        np.testing.assert_allclose(found.model.means, sd.lda(X.data[kept], y.data[kept]).means)


@pytest.mark.parametrize("classes", [[False, True], [2.5, 10.5], [-1.0, 1.0], [9, 10], ["a", "b"]], ids=str)
def test_labels_keep_their_values_and_order(classes):
    X, y = np.random.default_rng(0).normal(size=(30, 2)), classes * 15
    found, fit = sd.analyze(X, y, priors=[0.1, 0.9]), sd.lda(X, y, [0.1, 0.9])
    assert found.classes == classes
    assert found.resubstitution.predicted.tolist() == fit.predict(X).tolist()
    np.testing.assert_allclose(found.resubstitution.posterior, fit.posterior(X))


@pytest.mark.parametrize("fit", [sd.lda, sd.qda, lambda *given, **options: sd.analyze(*given, **options).model])
def test_an_ordered_categorical_needs_its_priors_by_name(fit):
    table = pd.DataFrame(measurements()).assign(g=pd.Categorical(["low", "high"] * 15, ["low", "high"], ordered=True))
    with pytest.raises(sd.DataError, match="give them as a mapping"):
        fit(table, "g", priors=[0.9, 0.1])
    model = fit(table, "g", priors={"low": 0.9, "high": 0.1})
    assert dict(zip(model.classes, model.priors, strict=True)) == {"low": 0.9, "high": 0.1}


def test_integers_that_a_float_would_round_need_every_digit(tmp_path):
    steps = [0, 3, 1, 7, 5, 6, 9, 4]
    path = tmp_path / "data.csv"
    path.write_text("t,g\n" + "".join(f"{2**60 + step},{at // 4}\n" for at, step in enumerate(steps)))
    with pytest.raises(sd.DataError, match="line 3, column 't': double precision would round"):
        sd.analyze(path, "g", ["t"])
    found = sd.analyze(path, "g", ["t"], exact=True).resubstitution.posterior.astype(float)
    np.testing.assert_allclose(found, sd.lda(steps, np.arange(8) // 4).posterior(steps))
