"""The kernel's normal forms and evident signs, against the exact evaluator. No proof search is involved."""

from random import Random

from symdiscrim.budget import Budget, OutOfBudget
from symdiscrim.exact import Undefined
from symdiscrim.exact.statements import holds
from symdiscrim.kernel import Rejected
from symdiscrim.kernel.calculus import elaborate
from symdiscrim.kernel.problem import Problem
from symdiscrim.kernel.statements import against_zero
from symdiscrim.refute import moods
from symdiscrim.refute.draft import attempt
from symdiscrim.refute.sampler import Sampler, covariance_conditions
from symdiscrim.refute.sizes import Plan
from symdiscrim.terms import Op, ShapeError, build, unfold
from tests.soundness.harness import claim_for, describe

SIGNS = (Op.EQ, Op.NE, Op.SUCCEQ, Op.SUCC, Op.PRECEQ, Op.PREC)
TRIALS = [(Plan(1, 1, roomy=False), moods.ORDINARY), (Plan(2, 3), moods.ORDINARY), (Plan(1, 2), moods.DEGENERATE)]


def beliefs(statement, context):
    """What the kernel takes for granted about the sides of a claim: their normal forms, and their signs."""
    problem = Problem(statement, context, Budget(5_000), [])
    algebra, knowledge = problem.algebra, problem.knowledge
    relations = [node for node in unfold(statement).walk() if node.is_statement and not node.args[0].is_statement]
    for side in [side for node in relations for side in (*node.args[:2], build.sub(*node.args[:2]))]:
        plain = elaborate(side, context)
        if not knowledge.undefined(plain):
            yield build.relation(Op.EQ, side, algebra.term(algebra.normal(plain)))
            signs = SIGNS if side.shape[0] is side.shape[1] else SIGNS[:2]
            yield from (against_zero(op, side) for op in signs if knowledge.holds(against_zero(op, plain)))


def check(seed):
    """The number of beliefs that were tried at a point of the context where the claim is defined."""
    case, _ = claim_for(seed)
    context = case.context.needed_by(case.statement, *covariance_conditions(case.context))
    try:
        believed = list(beliefs(case.statement, context))
    except (Rejected, OutOfBudget, ShapeError, ZeroDivisionError):
        return 0
    sampler, tried = Sampler(context, case.statement, Random(seed)), 0
    for plan, mood in TRIALS:
        with attempt():
            if draft := sampler.draw(plan, mood, Budget(5_000)):
                holds(case.statement, draft.at, draft.indices)
                for belief in believed:
                    try:
                        answer = holds(belief, draft.at, draft.indices)
                    except Undefined:
                        continue
                    assert answer is not False, f"seed {seed}\n{describe(case)}\n{belief!r}\n{draft.values}"
                    tried += 1
    return tried


def test_normal_forms_equal_their_terms_and_evident_signs_hold():
    assert sum(map(check, range(400))) > 2_000
