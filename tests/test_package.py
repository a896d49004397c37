"""What importing the package shows, and what it loads."""

import ast
import inspect
import subprocess
import sys
from importlib import import_module, metadata

import pytest

import symdiscrim


@pytest.mark.parametrize("name", ["symdiscrim", "symdiscrim.analysis", "symdiscrim.testing"])
def test_type_checkers_see_the_names_that_load_lazily(name):
    package = import_module(name)
    (typed,) = (node for node in ast.parse(inspect.getsource(package)).body if isinstance(node, ast.If))
    homes = {alias.name: line.module for line in typed.body for alias in line.names}
    assert sorted(homes) == package.__all__
    for public, home in homes.items():
        assert getattr(package, public) is getattr(import_module(f"{name}.{home}"), public)
        assert public in dir(package)
    assert not hasattr(package, "absent")


def test_a_subpackage_needs_no_import_of_its_own():
    subprocess.run([sys.executable, "-c", "import symdiscrim as sd; sd.datasets.path('iris')"], check=True)


def test_the_version_is_the_installed_one():
    assert symdiscrim.__version__ == metadata.version("symdiscrim")


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-e", r"(b^T d)^2 \le (b^T S b)(d^T S^{-1} d)", "-c", "let S: spd(p)", "-c", "let b, d: vector(p)"], 0),
        (["-e", "(A B)^T = A^T B^T"], 1),
        (["docs/examples/notes.md"], 1),
    ],
)
def test_the_check_command_loads_neither_sympy_nor_numpy(arguments, status, pytestconfig):
    program = "import sys, symdiscrim.cli as cli; print(cli.main(), {'numpy', 'sympy'} & set(sys.modules))"
    command = [sys.executable, "-c", program, "check", *arguments]
    printed = subprocess.check_output(command, cwd=pytestconfig.rootpath, text=True)
    assert printed.splitlines()[-1] == f"{status} set()"
