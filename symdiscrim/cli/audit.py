"""Test an implementation of LDA or QDA against the laws of discriminant analysis."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from functools import reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import get_args

from ..report.escape import terminal
from ..testing.calls import FactoryError, Function
from ..testing.conventions import Between, DefaultPriors, DivisorOption, Labels, Scaling, ScoreCount
from ..testing.laws import LAWS
from ..testing.runner import DEFAULT_EXAMPLES, audit
from ..testing.subject import Target
from .output import UsageError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "factory",
        metavar="MODULE:FACTORY",
        help="a class, a function from priors to an unfitted classifier, or plain functions, as in lda:fit,predict. "
        "MODULE may be a .py file, and a file that holds one implementation needs no name after it",
    )
    parser.add_argument("--method", choices=["lda", "qda"], default="lda", help="what it implements (default: lda)")
    parser.add_argument(
        "--divisor",
        choices=get_args(DivisorOption),
        default="unbiased",
        help="of the covariance: n - G and n_g - 1 (the default), n and n_g as in scikit-learn, or any usual one",
    )
    parser.add_argument(
        "--scores",
        choices=get_args(Scaling),
        default="standard",
        help="centred and of variance 1 within the classes (the default), or of any scale and centre",
    )
    parser.add_argument(
        "--score-count",
        choices=get_args(ScoreCount),
        default="standard",
        help="min(G - 1, p) scores (the default), or any number",
    )
    parser.add_argument(
        "--default-priors",
        choices=get_args(DefaultPriors),
        help="the priors where none are given (default: the class shares, or either for code that takes no priors)",
    )
    parser.add_argument(
        "--between",
        choices=get_args(Between),
        help="the weights of the classes in B (default: the priors, or any of these for code that takes no priors)",
    )
    parser.add_argument(
        "--labels",
        choices=get_args(Labels),
        help="the labels that it must take; signs are -1 and 1 (default: those that it takes, unless they are 1..G)",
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


def _import(module: str) -> ModuleType:
    folder = Path.cwd()
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise UsageError(f"there is no file {module}")
        folder, module = Path(module).resolve().parent, Path(module).stem
    sys.path.insert(0, str(folder))
    try:
        return import_module(module)
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot import {module}: {type(error).__name__}: {error}") from error


def _member(module: ModuleType, name: str) -> Function:
    try:
        member: object = reduce(getattr, name.split("."), module)
    except AttributeError:
        raise UsageError(f"{module.__name__} ({getattr(module, '__file__', 'built in')}) has no {name}") from None
    if not callable(member):
        raise UsageError(f"{module.__name__}:{name} is not callable: name a class or a function")
    return member


def _load(target: str) -> Target:
    if target.endswith(".py"):
        return _import(target)
    path, _, names = target.rpartition(":")
    if not path or not names:
        raise UsageError(f"expected MODULE:FACTORY, such as my_lda:make, or a .py file, but got {target!r}")
    module = _import(path)
    members = [_member(module, name.strip()) for name in names.split(",")]
    return members[0] if len(members) == 1 else members


def run(args: argparse.Namespace) -> int:
    if args.examples < 1:
        raise UsageError("--examples must be at least 1")
    # What the classifier prints must not end up inside the report.
    try:
        with redirect_stdout(sys.stderr):
            make = _load(args.factory)
            report = audit(
                make,
                args.method,
                args.divisor,
                args.extremes,
                scores=args.scores,
                score_count=args.score_count,
                default_priors=args.default_priors,
                between=args.between,
                labels=args.labels,
                examples=args.examples,
                seed=args.seed,
                laws=args.law,
            )
    except FactoryError as error:
        raise UsageError(str(error)) from None
    except SystemExit as stop:  # from outside the calls that the laws watch, such as a lazy result
        raise UsageError(f"{args.factory} called sys.exit({stop.code!r}), so the audit did not finish") from None
    print(json.dumps(report.to_dict(), indent=2) if args.json else terminal(str(report), keep="\n"))
    return 0 if report.ok else 1 if report.failed else 3
