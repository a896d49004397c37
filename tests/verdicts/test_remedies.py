import symdiscrim as sd
from symdiscrim.verdicts import repairs


def test_a_crash_in_the_search_for_a_repair_is_noted(monkeypatch):
    monkeypatch.setattr(repairs, "Slips", lambda *_: 1 / 0)
    verdict = sd.check("A B = B A", ["let A, B: matrix(p, p)"])
    assert verdict.status == "refuted"
    assert "the search for a repair failed, which is a bug: ZeroDivisionError" in str(verdict)
    assert "ZeroDivisionError" in verdict.to_dict()["notes"][0]


def test_a_root_that_only_undoes_a_square_is_no_repair():
    assert r"\sqrt{H^2} = H" not in sd.check("H^2 = H", ["let H: psd(p)"]).repairs


def test_that_a_square_is_not_negative_is_no_repair():
    assert sd.check(r"a \ge 0", ["let a: real"]).repairs == []
