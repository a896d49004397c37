"""Runs the prover and the refuter, each alone, on mutated and generated claims. None may be both proved and refuted.

    python -m tests.soundness.harness --start 0 --stop 20000

A seed fixes its claim, so a long run can be split or resumed by range.
"""

import argparse
import sys
import traceback
from collections import Counter
from functools import cache
from random import Random

from symdiscrim.budget import Budget, OutOfBudget
from symdiscrim.kernel import Rejected, verify
from symdiscrim.language import NotationError, context_lines, to_latex
from symdiscrim.prove import outright, search
from symdiscrim.refute import Refuter
from symdiscrim.terms import Kind, Op
from tests.soundness.corpus import labelled
from tests.soundness.generation import generate
from tests.soundness.mutations import mutate

SEARCH_STEPS = 2_000
REFUTE_STEPS = 12_000
SECONDS = 10


def claim_for(seed, operators=False):
    """The claim of a seed, and the true claim that it is a mutant of, if any."""
    rng = Random(seed)
    if seed % 2 == 0:
        original = rng.choice([item for item in (_about_operators() if operators else labelled()) if item.true])
        return mutate(original, rng), original
    while True:
        try:
            made = generate(rng, operators)
        except NotationError:
            continue
        return (mutate(made, rng) if rng.random() < 0.15 else made), None


@cache
def _about_operators():
    def is_about(item):
        kinds = {declaration.kind for declaration in item.context.needed_by(item.statement).declarations.values()}
        return Kind.NORMAL in kinds or item.statement.has(Op.APPLY, Op.INTEGRAL, Op.UNIT)

    return list(filter(is_about, labelled()))


def certificate_for(case):
    try:
        return search(case.statement, case.context, Budget(SEARCH_STEPS, SECONDS))
    except OutOfBudget:
        return None


def accepts(certificate, case):
    try:
        return certificate is not None and bool(
            verify(certificate, case.statement, case.context, Budget(seconds=SECONDS))
        )
    except (Rejected, OutOfBudget):
        return False


@cache
def _certificate_of_original(name):
    return certificate_for(next(item for item in labelled() if item.name == name))


def outcome(case, original=None):
    """ "proved", "refuted", "neither" or "both", and the counterexample. The original's certificate is tried too."""
    proved = accepts(outright(case.statement, case.context), case) or accepts(certificate_for(case), case)
    proved = proved or (original is not None and accepts(_certificate_of_original(original.name), case))
    refuter = Refuter(case.statement, case.context, Budget(REFUTE_STEPS, SECONDS))
    try:
        # Only a proved claim can be both, so the others get the short search.
        found = (refuter.full() if proved else refuter.quick()).counterexample
    except OutOfBudget:
        found = refuter.findings.counterexample
    return ("both" if found else "proved") if proved else ("refuted" if found else "neither"), found


def describe(case):
    lines = context_lines(case.context.needed_by(case.statement))
    return "\n".join([f"  {to_latex(case.statement)}", *[f"    {line}" for line in lines]])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--start", type=int, default=0)
    parser.add_argument("--stop", type=int, default=20_000)
    parser.add_argument("--step", type=int, default=1, help="even seeds are mutants, odd ones generated claims")
    parser.add_argument("--operators", action="store_true", help="only claims on operators, entries and normal vectors")
    args = parser.parse_args()
    tally = Counter()
    for seed in range(args.start, args.stop, args.step):
        case, original = claim_for(seed, args.operators)
        try:
            result, example = outcome(case, original)
        except Exception:
            result = "crashed"
            print(f"seed {seed}: crashed\n{describe(case)}\n{traceback.format_exc(limit=-3)}", flush=True)
        if result == "both":
            print(f"seed {seed}: proved and refuted\n{describe(case)}", flush=True)
            print(f"    {example.assignment(used_only=True)} {example.extras()}", flush=True)
        tally[result] += 1
        if tally.total() % 500 == 0:
            print(f"through seed {seed}: {dict(tally)}", flush=True)
    print(f"seeds {args.start} to {args.stop - 1}: {dict(tally)}")
    return int(bool(tally["both"] or tally["crashed"]))


if __name__ == "__main__":
    sys.exit(main())
