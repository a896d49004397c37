"""A table as people save it gives the clean file's sample, or a message that names the cause."""

import re
from fractions import Fraction

import numpy as np
import pytest

from symdiscrim import datasets
from symdiscrim.tables import TableError, read_table, take_sample

CLEAN = datasets.path("finance").read_text()
HEADER, *ROWS = CLEAN.splitlines()


@pytest.fixture
def sample(tmp_path):
    def read(text, group="y", encoding="utf-8", decimal=None, **options):
        path = tmp_path / "data.csv"
        path.write_bytes(text.encode(encoding))
        return take_sample(read_table(path, encoding, decimal=decimal, expect=[group]), group, **options)

    return read


def lines(*rows):
    return "\n".join(rows) + "\n"


def continental(text):
    return text.replace(",", ";").replace(".", ",")


SAME = {
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": continental(CLEAN),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "tabs and decimal commas": CLEAN.replace(",", "\t").replace(".", ","),
    "bars": CLEAN.replace(",", "|"),
    "aligned with spaces": lines(*("".join(f"{cell:>8}" for cell in row.split(",")) for row in [HEADER, *ROWS])),
    "spaces round separators": CLEAN.replace(",", " , "),
    "byte order mark": "\ufeff" + CLEAN,
    "byte order mark before quotes": "\ufeff" + re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "blank rows": lines("", HEADER, "", *ROWS[:5], "  ", ",,,,,", *ROWS[5:], "", ",,,,,"),
    "title": lines("Firms, 1968; four ratios", "", CLEAN),
    "title as a spreadsheet saves it": lines("Firms;;;;;", ";;;;;", continental(CLEAN)),
    "headings above the header": lines("firm,cash,cash,assets,assets,fate", CLEAN),
    "separator line": lines("sep=;", continental(CLEAN)),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the header": lines(HEADER, *(row + "," for row in ROWS)),
    "row names from write.csv": CLEAN.replace("ID", '""'),
    "row names from write.table": CLEAN.replace("ID,", ""),
    "typographic minus": CLEAN.replace("-", "−"),
    "labels with a point": lines(HEADER, *(row + ".0" for row in ROWS)),
    "a column of names": lines(HEADER + ",firm", *(f"{row},Firm {n} Ltd" for n, row in enumerate(ROWS))),
    "a column of dates": lines(HEADER + ",filed", *(f"{row},{1950 + n}-01-31" for n, row in enumerate(ROWS))),
    "a constant remark": lines(HEADER + ",checked", *(row + ",yes" for row in ROWS)),
}


@pytest.mark.parametrize("name", SAME)
def test_saved_another_way_gives_the_same_sample(sample, name):
    found = sample(SAME[name])
    cells = np.array([row.split(",") for row in ROWS])
    assert found.variables == ["x1", "x2", "x3", "x4"]
    assert np.array_equal(np.column_stack(list(found.columns.values())), cells[:, 1:5].astype(float))
    assert found.labels.tolist() == [1] * 21 + [2] * 25
    assert found.exact()["x1"][0] == Fraction(-448, 1000)


