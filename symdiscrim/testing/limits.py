"""Find the data that a classifier was written for. Outside it, no law is held against the classifier."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .calls import Given
from .causes import Diagnosis
from .conventions import Conventions, Labels
from .dataset import Dataset, Method
from .fitted import Fitted
from .probes import close_table, easy_table, table
from .subject import Output, Subject
from .violations import NotApplicable, Violation


def _named(data: Dataset, labels: Labels) -> Dataset:
    return Conventions(labels=labels).relabelled(data)


def _values(subject: Subject, data: Dataset, output: Output) -> np.ndarray | None:
    try:
        return Fitted(subject, data).values(output, data.points)
    except (Violation, NotApplicable):
        return None


def _answers(subject: Subject, data: Dataset) -> bool:
    outputs = [output for output in subject.outputs if output is not Output.LOG_POSTERIORS]
    return all(_values(subject, data, output) is not None for output in outputs)


def _accuracy(subject: Subject, data: Dataset, output: Output) -> float:
    chosen = _values(subject, replace(data, points=data.X), output)
    return 0 if chosen is None or output is Output.SCORES else float((chosen.argmax(axis=1) == data.codes).mean())


def _shows_many_classes(subject: Subject, data: Dataset, method: Method) -> bool:
    """Whether any answer on this table goes beyond what code for two classes could give."""
    for output in subject.outputs.keys() - {Output.LOG_POSTERIORS}:
        values = _values(subject, replace(data, points=data.X), output)
        if values is None:
            continue
        if output is Output.LABELS:
            shows = len(set(values.argmax(axis=1))) > 2
        elif output is Output.SCORES and values.shape[1] < 2:
            shows = Diagnosis(subject, method, Conventions(), data).is_right(output)
        else:
            shows = True
        if shows:
            return True
    return False


def with_class_limit(subject: Subject, method: Method) -> Subject:
    """Code for two classes may refuse more, or ignore them. Code that loses one class of five has a fault."""
    if any(_shows_many_classes(subject, _named(easy_table(5), labels), method) for labels in ("0..G-1", "1..G")):
        return subject
    limited = replace(subject, two_classes_only=True)
    works = any(_answers(limited, _named(easy_table(2), labels)) for labels in ("0..G-1", "signs", "1..G"))
    return limited if works else subject


def _held(value: object, depth: int = 2) -> Iterator[list[object]]:
    """The sequences that an object holds."""
    if isinstance(value, np.ndarray):
        yield value.ravel().tolist()
    elif isinstance(value, dict | list | tuple | set):
        yield [item for item in value if np.isscalar(item)]
    if depth:
        holder = getattr(value, "__dict__", value)
        for item in holder.values() if isinstance(holder, dict) else holder if isinstance(holder, tuple) else ():
            yield from _held(item, depth - 1)


def _forgets_to_name(subject: Subject, data: Dataset, positions: np.ndarray) -> bool:
    """Whether the code fits any labels and keeps them, but answers with their positions. That is a fault."""
    with suppress(Violation, NotApplicable):
        fitted = Fitted(subject, data)
        answers = fitted.table(subject.outputs[Output.LABELS], data.points).ravel()
        keeps = any(held == fitted.classes for holder in (fitted.model, fitted.state) for held in _held(holder))
        return keeps and np.array_equal(answers, positions)
    return False


def labels_taken(subject: Subject, method: Method) -> Labels:
    """The widest kind of labels that the code is written for, or else the numbering that suits it best."""
    data = close_table(2 if subject.two_classes_only else 3)
    output = Output.LABELS if Output.LABELS in subject.outputs else subject.main_output
    numbered = _values(subject, data, output)

    def takes(names: list[int] | list[str]) -> bool:
        renamed = replace(data, y=np.array(names)[data.y])
        values = _values(subject, renamed, output)
        if output is Output.LABELS and values is not None:
            return True  # it answers with these labels, so it must answer rightly
        if numbered is None:
            return False
        if values is None:
            return output is Output.LABELS and _forgets_to_name(subject, renamed, numbered.argmax(axis=1))
        return values.shape == numbered.shape and np.allclose(np.abs(values), np.abs(numbered))

    def merit(labels: Labels) -> tuple[bool, bool, float]:
        easy = _named(easy_table(len(data.classes)), labels)
        is_right = Diagnosis(subject, method, Conventions(labels=labels), data).is_right(output)
        return _answers(subject, easy), is_right, round(_accuracy(subject, easy, output), 1)

    if takes([-3, 5, 9]):
        return "any" if takes(["a", "bb", "long name"]) else "integers"
    numberings: list[Labels] = ["0..G-1", "signs", "1..G"] if subject.two_classes_only else ["0..G-1", "1..G"]
    return max(numberings, key=merit)


def _with_column_labels(subject: Subject, data: Dataset) -> Subject:
    """Without `classes_`, the columns may follow another list of the labels, or the keys of a dict."""
    output = next((output for output in (Output.POSTERIORS, Output.DECISIONS) if output in subject.outputs), None)
    fitted = Fitted(subject, data)
    if output is None or fitted.attribute(subject.column_labels) is not None:
        return subject
    names = [name for name, value in getattr(fitted.model, "__dict__", {}).items() if _lists(value, fitted.classes)]
    candidates = [subject, *[replace(subject, column_labels=name) for name in names]]
    return next((candidate for candidate in candidates if _accuracy(candidate, data, output) > 0.9), subject)


def _lists(value: object, labels: list[object]) -> bool:
    return any(len(held) == len(labels) and set(held) == set(labels) for held in _held(value, 0))


def with_other_limits(subject: Subject, method: Method, labels: Labels) -> Subject:
    """Settle the form of the priors, the columns, the sign of decisions, the scores, and the smallest shapes."""
    conventions = Conventions(labels=labels)
    easy = easy_table(2 if subject.two_classes_only else 3)
    data = conventions.relabelled(replace(easy, y=5 * easy.y - 3))
    if not _answers(subject, data):
        return subject
    if subject.takes_priors:
        forms = (replace(subject, priors_as=form) for form in ("array", "list", "dict"))
        subject = next((form for form in forms if _answers(form, replace(data, priors=data.equal_shares))), subject)
    subject = _with_column_labels(subject, data)
    decisions = subject.outputs.get(Output.DECISIONS)
    # Where no `predict` shows how it is read, a `decision_function` has only its sign to say which class wins.
    if decisions and (Output.LABELS in subject.outputs or decisions.name not in list(Output)):
        signs = (subject, replace(subject, decision_sign=-1))
        subject = max(signs, key=lambda signed: _accuracy(signed, data, Output.DECISIONS))
    if Output.SCORES in subject.outputs and subject.takes(Given.OPTIONAL_SCORE_COUNT):
        with suppress(Violation, NotApplicable):
            if Fitted(subject, data).scores(data.points).shape[1] == data.X.shape[1]:
                subject = replace(subject, needs_score_count=True)
    takes_one_point = _answers(subject, replace(data, points=data.points[:1]))
    narrow = [conventions.relabelled(table(size, 1, 3.0)) for size in {2, len(data.classes)}]
    has_pairs = _answers(subject, conventions.relabelled(easy_table(2)))
    takes_one_variable = not has_pairs or all(_answers(subject, one) for one in narrow)
    return replace(subject, takes_one_point=takes_one_point, takes_one_variable=takes_one_variable)
