"""A long table gives the same analysis, or the same message, whether or not numpy parses it in bulk."""

import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim.tables import bulk, numbers, read_table

VALUES = np.random.default_rng(0).normal(size=(300, 2))
ROWS = [f"{k + 1}.0,{a + k % 2:.3f},{b:.2e},{k % 3}.50,{'ab'[k % 2]}" for k, (a, b) in enumerate(VALUES)]
REGULAR = [
    ROWS[-1],
    '300.0,"1.50",2,0.50,"a"',
    "300.0, 1.50 ,2.,0.50,a ",
    ROWS[-1] + "\n\n",
    "300.0,+1.5,2,0.50,=a",
    '300.0,1.5,2,0.50,"a,b"',
]
IRREGULAR = [
    "\n" + ROWS[-1],
    ROWS[-1] + ",",
    ",,,,\n" + ROWS[-1],
    '300.0,1.5,2,0.50, "a"',
    '300.0,1.5,2,0.50,"a\n"',
    '300.0,1.5,2,0.50,"a\n' + ROWS[0],
    "300.0,1.5,2,0.50",
    *(f"300.0,{cell},2,0.50,a" for cell in ["", "nan", "inf", "1e999", "1_0", "−1.5", "0x10", '"1,500"']),
]


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.setattr(numbers, "_EVIDENCE_CELLS", 0)
    monkeypatch.setattr(bulk, "_CELLS_IN_CACHE", 99 * 5)  # so that a chunk ends with row 300

    def write(last, newline="\n"):
        path = tmp_path / "long.csv"
        path.write_text("\n".join(["id,u,v,dose,group", *ROWS[:-1], last]), encoding="utf-8", newline=newline)
        return path

    return write


def outcome(path, **options):
    try:
        analysis = sd.analyze(path, "group", **options)
    except sd.DataError as error:
        return str(error)
    return analysis.text(), analysis.predict().csv(), analysis.sample.table.lines.tolist(), analysis.sample.exact()


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("last", REGULAR)
def test_regular_tables_are_parsed_in_bulk(write, last, newline):
    table = read_table(write(last, newline))
    assert table["u"].dtype == float
    assert table.typed("dose")[:2].tolist() == ["0.50", "1.50"]


@pytest.mark.parametrize("options", [{}, {"nominal": ["dose"], "drop_missing": True}])
@pytest.mark.parametrize("last", REGULAR + IRREGULAR)
def test_bulk_parsing_changes_nothing(write, monkeypatch, last, options):
    path = write(last)
    quick = outcome(path, **options)
    monkeypatch.setattr(bulk, "columns", lambda *_: None)
    assert quick == outcome(path, **options)
