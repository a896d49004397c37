"""The decorator and the plugin, as a user's pytest runs them."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

NOTES = r"""<!-- let A, B: matrix(p, p) -->

$$(A B)^T = B^T A^T$$

$$(A B)^T = A^T B^T$$

$$\int_0^1 A \, dt = A$$
"""


def python(folder, *arguments):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    done = subprocess.run([sys.executable, *arguments], cwd=folder, env=environment, capture_output=True, text=True)
    return done.stdout + done.stderr


def run_pytest(folder, *arguments):
    return python(folder, "-m", "pytest", "-p", "symdiscrim.testing.plugin", "-q", *arguments)


def test_the_decorator_makes_a_test_of_each_law(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from symdiscrim.testing import for_every_law\n"
        "from tests.testing.bugs import BUGS\n"
        "@for_every_law(extremes=False, examples=5)\n"
        "def test_lda(priors):\n"
        "    return BUGS['scores not centred'].make(priors)\n"
    )
    output = run_pytest(tmp_path)
    assert "FAILED test_mine.py::test_lda[scores_centred]" in output
    assert "not centred at all" in output
    assert "1 failed, 29 passed, 5 skipped" in output


def test_the_decorator_takes_any_shape_and_explains_a_fault_once(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "from symdiscrim.testing import for_every_law\n"
        "from tests.testing.shapes import SHAPES, Projection\n"
        "laws = for_every_law(extremes=False, examples=8, scores='any')\n"
        "test_right = laws(Projection)\n"
        "test_wrong = laws(SHAPES['functions that share a dict'].with_fault('overall mean is not subtracted'))\n"
    )
    output = run_pytest(tmp_path, "-rf")
    assert "test_wrong[eigen_equation]" in output
    assert "test_right" not in output
    assert output.partition("short test summary")[0].count("likely cause") == 1


def test_each_formula_of_a_document_is_a_test(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "broken.ipynb").write_text("{")
    output = run_pytest(tmp_path, "--symdiscrim")
    assert "FAILED notes.md::line5-column11" in output
    assert "FAILED broken.ipynb::read" in output
    assert "2 failed, 1 passed, 1 skipped" in output


def test_documents_can_be_named_in_the_configuration(tmp_path):
    for name in ("notes.md", "other.md"):
        (tmp_path / name).write_text(NOTES)
    (tmp_path / "pytest.ini").write_text("[pytest]\nsymdiscrim_documents = not*.md\n")
    assert "1 failed, 1 passed, 1 skipped" in run_pytest(tmp_path)


def test_unasked_the_plugin_collects_and_imports_nothing(tmp_path):
    (tmp_path / "notes.md").write_text(NOTES)
    (tmp_path / "test_light.py").write_text(
        "import sys\n"
        "def test_light():\n"
        "    loaded = {name for name in sys.modules if name.startswith(('symdiscrim', 'numpy', 'sympy', 'flint'))}\n"
        "    assert loaded == {'symdiscrim', 'symdiscrim.lazy', 'symdiscrim.testing', 'symdiscrim.testing.plugin'}\n"
    )
    assert run_pytest(tmp_path).splitlines()[-1].startswith("1 passed in")


@pytest.mark.parametrize(("name", "missing"), [("strategies", "hypothesis"), ("for_every_law", "pytest")])
def test_a_missing_extra_says_how_to_install_it(tmp_path, name, missing):
    program = f"import sys; sys.modules[{missing!r}] = None; from symdiscrim.testing import audit, {name}"
    message = f"this needs {missing}; install it with: pip install hypothesis pytest (the 'testing' extra)"
    assert python(tmp_path, "-c", program).strip().endswith(message)
