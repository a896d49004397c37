"""Test an implementation of LDA or QDA against the laws of discriminant analysis."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from pathlib import Path

from ..report.escape import terminal
from ..testing.factory import Factory, FactoryError
from ..testing.laws import LAWS
from ..testing.runner import DEFAULT_EXAMPLES, audit
from .output import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "factory",
        metavar="MODULE:FACTORY",
        help="a function or class that takes the priors and returns an unfitted classifier; MODULE may be a .py file",
    )
    parser.add_argument("--method", choices=["lda", "qda"], default="lda", help="what it implements (default: lda)")
    parser.add_argument(
        "--divisor",
        choices=["unbiased", "n"],
        default="unbiased",
        help="of the covariance: n - G and n_g - 1 (the default), or n and n_g as in scikit-learn",
    )
    parser.add_argument(
        "--extremes",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="also try offsets, extreme units, near collinearity and far points (default: yes)",
    )
    parser.add_argument(
        "--examples",
        type=int,
        default=DEFAULT_EXAMPLES,
        metavar="N",
        help=f"well-scaled data sets to try, and as many extreme ones (default: {DEFAULT_EXAMPLES})",
    )
    parser.add_argument("--seed", type=int, default=0, help="the same seed gives the same report (default: 0)")
    parser.add_argument(
        "--law", action="append", choices=LAWS, metavar="NAME", help="run only this law; may be repeated"
    )


def _load(target: str) -> Factory:
    module, _, name = target.rpartition(":")
    if not module or not name:
        raise UsageError(f"expected MODULE:FACTORY, such as my_lda:make, but got {target!r}")
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise UsageError(f"there is no file {module}")
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        loaded = import_module(module)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot import {module}: {type(error).__name__}: {error}") from error
    try:
        factory: object = reduce(getattr, name.split("."), loaded)
    except AttributeError:
        raise UsageError(f"{module} ({getattr(loaded, '__file__', 'built in')}) has no {name}") from None
    if not callable(factory):
        raise UsageError(f"{target} is not callable: it must take the priors and return an unfitted classifier")
    return factory


def run(args: argparse.Namespace) -> int:
    if args.examples < 1:
        raise UsageError("--examples must be at least 1")
    # What the classifier prints must not end up inside the report.
    try:
        with redirect_stdout(sys.stderr):
            make = _load(args.factory)
            report = audit(
                make, args.method, args.divisor, args.extremes, examples=args.examples, seed=args.seed, laws=args.law
            )
    except FactoryError as error:
        raise UsageError(str(error)) from None
    except SystemExit as stop:  # from outside the calls that the laws watch, such as a lazy result
        raise UsageError(f"{args.factory} called sys.exit({stop.code!r}), so the audit did not finish") from None
    print(json.dumps(report.to_dict(), indent=2) if args.json else terminal(str(report), keep="\n"))
    return 0 if report.ok else 1 if report.failed else 3
