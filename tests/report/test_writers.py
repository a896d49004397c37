import pytest

from symdiscrim.report import escape, figures, pdf, write_text
from symdiscrim.report.document import Document, Grid, Section, display_width


@pytest.mark.parametrize("cell", ["=1", "+A1", "-1+1", "@SUM(1)", " =1", "\t1x"])
def test_a_formula_cell_is_defused(cell):
    assert escape.csv_cell(cell) == "'" + cell


@pytest.mark.parametrize("cell", ["-1.5", "-0,5", "+3e-4", "a=b"])
def test_numbers_and_words_are_left_alone(cell):
    assert escape.csv_cell(cell) == cell


def test_a_wide_table_is_cut_into_aligned_panels():
    grid = Grid("", ["", *(f"열{n:02}" for n in range(30))], [["이름", *map(str, range(30))]])
    text = write_text.terminal(Document("t", [Section("s", [grid])]), width=60)
    panels = [part.splitlines() for part in text.split("\n\n")[2:]]
    assert all(display_width(header) == display_width(row) <= 60 for header, row in panels)
    assert [cell for _, row in panels for cell in row.split()[1:]] == list(map(str, range(30)))


def test_a_rare_error_is_not_rounded_away():
    assert [figures.percent(share) for share in (0.0, 2 / 30, 1e-5, 1 - 1e-5)] == ["0.0%", "6.7%", "0.001%", "99.999%"]


@pytest.mark.skipif(not pdf.find_engine(), reason="needs TeX")
def test_tex_has_no_shell_and_its_errors_are_reported():
    source = r"\documentclass{article}\usepackage{shellesc}\begin{document}\errmessage{status \ShellEscapeStatus}"
    with pytest.raises(pdf.TypesettingError, match="status"):
        pdf.typeset(source)
    assert pdf.typeset(source.split(r"\errmessage")[0] + r"\ifnum\ShellEscapeStatus=0 off\fi\end{document}")
