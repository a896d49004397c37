"""symdiscrim audit."""

import json
import sys

import pytest

from symdiscrim.cli import main

PLAIN = ["audit", "tests.testing.classifiers:Plain", "--no-extremes", "--examples", "3"]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def test_the_exit_status_tells_passed_from_failed_from_untested(capsys):
    assert main(PLAIN) == 0
    assert main([*PLAIN, "--law", "explained_shares"]) == 3
    assert main([*PLAIN, "--divisor", "n", "--law", "normal_densities"]) == 1
    assert "behaves as if dividing by n - G" in capsys.readouterr().out


@pytest.mark.parametrize("target", ["chatty_module:make", "folder/chatty_file.py:make"])
def test_json_stays_clean_when_the_classifier_prints(tmp_path, capsys, target):
    (tmp_path / "folder").mkdir()
    for name in ("chatty_module.py", "folder/chatty_file.py"):
        (tmp_path / name).write_text(
            "from tests.testing.classifiers import PlainQDA\ndef make(p):\n    print('hello')\n    return PlainQDA(p)\n"
        )
    assert main(["audit", target, "--method", "qda", "--examples", "2", "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert "refuses_negative_priors" in report["failed"]
    assert "scores_centred" in report["skipped"]


@pytest.mark.parametrize("target", ["plain_pair.py", "plain_pair.py:train,project", "plain_pair:train,project"])
def test_plain_functions_are_found_or_named(tmp_path, capsys, target):
    (tmp_path / "plain_pair.py").write_text(
        "from tests.testing.shapes import find_axes\n"
        "def train(X, y, k):\n    return find_axes(X, y, k)\n"
        "def project(model, X):\n    return X @ model['axes']\n"
    )
    arguments = ["audit", target, "--no-extremes", "--examples", "3", "--json"]
    assert main(arguments) == 1
    report = json.loads(capsys.readouterr().out)
    assert [finding["option"] for finding in report["findings"]] == ['scores="any"']
    with pytest.raises(AssertionError, match="scores_centred"):
        exec(next(law["example"] for law in report["laws"] if law["name"] == "scores_centred"), {})
    assert main([*arguments, "--scores", "any"]) == 0


def test_an_exception_cannot_send_control_codes_to_the_terminal(tmp_path, capsys):
    (tmp_path / "coloured.py").write_text("def make(priors):\n    raise ValueError('\\x1b[2J')\n")
    assert main(["audit", "coloured:make", "--examples", "1"]) == 1
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["my_lda"], "expected MODULE:FACTORY"),
        (["no_such_module:make"], "No module named"),
        (["missing.py:make"], "no file missing.py"),
        (["json:make"], "has no make"),
        (["math:pi"], "not callable"),
        (["unparsable:make"], "SyntaxError"),
        (["json:loads", "--examples", "0"], "at least 1"),
    ],
)
def test_a_bad_target_is_named(tmp_path, capsys, arguments, words):
    (tmp_path / "unparsable.py").write_text("def (")
    assert main(["audit", *arguments]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.parametrize("method", ["__init__", "fit", "predict", "predict_proba", "transform"])
def test_a_classifier_that_exits_fails(tmp_path, capsys, method):
    module = f"exits_in_{method}"
    (tmp_path / f"{module}.py").write_text(
        "import sys\nfrom tests.testing.classifiers import Plain\n"
        f"class Model(Plain):\n    def {method}(self, *arguments):\n        sys.exit()\n"
    )
    assert main(["audit", f"{module}:Model", "--no-extremes", "--examples", "2"]) == 1
    assert "SystemExit" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("module", "source", "words"),
    [
        ("needy", "class Model:\n    def __init__(self, ridge): ...\n", "missing a required argument: 'ridge'"),
        ("lazy_exit", "import sys\ndef __getattr__(name):\n    sys.exit(0)\n", "called sys.exit(0)"),
    ],
)
def test_an_audit_that_cannot_run_blames_no_law(tmp_path, capsys, module, source, words):
    (tmp_path / f"{module}.py").write_text(source)
    assert main(["audit", f"{module}:Model"]) == 2
    assert words in capsys.readouterr().err
