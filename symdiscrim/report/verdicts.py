"""Verdicts for the terminal: where, what, the smallest case to check by hand, and then the proved remedies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from .escape import terminal

if TYPE_CHECKING:
    from ..documents.results import Notice, PassedOver, Place, Report, Result
    from ..verdicts.verdict import Value, Verdict

WIDTH = 100
PLACES_LISTED = 6
_BEST_FIRST = ("proved", "tested", "undecided", "invalid", "refuted")
_COLOURS = {"refuted": 31, "invalid": 31, "error": 31, "proved": 32}

Block = list[str]


def _painted(word: str, colour: bool) -> str:
    return f"\x1b[1;{_COLOURS.get(word, 33)}m{word}\x1b[0m" if colour else word


def _heading(place: object, word: str, message: str, colour: bool) -> str:
    return (f"{terminal(str(place))}: " if place else "") + f"{_painted(word, colour)}: {terminal(message)}"


def _excerpt(text: str, start: int, end: int, margin: str = "") -> Block:
    """The line of `text` that holds `start`, cut to fit, and underlined as far as `end`."""
    low = text.rfind("\n", 0, start) + 1
    line = text[low:].partition("\n")[0].replace("\t", " ")
    before, marked, after = map(terminal, (line[: start - low], line[start - low : end - low], line[end - low :]))
    if len(before + marked + after) > WIDTH:
        before = before if len(before) <= WIDTH // 3 else "…" + before[-WIDTH // 3 :]
        room = WIDTH - len(before)
        marked, after = marked[:room], after[: max(room - len(marked), 0)] + "…" * (len(marked + after) > room)
    underline = " " * len(before) + "^" * max(len(marked), 1)
    return [f"  {margin} | {before}{marked}{after}", f"  {' ' * len(margin)} | {underline}"]


def _at(place: Place) -> Block:
    start = place.column - 1
    return _excerpt(place.text, start, start + place.width, str(place.line)) if place.text else []


def _labelled(label: str, value: Value | None) -> Block:
    if not isinstance(value, list):
        return [terminal(f"{label}{value}")]
    label = terminal(label)
    widths = [max(map(len, column)) for column in zip(*value, strict=True)]
    rows = ["[" + "  ".join(map(str.rjust, row, widths)) + "]" for row in value]
    return [(" " * len(label) if number else label) + row for number, row in enumerate(rows)]


def _side_by_side(blocks: Iterable[Block]) -> Block:
    """The blocks in rows that fit the width."""
    gap = "  "
    lines: Block = []
    row: Block = []
    for block in blocks:
        if row and len(row[0]) + len(gap) + len(block[0]) > WIDTH:
            lines += [*row, *[""] * (len(row) > 1)]
            row = []
        width = len(row[0]) + len(gap) if row else 0
        row = [left.ljust(width) + right for left, right in zip_longest(row, block, fillvalue="")]
    return [f"  {line}".rstrip() for line in lines + row]


def _assignment(opening: str, values: dict[str, Any]) -> Block:
    labels = [f"{opening * (number == 0)}{name} = " for number, name in enumerate(values)]
    blocks = list(map(_labelled, labels, values.values()))
    return _side_by_side(
        [[block[0] + ","] if len(block) == 1 and block is not blocks[-1] else block for block in blocks]
    )


def _counterexample(verdict: Verdict) -> Iterator[Block]:
    extras = verdict.witness or {}
    shown = {name: value for name, value in (verdict.counterexample or {}).items() if name not in verdict.unused}
    yield _assignment("With ", {**shown, **extras.get("irrational", {}), **extras.get("indices", {})})
    yield _assignment("and at a second point, with ", extras.get("second_point", {}))
    for outcome in extras.get("distribution", []):
        yield _assignment(f"with probability {outcome['probability']}, ", outcome["values"])
    for start in range(0, len(verdict.sides), 2):
        pair = zip(("", "and "), verdict.sides[start : start + 2], strict=False)
        yield _side_by_side(_labelled(f"{joint}{label} is ", value) for joint, (label, value) in pair)


def _remarks(verdict: Verdict, guesses: Sequence[str], show_guesses: bool = True) -> Block:
    lines = [f"proved instead:  {' '.join(repair.split())}" for repair in verdict.repairs]
    for number, item in enumerate(verdict.stronger_kinds):
        opening = "and" if number else "proved as written,"
        lines.append(f"{opening} if {item.origin or 'the context'} says:  {item.line}")
    lines += [f"where:  {condition}" for condition in verdict.conditions]
    lines += [f"axioms:  {', '.join(verdict.axioms)}"] * bool(verdict.axioms)
    guessed = list(dict.fromkeys([*verdict.guesses, *guesses]))
    lines += [f"guessed:  {guess}" for guess in guessed if show_guesses]
    lines += [f"note:  {note}" for note in (*verdict.notes, *verdict.remedies().faults)]
    return [f"  {terminal(line)}" for line in lines]


def _paragraphs(blocks: Iterable[Block]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)


def describe(verdict: Verdict, place: Place | None = None, guesses: Sequence[str] = (), colour: bool = False) -> str:
    if place:
        excerpt = _at(place)
    elif verdict.span and verdict.status != "proved":
        excerpt = _excerpt(verdict.source or verdict.claim, *verdict.span)
    else:
        excerpt = []
    heading = _heading(place, verdict.status, verdict.message, colour)
    return _paragraphs([[heading], excerpt, *_counterexample(verdict), _remarks(verdict, guesses)])


def _counted(counts: Counter[str], order: Iterable[str]) -> str:
    return ", ".join(f"{counts[word]} {word}" for word in order if counts[word])


def summary(report: Report) -> str:
    """How the claims fared, and how many of the relations were not checked."""
    statuses = Counter(str(result.verdict.status) for result in report.results)
    total = len(report.results)
    text = f"{total} claim{'s' * (total != 1)}: {_counted(statuses, _BEST_FIRST)}" if total else "no claims found"
    if warnings := sum(item.is_about_mathematics for item in report.warnings):
        text += f"; {warnings} warning{'s' * (warnings != 1)}"
    resting = [item.conventions for item in report.results if item.conventions and item.verdict.status == "proved"]
    if resting:
        commonest = Counter(item for conventions in resting for item in conventions).most_common(2)
        examples = "; ".join(terminal(item) for item, _ in commonest)
        text += f"\n{len(resting)} of the proofs rest{'s' * (len(resting) == 1)} on conventions, such as: {examples}"
    if report.passed_over:
        reasons = Counter(str(item.reason) for item in report.passed_over)
        relations = total + len(report.passed_over)
        text += f"\npassed over {len(report.passed_over)} of {relations} relations: {_counted(reasons, reasons)}"
    return text


def _finding(item: Result, verbose: bool, colour: bool) -> Block:
    verdict = item.verdict
    cited = ", ".join(dict.fromkeys(place.cited(item.place) for place in item.related))
    basis = [f"  rests on:  {terminal(cited)}"] * bool(cited)
    basis += [f"  by convention:  {terminal(convention)}" for convention in item.conventions]
    remarks = _remarks(verdict, item.guesses, show_guesses=verbose) + basis
    heading = _heading(item.place, verdict.status, verdict.message, colour)
    return [_paragraphs([[heading], _at(item.place), *_counterexample(verdict), remarks])]


def _warning(item: Notice, colour: bool) -> Block:
    repair = [f"  perhaps:  {terminal(item.repair)}"] * bool(item.repair)
    return [_paragraphs([[_heading(item.place, "warning", item.message, colour)], _at(item.place), repair])]


def _by_cause(results: Sequence[Result], passed: Sequence[PassedOver], colour: bool) -> Block:
    """One line for each reason why relations are left open, with the first few places."""
    places: dict[tuple[str, str], list[Place]] = {}
    for result in results:
        status, message = str(result.verdict.status), result.verdict.message
        cause = "no proof was found, and no counterexample" if status == "tested" else message
        places.setdefault((status, cause), []).append(result.place)
    for item in passed:
        places.setdefault((item.reason, item.detail), []).append(item.place)
    lines = []
    for (word, cause), found in sorted(places.items(), key=lambda pair: -len(pair[1])):
        others = list(dict.fromkeys(place.cited(found[0]) for place in found[1:]))
        more = f", and {len(others) - PLACES_LISTED} more" * (len(others) > PLACES_LISTED)
        also = f" (also {', '.join(others[:PLACES_LISTED])}{more})" * bool(others)
        lines.append(_heading(found[0], word, cause + also, colour))
    return lines


def describe_report(report: Report, verbose: bool = False, colour: bool = False) -> str:
    """Mistakes first, then warnings, then what is left open, and last the count."""
    results = sorted(report.results, key=lambda result: result.verdict.status.rank)
    mistakes = [result for result in results if result.verdict.status in ("refuted", "invalid")]
    warned = {item.place for item in report.warnings if item.kind == "clash"}
    others = [result for result in results[len(mistakes) :] if result.place not in warned]
    if verbose:
        passed = [_heading(item.place, item.reason, item.detail or item.claim, colour) for item in report.passed_over]
        rest = [*[_finding(item, verbose, colour) for item in others], passed]
    else:
        unsupported = [item for item in report.passed_over if item.reason == "unsupported"]
        rest = [_by_cause([item for item in others if item.verdict.status != "proved"], unsupported, colour)]
    return _paragraphs(
        [
            [_heading(error.file, "error", error.message, colour) for error in report.errors],
            *(_finding(item, verbose, colour) for item in mistakes),
            *(
                _warning(item, colour)
                for item in sorted(report.warnings, key=lambda item: not item.is_about_mathematics)
            ),
            *rest,
            [summary(report)] if report.results or report.passed_over or not report.errors else [],
        ]
    )


def github_annotations(report: Report) -> Iterator[str]:
    """Workflow commands, which GitHub shows beside the lines of a pull request."""

    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(mark):02X}" if mark in "%\n" + also else mark for mark in terminal(text, keep="\n"))

    def command(level: str, place: Place, title: str, message: str) -> str:
        where = f",line={place.line},col={place.column}" if place.cell is None else ""
        message = message if place.cell is None else f"{place.cited()}: {message}"
        return f"::{level} file={escaped(place.file, ':,')}{where},title={title}::{escaped(message)}"

    for error in report.errors:
        yield f"::error file={escaped(error.file, ':,')}::{escaped(error.message)}"
    for result in report.results:
        verdict = result.verdict
        if verdict.status != "proved":
            level = "error" if verdict.status in ("refuted", "invalid") else "warning"
            body = _paragraphs([[verdict.message], *_counterexample(verdict), _remarks(verdict, result.guesses)])
            yield command(level, result.place, verdict.status, body)
    for notice in report.warnings:
        yield command("error" if notice.is_about_mathematics else "warning", notice.place, "warning", notice.message)
