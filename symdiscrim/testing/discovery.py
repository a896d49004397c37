"""Find out how to fit the code under test and what it can be asked, by trying it on an easy table."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

import numpy as np

from .calls import Argument, Call, FactoryError, Given, plan, plans_for_points
from .conventions import Conventions
from .dataset import Dataset
from .fitted import Fitted
from .probes import easy_table
from .subject import Output, Subject, Target
from .targets import ADVICE, FIT_NAMES, Code, code_of, output_named
from .violations import NotApplicable, Violation

_USUAL_FIT = Call("fit", (Argument(Given.X), Argument(Given.Y)))
_USUAL_PREDICT = Call("predict", (Argument(Given.POINTS),))


def _tables() -> Iterator[Dataset]:
    """Tables of which any classifier takes at least one."""
    for labels in ("0..G-1", "signs", "1..G"):
        yield Conventions(labels=labels).relabelled(easy_table(2))
    yield easy_table(3)


def _fit_call(code: Code, model: object) -> Call | None:
    has_data = code.construction.takes(Given.X)
    name = next((name for name in FIT_NAMES if callable(getattr(model, name, None))), None)
    if model is None and not has_data:
        return _USUAL_FIT  # a factory that returns nothing is broken, and a law says so
    if name is None:
        if has_data:
            return None
        raise FactoryError(f"{code.construction.name} gives a {type(model).__name__}, which has no method fit")
    if has_data:
        with suppress(FactoryError):
            return plan(getattr(model, name), name, [], code.projects)
    try:
        return plan(getattr(model, name), name, [Given.X, Given.Y], code.projects)
    except FactoryError as error:
        raise FactoryError(f"{error}. {ADVICE}") from None


def _method_names(code: Code, fitted: Fitted) -> list[str]:
    """Other names count only where scikit-learn's are absent: beside those, they are often helpers."""
    if code.listed:
        return list(code.listed)
    usual = [str(output) for output in Output]
    others = [name for name in dir(fitted.model) if output_named(name) and not name.startswith(("_", *FIT_NAMES))]
    if found := [name for name in usual if callable(fitted.attribute(name))]:
        return [*found, "classify"] if "classify" in others and Output.LABELS not in found else found
    return [name for name in others if callable(fitted.attribute(name))]


def _output_of(name: str, table: np.ndarray, classes: int) -> Output:
    """What a function gives. `predict` may mean anything, so there the result decides."""
    named = output_named(name)
    if named not in (Output.LABELS, None):
        return named or Output.LABELS
    if table.dtype.kind != "f" or np.array_equal(table, table.round()):
        return Output.DECISIONS if table.shape[1] == classes else Output.LABELS
    if ((table >= 0) & (table <= 1)).all() and (table.shape[1] == 1 or np.allclose(table.sum(axis=1), 1)):
        return Output.POSTERIORS
    return Output.DECISIONS if named or table.shape[1] == classes else Output.SCORES


def _working_call(fitted: Fitted, calls: list[Call], points: np.ndarray) -> tuple[Call, np.ndarray] | None:
    """The first way to call a function that gives a row for each point. Raises `NotApplicable` for a stub."""
    for (row_by_row, transposed), call in product([(False, False), (False, True), (True, False)], calls):
        call = replace(call, row_by_row=row_by_row, transposed=transposed)
        with suppress(Violation):
            table = fitted.table(call, points)
            if table.dtype.kind not in "fc" or not np.isnan(table).any():
                return call, table
    return None


def _outputs(code: Code, fitted: Fitted, data: Dataset) -> tuple[dict[Output, Call], bool]:
    """The call for each output, and whether they all work."""
    outputs: dict[Output, Call] = {}
    all_work, refusal = True, None
    for name in _method_names(code, fitted):
        try:
            calls = plans_for_points(fitted.attribute(name), name, fitted.state, code.projects)
            working = _working_call(fitted, calls, data.points)
        except NotApplicable:
            continue
        except FactoryError as error:
            refusal = refusal or error
            continue
        all_work = all_work and working is not None
        named = output_named(name) or Output.LABELS
        found = _output_of(name, working[1], len(data.classes)) if working else named
        outputs.setdefault(named if found in outputs else found, working[0] if working else calls[0])
    if Output.LOG_POSTERIORS in outputs and Output.POSTERIORS not in outputs:
        outputs.setdefault(Output.DECISIONS, outputs[Output.LOG_POSTERIORS])
    if not outputs:
        raise refusal or FactoryError(
            f"{code.construction.name} gives a {type(fitted.model).__name__} that cannot be asked about new points: "
            f"it needs one of {', '.join(Output)}"
        )
    return outputs, all_work


def _by_name(code: Code, unfitted: Fitted) -> dict[Output, Call]:
    names = _method_names(code, unfitted)
    return {output_named(name) or Output.LABELS: replace(_USUAL_PREDICT, name=name) for name in names}


def discover(target: Target) -> Subject:
    """Code that works in no way is called in the usual way, so that a law reports how it fails."""
    code = code_of(target)
    fallback = Subject(target, code.make, code.construction, _USUAL_FIT, {Output.LABELS: _USUAL_PREDICT})
    has_fitted = False
    for needs_score_count, needs_priors, data in product((False, True), (False, True), _tables()):
        subject = Subject(
            target, code.make, code.construction, None, needs_priors=needs_priors, needs_score_count=needs_score_count
        )
        with suppress(Violation, NotApplicable):
            unfitted = Fitted(subject, data)
            subject = replace(subject, fit=_fit_call(code, unfitted.model))
            if not has_fitted:
                fallback = replace(fallback, fit=subject.fit, outputs=_by_name(code, unfitted) or fallback.outputs)
            outputs, all_work = _outputs(code, Fitted(subject, data), data)
            if all_work:
                return replace(subject, outputs=outputs)
            if not has_fitted:
                fallback, has_fitted = replace(subject, outputs=outputs), True
    return fallback
