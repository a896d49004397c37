"""The verdict on one statement. Only the kernel's acceptance gives "proved", and only a rechecked point "refuted"."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Any

from ..budget import Budget, OutOfBudget, OutOfTime
from ..language import to_latex
from ..refute import Refuter
from ..refute.example import label
from ..terms import Context, Term
from .figures import about_figure
from .verdict import Status, Verdict

if TYPE_CHECKING:
    from ..kernel import Accepted
    from ..refute import Example, Findings

    Proof = tuple[dict[str, Any], Accepted]  # a certificate, and what the kernel made of it

# Steps of the proof search. One takes some tens of microseconds, and most proofs need a few hundred.
SHORT_SEARCH = 5_000
FULL_SEARCH = 120_000


def decide(
    statement: Term,
    context: Context,
    timeout: float = 10,
    claim: str = "",
    lemmas: Sequence[Any] = (),
    **hints: Any,
) -> Verdict:
    """`claim` is the statement as it was typed. `lemmas` and `hints` go to the `Decision`."""
    verdict = Decision(statement, context, Budget(seconds=timeout), lemmas=lemmas, **hints).verdict()
    return replace(verdict, claim=claim or to_latex(statement), statement=statement, context=context)


class Decision:
    """Refuter and prover take turns, the cheap rounds first."""

    def __init__(self, statement: Term, context: Context, budget: Budget, guessed: bool = False, **hints: Any) -> None:
        self.statement = statement
        self.context = context
        self.budget = budget
        self.hints = hints
        self.refuter = Refuter(statement, context, budget, guessed=guessed)
        self.notes: list[str] = []

    def verdict(self) -> Verdict:
        try:
            verdict = _first_of(self.brief_verdict, self._try_all_points)
        except OutOfTime:
            return Verdict(Status.UNDECIDED, "the time limit was reached; allow more with the timeout option")
        except Exception as error:
            # One claim must not stop the check of a whole document.
            return Verdict(Status.UNDECIDED, failure("search for a counterexample", error))
        try:
            verdict = self._proof(partial(self._search, FULL_SEARCH)) if verdict is None else verdict
        except OutOfTime:
            self.notes.append("the time limit ended the proof search")
        return self._tested() if verdict is None else verdict

    def brief_verdict(self) -> Verdict | None:
        """A proof or counterexample, if one comes cheaply."""
        return _first_of(
            lambda: self._refutation(self.refuter.glance()),
            lambda: self._proof(self._outright),
            lambda: self._refutation(self.refuter.quick()),
            lambda: self._proof(partial(self._search, SHORT_SEARCH)),
        )

    def _refutation(self, findings: Findings) -> Verdict | None:
        return self._refuted(findings.counterexample) if findings.counterexample else None

    def _try_all_points(self) -> Verdict | None:
        findings = self.refuter.full()
        if findings.counterexample:
            return self._refuted(findings.counterexample)
        return None if findings.witness else Verdict(Status.UNDECIDED, findings.obstacle)

    def _outright(self) -> Proof | None:
        from ..kernel import Rejected, verify
        from ..prove import outright

        if certificate := outright(self.statement, self.context):
            with suppress(Rejected):
                return certificate, verify(certificate, self.statement, self.context, self.budget.share(SHORT_SEARCH))
        return None

    def _search(self, steps: int) -> Proof | None:
        from ..kernel import verify
        from ..prove import search
        from .offered import restated

        certificate = restated(self.hints.get("lemmas", ()), self.statement, self.context, self.budget)
        certificate = certificate or search(self.statement, self.context, self.budget.share(steps), **self.hints)
        return (certificate, verify(certificate, self.statement, self.context, self.budget)) if certificate else None

    def _proof(self, find: Callable[[], Proof | None]) -> Verdict | None:
        from .conditions import in_words

        try:
            if (found := find()) is None:
                return None
        except OutOfTime:
            raise
        except OutOfBudget:
            return None
        except Exception as error:
            # The search is not trusted, so that its failure costs a proof but not the verdict.
            self.notes.append(failure("proof search", error))
            return None
        findings = self.refuter.findings
        if not findings.witness or findings.only_at_one:
            findings = self.refuter.witness()
        if findings.counterexample:
            return self._refuted(findings.counterexample)
        if not findings.witness:
            return Verdict(Status.UNDECIDED, findings.obstacle)
        if findings.only_at_one:
            declared = self.context.declarations
            sizes = " and ".join(f"{declared[name].symbol!r} = 1" for name in sorted(findings.only_at_one))
            message = f"it holds, but the only examples found where it is defined and the context holds have {sizes}"
            return Verdict(Status.UNDECIDED, f"{message}; if that is meant, give the size as the numeral 1")
        certificate, accepted = found
        conditions = in_words(accepted.conditions, self.statement, self.context)
        return Verdict(
            Status.PROVED,
            "true wherever it is defined" if conditions else "true for all sizes and values",
            conditions=conditions,
            axioms=tuple(accepted.axioms),
            certificate=certificate,
        )

    def _refuted(self, example: Example) -> Verdict:
        assignment, used = example.assignment(), set(map(label, [*example.point.values, *example.observed]))
        return Verdict(
            Status.REFUTED,
            (about_figure(self.statement, example) or example.reason) + example.legend,
            counterexample=assignment,
            witness=example.extras() or None,
            sides=tuple(example.sides()),
            unused=tuple(name for name in assignment if name not in used),
            example=example,
        )

    def _tested(self) -> Verdict:
        findings = self.refuter.findings
        trials = f"{findings.trials} exact trial{'s' * (findings.trials != 1)}"
        message = f"no proof was found, and no counterexample in {trials}{_sizes_in_words(findings)}"
        if findings.undefined > findings.trials / 2:
            message += f"; at {findings.undefined} other points the claim is undefined"
        return Verdict(Status.TESTED, message, notes=tuple(dict.fromkeys(self.notes)))


def _first_of(*rounds: Callable[[], Verdict | None]) -> Verdict | None:
    return next((verdict for attempt in rounds if (verdict := attempt()) is not None), None)


def failure(what: str, error: Exception) -> str:
    return f"the {what} failed, which is a bug: {type(error).__name__}: {error}"


def _sizes_in_words(findings: Findings) -> str:
    def values(sizes: Sequence[int]) -> str:
        runs = [[size for _, size in run] for _, run in groupby(enumerate(sizes), lambda pair: pair[1] - pair[0])]
        return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)

    listed = "; ".join(f"{name} = {values(sorted(sizes))}" for name, sizes in findings.sizes.items())
    return f" with {listed}" if listed else ""
