"""Tables as people have them: redundant columns, lone rows, gaps, more columns than rows, and many groups."""

import csv
import io
import json
import pickle
import re
import tracemalloc

import numpy as np
import pandas as pd
import pytest

import symdiscrim as sd
from symdiscrim import datasets
from symdiscrim.cli import main
from symdiscrim.workflow import estimates
from tests.workflow.test_awkward_tables import TABLES, errors, frame, measurements


def whole_report(analysis):
    """Every format can be made, and the analysis survives pickling after that."""
    json.dumps(analysis.to_dict(), allow_nan=False)
    text = analysis.text(400)
    assert "nan" not in text.split()
    if not analysis.settings.all_digits:
        assert pickle.loads(pickle.dumps(analysis)).text(400) == text
    return text


OPTIONS = [{}, {"method": "qda"}, {"exact": True}, {"digits": 20}, {"standardize": True}]


@pytest.mark.parametrize("options", OPTIONS, ids=str)
def test_a_total_is_left_out(options):
    found = sd.analyze(TABLES / "total-column.csv", "g", **options)
    plain = sd.analyze(TABLES / "total-column.csv", "g", exclude=["total"], **options)
    assert "'total' is a linear function of" in whole_report(found)
    assert (found.leave_one_out.posterior == plain.leave_one_out.posterior).all()
    assert errors(found.holdout) == errors(plain.holdout)
    assert found.backward.selected == plain.backward.selected
    assert "method" in options or errors(found.leave_one_out) == (3, 20)


def test_constant_and_redundant_columns_go_all_at_once():
    table = measurements()
    u, v = table["u"], table["v"]
    city = np.resize(["Graz", "Linz", "Lyon", "Nice", "Nice"], 30)
    more = {"year": np.full(30, 2020), "tenth": np.full(30, 0.1), "°F": 1.8 * u + 32, "gap": u - v, "city": city}
    more |= {"country": np.where(np.isin(city, ["Graz", "Linz"]), "AT", "FR"), "lab": ["A"] * 30}
    found = sd.analyze({**table, **more}, "g", nominal=["lab"])
    assert set(found.model.dropped) == {"year", "tenth", "°F", "gap", "country=FR", "lab"}
    assert found.model.columns == ["u", "v", "city"]
    new = {"u": u, "v": v, "city": city}
    np.testing.assert_allclose(found.predict(new).posterior, sd.lda(new, table["g"]).posterior(new))
    whole_report(found)


def test_one_indicator_of_a_column_may_go():
    table = measurements()
    city = np.resize(["Graz", "Linz", "Lyon", "Nice", "Nice"], 30)
    found = sd.analyze({**table, "french": np.isin(city, ["Lyon", "Nice"]) * 1.0, "city": city}, "g")
    assert found.model.variables == ["u", "v", "french", "city=Linz", "city=Lyon"]
    plain = sd.analyze({**table, "city": city}, "g")
    np.testing.assert_allclose(found.predict().posterior, plain.predict().posterior)
    np.testing.assert_allclose(found.holdout.posterior, plain.holdout.posterior)


@pytest.mark.parametrize("direction", ["forward", "backward"])
def test_selection_takes_redundant_columns(direction):
    found = sd.analyze(frame("total-column").assign(year=2020), "g", stepwise=direction, level=0.9)
    assert len(found.model.variables) <= 3 and "year" not in found.model.variables
    assert errors(found.leave_one_out)[1] == 20


def test_a_column_that_separates_perfectly_is_never_dropped_in_silence():
    table = measurements()
    code = (table["g"] == "a") * 1.5
    for column in (code, code + table["u"]):
        with pytest.raises(sd.DataError, match=r"column 'w' .* within every group.* --exclude"):
            sd.analyze({**table, "w": column}, "g")
    with pytest.raises(sd.DataError, match="every column is constant"):
        sd.analyze({"w": np.full(30, 2.5), "g": table["g"]}, "g")


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("wide", []),
        ("wide", ["--method", "qda"]),
        ("wide", ["--stepwise", "backward"]),
        ("level-seen-once", ["--method", "qda"]),
    ],
    ids=str,
)
def test_the_options_that_an_error_names_work(name, given, capsys):
    command = ["analyze", str(TABLES / f"{name}.csv"), "--group", "g", *given]
    assert main(command) == 2
    remedies = re.findall(r"(?:--(?:shrinkage|stepwise|pooling|method) [\w.]*\w ?)+", capsys.readouterr().err)
    assert remedies
    for remedy in remedies:
        assert main([*command, *remedy.split()]) == 0, remedy
        assert re.search(r"leave-one-out +\d+/", capsys.readouterr().out)