REFUSED = {
    "stray word": (CLEAN.replace("1.513", "high"), r"line 3, column 'x3': 'high' is not a number"),
    "stray word on top": (CLEAN.replace("-0.448", "low"), r"line 2, column 'x1': 'low' is not a number"),
    "empty cell": (CLEAN.replace("1.513", ""), r"line 3, column 'x3': the value is missing"),
    "NaN": (CLEAN.replace("1.513", "NaN"), r"line 3, column 'x3': the value is missing \('NaN'\)"),
    "infinity": (CLEAN.replace("1.513", "inf"), r"line 3, column 'x3': 'inf' is not a number"),
    "overflow": (CLEAN.replace("1.513", "1e999"), r"line 3, column 'x3': .* too large"),
    "underscore": (CLEAN.replace("1.513", "1_513"), r"line 3, column 'x3'"),
    "footnote mark": (CLEAN.replace("1.513", "1.513²"), r"line 3, column 'x3'"),
    "one decimal comma": (CLEAN.replace("1.513", '"1,513"'), r"line 3, column 'x3': .*--decimal"),
    "one decimal point": (continental(CLEAN).replace("1,513", "1.513"), r"line 3, column 'x3': .*--decimal"),
    "mixed marks": (CLEAN.replace("1.513", '"1,5"'), r"line 3, column 'x3': .*decimal mark"),
    "units in every cell": (lines("w,y", "1 kg,a", "2 kg,a", "1 kg,b", "2 kg,b"), r"line 2, column 'w': '1 kg'"),
    "percentages": (lines("w,y", "1%,a", "2%,a", "3%,b", "4%,b"), r"line 2, column 'w': '1%'"),
    "thousands or decimals": (lines("w,y", '"1,200",a', '"2,350",a', '"3,100",b'), r"line 2, .*--decimal"),
    "thousands or decimals with semicolons": (lines("w;y", "900;a", "1.200;b"), r"'1.200' could have .*--decimal"),
    "missing label": (lines(HEADER, ROWS[0][:-1], *ROWS[1:]), r"line 2, column 'y': the value is missing"),
    "NA label": (lines(HEADER, ROWS[0][:-1] + "NA", *ROWS[1:]), r"line 2, column 'y': the value is missing"),
    "NA among words": (lines("x,y", "7,EU", "4,NA", "2,US"), r"line 3, column 'y': .*--nominal"),
    "short row": (CLEAN.replace("1.513,", ""), r"line 3: the header has 6 fields, but this line has 5"),
    "long row": (CLEAN.replace("1.513", "1,513"), r"line 3: the header has 6 fields, but this line has 7"),
    "open quote": (lines("x,y", "1,a", '2,"a', "4,b", "7,b"), r"line 3: a quotation mark is left open"),
    "totals": (lines("y,x", "a,5", "a,2", "b,4", "b,7", "Итого,18"), r"line 6: this row sums up"),
    "units row": (lines(HEADER, "no,%,%,%,%,code", *ROWS), r"line 2, column 'x1': '%'"),
    "same name twice": (CLEAN.replace("x2", "x1"), r"2 columns are called 'x1'"),
    "no such column": (CLEAN.replace(",y", ",fate"), r"no column 'y'; the columns are 'ID', 'x1'"),
    "binary": (CLEAN.replace("x1", "x\0"), r"NUL characters"),
    "header only": (HEADER, r"no rows of data"),
    "empty": ("", r"the file is empty"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_fault_is_named_with_its_place(sample, name):
    text, message = REFUSED[name]
    with pytest.raises(TableError, match=message):
        sample(text)


def test_what_is_passed_over_is_said(sample):
    notes = " ".join(sample(SAME["title"]).notes)
    assert "line 1 ('Firms" in notes
    assert "'ID' numbers the rows" in notes


def test_row_numbers_are_used_when_asked_for(sample):
    assert sample(CLEAN, columns=["ID", "X2"]).variables == ["ID", "x2"]


def test_shuffled_identifiers_are_left_out_but_ranks_are_not(sample):
    shuffled = lines(HEADER, *ROWS[::2], *ROWS[1::2])
    assert "ID" not in sample(shuffled).variables
    assert "rank" in sample(shuffled.replace("ID", "rank")).variables


def test_grouped_thousands(sample):
    assert sample(lines("a;b;y", "1.200;0,5;u", "900;1.000,25;v")).exact() == {"a": [1200, 900], "b": [0.5, 1000.25]}
    ambiguous = lines("w,y", '"1,200",a', '"2,350",b')
    assert sample(ambiguous, decimal=".").columns["w"].tolist() == [1200, 2350]
    assert sample(ambiguous, decimal=",").columns["w"].tolist() == [1.2, 2.35]


@pytest.mark.parametrize(
    ("encoding", "a", "b"), [("cp949", "건전", "파산"), ("cp1251", "да", "нет"), ("utf-16", "乙", "甲")]
)
def test_labels_in_any_script(sample, tmp_path, encoding, a, b):
    assert sample(lines(f"x,{a}", f"3,{a}", f"1,{b}"), a, encoding).labels.tolist() == [a, b]
    with pytest.raises(TableError, match="--encoding"):
        read_table(tmp_path / "data.csv")


def test_composed_and_decomposed_labels_are_one_group(sample):
    assert set(sample(lines("x,y", "3,é", "1,e\u0301 ")).labels) == {"é"}


def test_nominal_columns(sample):
    text = lines("sex,code,y", "f,1,NA", "m,2,NA", "f,3,EU", "m,1,EU")
    found = sample(text, nominal=["code", "y"])
    assert found.columns["code"].tolist() == ["1", "2", "3", "1"]
    assert found.labels.tolist() == ["NA", "NA", "EU", "EU"]
    assert "Column 'sex' is nominal, with the levels 'f', 'm'." in found.notes


@pytest.mark.parametrize("levels", [("1st", "2nd", "3rd"), ("18-25", "26-64", "65+")])
def test_categories_with_digits_in_them(sample, levels):
    assert sample(lines("band,y", *(f"{level},{y}" for level in levels for y in "ab"))).is_nominal("band")


def test_rows_are_dropped_only_on_request_and_listed(sample):
    found = sample(CLEAN.replace("1.513", "NA"), drop_missing=True)
    assert found.table.rows[:2].tolist() == [1, 3]
    assert "Left out for missing values, 1 of 46 rows: line 3." in found.notes


def test_unreadable_files(tmp_path):
    for path, message in [(tmp_path / "none.csv", "No such file"), (tmp_path / "a.rds", "export it as CSV")]:
        with pytest.raises(TableError, match=message):
            read_table(path)
    with pytest.raises(TableError, match="no text encoding called 'klingon'"):
        read_table(datasets.path("iris"), "klingon")
