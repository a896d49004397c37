import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from symdiscrim.cli import check, main

SQUARE = ["-c", "let A, B: matrix(p, p)"]
NOTES = r"""<!-- let A: matrix(p, p) -->
<!-- let b: vector(p) -->

$$(A^T)^T = A$$

$$\nabla_b b^T A b = 2 A b$$
"""


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-e", "A + B = B + A", *SQUARE], 0),
        (["-e", "-(-A)=A", *SQUARE], 0),
        (["-e", "A B = B A", *SQUARE], 1),
        (["-e", "A B = B A", "-e", "A = C", *SQUARE], 1),
        (["-e", "A = C", *SQUARE], 2),
        (["-e", "A = B", *SQUARE, "-c", "assume A = A + I"], 3),
        (["missing.md"], 2),
        (["-e", "A = A", "--context", "missing.txt"], 2),
        (["-e", "1 = 1", "--timeout", "-1"], 2),
        (["-e", "1 = 1", "notes.md"], 2),
        ([], 2),
    ],
)
def test_exit_status(arguments, status):
    assert main(["check", *arguments]) == status


def test_a_refuted_claim_reads_without_colour(capsys):
    Path("notes.md").write_text(NOTES)
    assert main(["check", "notes.md"]) == 1
    lines = capsys.readouterr().out.splitlines()
    assert lines[:4] == [
        "notes.md:6:20: refuted: the two sides differ",
        "",
        r"  6 | $$\nabla_b b^T A b = 2 A b$$",
        "    |                    ^^^^^^^",
    ]
    assert lines[5].startswith("  With p = 2,  A = [")
    assert lines[-4:] == [
        r"  proved instead:  \nabla_b b^T A b = (A + A^T) b",
        "  proved as written, if line 1 says:  let A: symmetric(p)",
        "",
        "2 claims: 1 proved, 1 refuted",
    ]


def test_json_has_the_same_shape_for_claims_and_files(capsys):
    Path("notes.md").write_text(NOTES)
    for arguments, lines in ((["notes.md"], [4, 6]), (["-e", "A = A", *SQUARE], [None])):
        main(["check", "--json", *arguments])
        printed = json.loads(capsys.readouterr().out)
        assert [result["line"] for result in printed["results"]] == lines
        assert printed["passed_over"] == []


def test_a_bad_context_line_is_shown_with_its_place(capsys):
    main(["check", "-e", "x = x", "-c", "let x: vektor(p)"])
    assert "   | let x: vektor(p)\n   |        ^^^^^^^^^" in capsys.readouterr().out


def test_a_context_file_serves_a_single_claim():
    Path("context.txt").write_bytes(b"\xef\xbb\xbf# sizes\r\nlet A: symmetric(p)\r\n")
    assert main(["check", "-e", "A^T = A", "--context", "context.txt"]) == 0


def test_a_file_with_no_claim_passes_only_when_asked():
    Path("empty.md").write_text("")
    assert [main(["check", "empty.md", *flag]) for flag in ([], ["--accept-tested"])] == [3, 0]


def test_control_characters_do_not_reach_the_terminal(capsys):
    main(["check", "-e", "A \x1b[2J = B", *SQUARE])
    assert "\x1b" not in capsys.readouterr().out


def test_annotations_and_the_html_report_keep_text_as_text(capsys):
    Path("a,b.md").write_text(NOTES + "\n$$A = -A \\tag{<b>}$$\n")
    main(["check", "a,b.md", "--github", "--html", "report.html"])
    assert "::error file=a%2Cb.md,line=6,col=20,title=refuted::the two sides differ%0A" in capsys.readouterr().out
    page = Path("report.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_a_saved_certificate_is_replayed_and_shows_its_claim(capsys):
    main(["check", "-e", "(A B)^T = B^T A^T", *SQUARE, "--certificates", "proofs"])
    [path] = Path("proofs").iterdir()
    capsys.readouterr()
    assert main(["verify", str(path)]) == 0
    shown = capsys.readouterr().out
    assert "let A: matrix(p, p)" in shown
    assert "claim:  (A B)^T = B^T A^T" in shown
    path.write_text(path.read_text().replace('"eq"', '"ne"'))
    assert main(["verify", str(path)]) == 1


def test_a_certificate_cannot_dress_up_its_claim(capsys):
    main(["check", "-e", "C = A B", *SQUARE, "-c", "define C = A B", "--certificates", "proofs"])
    [path] = Path("proofs").iterdir()
    capsys.readouterr()
    main(["verify", str(path)])
    assert "claim:  A B = A B" in capsys.readouterr().out
    path.write_text(path.read_text().replace('"A"', '"A + 1"'))
    assert main(["verify", str(path)]) == 1


@pytest.mark.parametrize(
    ("content", "status"), [("{}", 1), ("[1]", 1), ('{"steps": ', 2), ("[" * 100_000, 2)], ids=range(4)
)
def test_a_malformed_certificate_is_refused(content, status):
    Path("proof.json").write_text(content)
    assert main(["verify", "proof.json"]) == status


@pytest.mark.parametrize(("fault", "status"), [(KeyboardInterrupt, 130), (ZeroDivisionError, 70)])
def test_an_interrupt_or_a_bug_ends_without_a_traceback(monkeypatch, capsys, fault, status):
    def fail(*arguments):
        raise fault

    monkeypatch.delenv("SYMDISCRIM_DEBUG", raising=False)
    monkeypatch.setattr(check, "check", fail)
    assert main(["check", "-e", "1 = 1"]) == status
    assert "Traceback" not in capsys.readouterr().err


def test_a_closed_pipe_ends_quietly():
    reading_end, writing_end = os.pipe()
    os.close(reading_end)
    command = [sys.executable, "-m", "symdiscrim", "check", "-e", "1 = 2"]
    done = subprocess.run(command, stdout=writing_end, stderr=subprocess.PIPE, check=False)
    os.close(writing_end)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_no_internal_error():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "symdiscrim", "check", "-e", "A = A", *SQUARE]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "symdiscrim: cannot write the output: No space left on device\n")