@pytest.mark.parametrize("options", [{}, {"method": "qda", "pooling": 0.5}], ids=str)
def test_a_wide_table_with_shrinkage(options):
    table = frame("wide")
    found = sd.analyze(table.assign(year=2020), "g", shrinkage="auto", **options)
    fit = sd.qda(table, "g", shrinkage="auto", pooling=0.5) if options else sd.lda(table, "g", shrinkage="auto")
    np.testing.assert_allclose(found.leave_one_out.posterior, fit.leave_one_out().posterior)
    assert "The rule is regularised" in whole_report(found)
    assert "too few" in found.manova.reason
    assert "<img" in found.html()


def test_a_very_wide_table_needs_no_square_matrix():
    X = np.random.default_rng(0).normal(size=(12, 3000))
    tracemalloc.start()
    found = sd.analyze(X, np.arange(12) % 2, shrinkage=0.5).to_dict()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found["within"] is None and "too large" in found["unavailable"]["within"]
    assert peak < 8 * 3000**2 / 2


@pytest.mark.parametrize("options", [{}, {"shrinkage": 0.2}, {"stepwise": "forward", "level": 0.99}], ids=str)
@pytest.mark.parametrize(("name", "row"), [("group-of-one", 25), ("level-seen-once", 5)])
def test_a_row_that_cannot_be_left_out_costs_only_itself(name, row, options):
    table = frame(name)
    found = sd.analyze(table, "g", **options)
    others = [at for at in table.index if at != row - 1]
    if "stepwise" not in options or name == "group-of-one":
        assert list(found.leave_one_out.skipped) == [row]
        assert f"passes over 1 row; row {row}: without it" in whole_report(found)
        assert found.to_dict()["lda"]["loo_predicted"][row - 1] is None
    if "stepwise" not in options:
        refits = [sd.lda(table.drop(index=at), "g", found.model.priors, **options) for at in others]
        expected = np.vstack([fit.posterior(table.loc[[at]]) for fit, at in zip(refits, others, strict=True)])
        np.testing.assert_allclose(found.leave_one_out.posterior, expected, atol=1e-10)
    assert set(found.leave_one_out.positions) >= set(others)


def test_a_level_that_the_training_rows_lack_costs_one_holdout_row():
    found = [sd.analyze(TABLES / "level-seen-once.csv", "g", seed=seed).holdout for seed in range(12)]
    assert {(errors(item)[1], tuple(item.skipped)) for item in found} == {(8, ()), (7, (5,))}


def test_a_fit_passes_over_such_a_row_only_when_asked():
    fit = sd.lda(frame("group-of-one"), "g")
    with pytest.raises(sd.DataError, match="without row 25"):
        fit.leave_one_out()
    left_out = fit.leave_one_out(skip=True)
    assert (list(left_out.skipped), left_out.positions.tolist()) == ([24], list(range(24)))
    assert "2 of 24 rows misclassified" in repr(left_out)


@pytest.mark.parametrize("options", [*OPTIONS, {"drop_missing": True}], ids=str)
def test_rows_without_a_group_are_classified(options):
    table, path = frame("rows-without-group"), TABLES / "rows-without-group.csv"
    found = sd.analyze(path, "g", **options)
    fit = getattr(sd, options.get("method", "lda"))(table.dropna(), "g")
    assert found.model.n == 18
    np.testing.assert_allclose(found.unlabelled.posterior.astype(float), fit.posterior(table.loc[[3, 14]]))
    assert found.to_dict()["unlabelled"]["rows"] == [4, 15]
    assert "Rows without a group" in whole_report(found)
    written = pd.read_csv(io.StringIO(found.predict().csv()))
    expected = table.dropna() if "drop_missing" in options else table
    assert written["predicted"].tolist() == fit.predict(expected).tolist()


def test_an_unlabelled_row_that_cannot_be_classified_stops_nothing():
    table = pd.DataFrame(measurements()).assign(soil=["clay", "sand"] * 15)
    table.loc[[2, 5, 9], "g"] = None
    table.loc[2, "u"], table.loc[5, "soil"] = np.nan, "peat"
    found = sd.analyze(table, "g")
    assert [label is None for label in found.unlabelled.predicted] == [True, True, False]
    assert "no row with a group has its level of 'soil': row 6" in whole_report(found)


def test_a_mark_that_may_be_a_group_is_pointed_out():
    table = {**measurements(), "g": ["EU", "NA", "US"] * 10}
    assert "If 'NA' is a group, name 'g' with --nominal" in sd.analyze(table, "g").notes[0]
    assert sd.analyze(table, "g", nominal=["g"]).classes == ["EU", "NA", "US"]
    with pytest.raises(sd.DataError, match="no row has a group"):
        sd.analyze({**table, "g": [None] * 30}, "g")


