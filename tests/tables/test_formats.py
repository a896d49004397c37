"""Workbooks, and the files of SPSS and Stata, give the sample that the CSV file gives."""

import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import symdiscrim as sd
from symdiscrim import datasets
from symdiscrim.cli import main

FIRMS = pd.read_csv(datasets.path("finance"))
EXPECTED = sd.analyze(datasets.path("finance"), "y")
WRITERS = {
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "ods": lambda frame, path: frame.to_excel(path, index=False, engine="odf"),
    "sav": pyreadstat.write_sav,
    "dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
}


def assert_as_expected(found):
    assert found.model.variables == ["x1", "x2", "x3", "x4"]
    assert np.array_equal(found.resubstitution.posterior, EXPECTED.resubstitution.posterior)


@pytest.mark.parametrize("suffix", WRITERS)
def test_the_same_analysis_and_predictions(suffix, tmp_path):
    path = tmp_path / f"firms.{suffix}"
    WRITERS[suffix](
        FIRMS.assign(name=[f"фирма {at}" for at in range(46)], filed=pd.date_range("2020", periods=46)), path
    )
    found = sd.analyze(path, "y")
    assert_as_expected(found)
    assert found.to_dict()["classes"] == ["1", "2"]
    assert EXPECTED.predict(path).confusion.errors == 4
    assert found.predict().csv().splitlines()[1].startswith("1,-0.448,-0.41,1.086,0.452,1,фирма 0,2020-01-01")
    assert (sd.analyze(path, "y", exact=True).model.means[0, 0]) * 21000 == -1537


@pytest.mark.parametrize("suffix", WRITERS)
def test_gaps_are_missing_values(suffix, tmp_path):
    path, firms = tmp_path / f"firms.{suffix}", FIRMS.astype(float)
    firms.loc[3, "x2"] = firms.loc[7, "y"] = np.nan
    WRITERS[suffix](firms, path)
    with pytest.raises(sd.DataError, match=r"(line 5|row 4), column 'x2': the value is missing"):
        sd.analyze(path, "y")
    found = sd.analyze(path, "y", drop_missing=True)
    assert (found.model.n, found.classes, found.unlabelled.to_dict()["rows"]) == (44, [1, 2], [8])


@pytest.mark.parametrize("suffix", ["xlsx", "ods"])
def test_a_sheet_with_a_title_among_others(suffix, tmp_path):
    path = tmp_path / f"book.{suffix}"
    with pd.ExcelWriter(path, engine="odf" if suffix == "ods" else "openpyxl") as book:
        FIRMS[:30].to_excel(book, sheet_name="Draft", index=False)
        pd.DataFrame(columns=["Firms, 1968"]).to_excel(book, sheet_name="Données", index=False)
        FIRMS.to_excel(book, sheet_name="Données", index=False, startrow=2, startcol=1)
    assert "the first of 2 sheets, 'Draft'" in sd.analyze(path, "y").notes[0]
    assert_as_expected(sd.analyze(path, "y", sheet="Données"))
    with pytest.raises(sd.DataError, match="no sheet 'Data'; the sheets are 'Draft', 'Données'"):
        sd.analyze(path, "y", sheet="Data")


def test_a_label_that_is_merged_down_its_rows_belongs_to_each(tmp_path):
    FIRMS.set_index(["y", "ID"]).to_excel(tmp_path / "firms.xlsx", merge_cells=True)
    assert_as_expected(sd.analyze(tmp_path / "firms.xlsx", "y"))


def test_numbers_stored_as_text_never_change_how_the_others_are_read(tmp_path):
    path = tmp_path / "firms.xlsx"
    as_text = {name: FIRMS[name].map(lambda value: f"{value:.4f}".replace(".", ",")) for name in ("x1", "x2", "x4")}
    FIRMS.assign(**as_text).to_excel(path, index=False)
    with pytest.raises(sd.DataError, match="line 2, column 'x1'"):
        sd.analyze(path, "y")
    assert_as_expected(sd.analyze(path, "y", decimal=","))


def test_value_labels_and_declared_missing_values_of_spss(tmp_path):
    path, firms = tmp_path / "firms.sav", FIRMS.assign(sector=np.resize([1, 2, 3], 46), size=np.resize([1, 2], 46))
    firms.loc[5, "x3"] = 99
    labels = {"y": {1: "ruined", 2: "afloat"}, "sector": {1: "bank", 2: "mine", 3: "shop"}, "size": {1: "S", 2: "L"}}
    about = {"variable_value_labels": labels | {"x3": {99: "unknown"}}, "variable_measure": {"size": "scale"}}
    pyreadstat.write_sav(firms, path, missing_ranges={"x3": [99]}, **about)
    found = sd.analyze(path, "y", drop_missing=True)
    assert (found.model.n, found.classes) == (45, ["afloat", "ruined"])
    assert found.model.variables == ["x1", "x2", "x3", "x4", "sector=mine", "sector=shop", "size"]
    with pytest.raises(sd.DataError, match="mapping"):
        sd.analyze(path, "y", drop_missing=True, priors=[0.1, 0.9])


def test_the_labels_and_short_floats_of_stata(tmp_path):
    path, firms = tmp_path / "firms.dta", FIRMS.astype(dict.fromkeys(["x1", "x2", "x3", "x4"], "float32"))
    firms.to_stata(path, write_index=False, value_labels={"y": {1: "bankrupt", 2: "sound"}})
    found = sd.analyze(path, "y")
    assert_as_expected(found)
    assert found.classes == ["bankrupt", "sound"]


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("damage", ["absent", "empty", "text", "cut short", "folder"])
def test_a_damaged_file_is_named(suffix, damage, tmp_path, capsys):
    path = tmp_path / f"firms.{suffix}"
    WRITERS[suffix](FIRMS, path)
    content = {"empty": b"", "text": FIRMS.to_csv().encode(), "cut short": path.read_bytes()[:-900]}.get(damage)
    path.unlink()
    if damage == "folder":
        path.mkdir()
    elif content is not None:
        path.write_bytes(content)
    assert main(["analyze", str(path), "--group", "y"]) == 2
    assert capsys.readouterr().err.startswith(f"symdiscrim: {path}: ")


def test_the_extra_is_named_when_it_is_absent(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(sd.DataError, match="pip install pyreadstat"):
        sd.analyze(tmp_path / "firms.sav", "y")