NEW = "firm,x1,x2,x3,x4,y\nA,-0.4,-0.4,1.1,0.4,2\nB,,0.1,2,=1+1,1\nC,0.5,0.1,4,0.4,2.0\nD,0.5,0.1,4,0.4,\nE,0,0,1,?,2\n"


@pytest.mark.parametrize("options", [*OPTIONS, {"drop_missing": True}], ids=str)
def test_a_new_row_with_a_gap_stays_in_its_place(options, tmp_path):
    (tmp_path / "new.csv").write_text(NEW)
    found = sd.analyze(datasets.path("finance"), "y", **options).predict(tmp_path / "new.csv")
    assert found.predicted.tolist() == [1, None, 2, 2, None]
    assert np.isnan(found.posterior.astype(float)).all(axis=1).tolist() == [False, True, False, False, True]
    rows = list(csv.DictReader(io.StringIO(found.csv())))
    assert [(row["firm"], row["predicted"], bool(row["posterior_1"])) for row in rows[:2]] == [
        ("A", "1", True),
        ("B", "", False),
    ]
    assert rows[1]["x4"] == "'=1+1"
    assert (found.confusion.errors, found.confusion.n) == (1, 2)
    assert "line 3, line 6" in repr(found) and "1/2, or 50.0%" in repr(found)
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["posterior"][1] == [None, None]


def test_new_rows_that_all_have_a_gap():
    table = {**measurements(), "soil": ["clay", "sand"] * 15}
    found = sd.analyze(table, "g").predict({"u": [np.nan, 1], "v": [1, 2], "soil": ["clay", "?"], "g": ["a", "b"]})
    assert (found.predicted.tolist(), found.scores.shape, found.confusion) == ([None, None], (2, 1), None)
    assert found.csv().splitlines()[1] == ",1,clay,a,,,,"


def test_a_new_level_is_an_error_at_its_own_row():
    analysis = sd.analyze({**measurements(), "soil": ["clay", "sand"] * 15}, "g")
    with pytest.raises(sd.DataError, match="row 2, column 'soil': the fit has not seen 'peat'"):
        analysis.predict({"u": [np.nan, 1], "v": [1, 2], "soil": ["clay", "peat"]})


def test_new_rows_with_labels_get_an_error_rate(capsys, tmp_path):
    iris = pd.read_csv(datasets.path("iris"))
    iris[::2].to_csv(tmp_path / "old.csv", index=False)
    iris.loc[149, "Species"] = "unknown"
    iris[1::2].to_csv(tmp_path / "new.csv", index=False)
    wrong = (sd.lda(iris[::2], "Species").predict(iris[1:149:2]) != iris["Species"][1:149:2]).sum()
    command = ["analyze", str(tmp_path / "old.csv"), "--group", "Species", "--predict", str(tmp_path / "new.csv")]
    assert main(command) == 0
    said = capsys.readouterr().err
    assert f"have a group: {wrong}/74" in said and "no such group: 'unknown'" in said
    assert main([*command, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["predictions"]["confusion"]["errors"] == wrong > 0


def many_groups(count):
    random = np.random.default_rng(0)
    y = random.permutation(np.arange(8 * count) % count)
    return random.normal(size=(len(y), 3)) + 3 * random.normal(size=(count, 3))[y], y


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_classifying_a_few_groups_at_a_time_changes_nothing(method, monkeypatch):
    X, y = many_groups(40)
    at_once = sd.analyze(X, y, method=method)
    text = at_once.text()
    monkeypatch.setattr(estimates, "_MOST_POSTERIORS", 1000)
    in_parts = sd.analyze(X, y, method=method)
    assert in_parts.text() == text and "Errors in each group" in text
    np.testing.assert_allclose(in_parts.leave_one_out.posterior, at_once.leave_one_out.posterior)


def test_the_output_for_many_groups_grows_with_their_number_and_not_its_square():
    found = sd.analyze(*many_groups(300))
    assert len(found.text().splitlines()) < 12 * 300
    assert found.html().count("<img") == 2
    data = found.to_dict()
    assert data["lda"]["posterior"] is None and "300 groups" in data["unavailable"]["posterior"]
    assert np.sum(data["confusion"]["lda_loo"]["table"]) == 2400


def test_each_plot_stands_in_its_section():
    sections = sd.analyze(datasets.path("unbalanced"), "type").markdown("plots").split("\n## ")
    places = {name: part.partition("\n")[0] for part in sections for name in re.findall(r"!\[(\w+)", part)}
    assert places == {
        "normality": "Are the groups normal?",
        "scores": "Canonical discriminants",
        "boundary": "Cut-offs",
        "regions": "Classification",
        "roc": "ROC curve",
    }
