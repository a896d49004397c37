"""Small changes to a claim or its context: the slips that a prover is most likely to overlook."""

from dataclasses import replace
from fractions import Fraction

from symdiscrim.terms import ONE, Kind, Op, ShapeError, build, symbols, unfold, with_args

WEAKER = {
    Kind.SPD: [Kind.PSD, Kind.SYMMETRIC, Kind.INVERTIBLE, Kind.MATRIX],
    Kind.PSD: [Kind.SYMMETRIC, Kind.MATRIX, Kind.DIAGONAL],
    Kind.SYMMETRIC: [Kind.MATRIX, Kind.INVERTIBLE],
    Kind.INVERTIBLE: [Kind.MATRIX],
    Kind.ORTHOGONAL: [Kind.INVERTIBLE, Kind.MATRIX],
    Kind.DIAGONAL: [Kind.SYMMETRIC, Kind.MATRIX],
    Kind.POSITIVE: [Kind.REAL],
    Kind.NORMAL: [Kind.RANDOM],
}
RELATIONS = {
    Op.EQ: [Op.NE, Op.LE, Op.GE, Op.GT, Op.SUCCEQ, Op.PROPTO],
    Op.NE: [Op.EQ, Op.GT, Op.LT],
    Op.LE: [Op.LT, Op.LT, Op.EQ, Op.GE, Op.NE],
    Op.GE: [Op.GT, Op.GT, Op.EQ, Op.LE, Op.NE],
    Op.LT: [Op.LE, Op.GT, Op.NE],
    Op.GT: [Op.GE, Op.LT, Op.NE],
    Op.SUCCEQ: [Op.SUCC, Op.PRECEQ, Op.EQ],
    Op.PRECEQ: [Op.PREC, Op.SUCCEQ, Op.EQ],
    Op.SUCC: [Op.SUCCEQ, Op.PREC],
    Op.PREC: [Op.PRECEQ, Op.SUCC],
    Op.MAX: [Op.MIN],
    Op.MIN: [Op.MAX],
    Op.IMPLIES: [Op.IFF],
    Op.IFF: [Op.IMPLIES],
}


def _changed_statement(node, rng):
    a, *rest = node.args
    if rest and (node.op not in RELATIONS or rng.random() < 0.25):
        return with_args(node, (rest[0], a, *rest[1:]))
    return build.make(rng.choice(RELATIONS[node.op]), node.args) if rest else a


def _changed_value(node, whole, rng):
    number, args = build.number, node.args
    twins = [item for item in whole.walk() if item.shape == node.shape and not item.is_statement]
    twins = [item for item in twins if item.free_indices <= node.free_indices and item.depth <= node.depth + 1]
    options = [
        lambda: build.neg(node),
        lambda: build.transpose(node),
        lambda: build.inverse(node),
        lambda: build.mul(number(rng.choice([2, Fraction(1, 2), 0])), node),
        lambda: build.power(node, number(rng.choice([0, 2, Fraction(1, 2)]))),
        lambda: build.sqrt(build.power(node, number(2))),
        lambda: build.absolute(node),
        lambda: rng.choice(twins),
        lambda: rng.choice(twins),
        lambda: build.add(node, rng.choice(twins)),
    ]
    if node.op is Op.NUMBER:
        options += [lambda: number(node.data + rng.choice([1, -1]))] * 6
    elif node.op in (Op.SUM, Op.PRODUCT):
        options += [lambda: with_args(node, (args[0], build.add(args[1], ONE), *args[2:]))] * 3
        options += [lambda: with_args(node, (*args[:2], build.sub(args[2], ONE), args[3]))] * 3
    elif node.op in (Op.MUL, Op.ADD, Op.DIV, Op.COV, Op.BLOCK, Op.APPLY):
        options += [lambda: with_args(node, args[::-1]), lambda: rng.choice(args)] * 3
    elif node.op is Op.SYMBOL and args[2:]:
        options += [lambda: with_args(node, (*args[:-1], number(rng.choice([1, 2]))))] * 3
    elif node.op is not Op.SYMBOL and args:
        options += [lambda: args[0]] * 4
    return rng.choice(options)()


def _mutable_positions(node):
    if node.op in (Op.SYMBOL, Op.IDENTITY, Op.ZEROS, Op.ONES, Op.UNIT, Op.DECIMAL):
        return []
    if node.op in (Op.SUM, Op.PRODUCT):
        return [3]
    return (
        [0]
        if node.op in (Op.DERIVATIVE, Op.INTEGRAL)
        else list(range(len(node.args)))[: 2 if node.is_statement else None]
    )


def _paths(node, path=()):
    yield path
    for position in _mutable_positions(node):
        yield from _paths(node.args[position], (*path, position))


def _at_path(node, path, change):
    if not path:
        return change(node)
    args = list(node.args)
    args[path[0]] = _at_path(args[path[0]], path[1:], change)
    return with_args(node, tuple(args))


def mutate_statement(statement, rng):
    """The statement with one occurrence of one subterm changed, and still well shaped."""
    statement = unfold(statement)
    paths = list(_paths(statement))

    def change(node):
        return _changed_statement(node, rng) if node.is_statement else _changed_value(node, statement, rng)

    for _ in range(30):
        try:
            changed = _at_path(statement, () if rng.random() < 0.2 else rng.choice(paths), change)
        except ShapeError:
            continue
        if changed is not statement:
            return changed
    return statement


def mutate_context(context, statement, rng):
    """The context with a kind weakened, or an assumption dropped or changed; None if it has neither."""
    used = {item.data for term in (statement, *context.assumptions) for item in symbols(term)}
    strong = [item for item in context.declarations.values() if item.kind in WEAKER and item.name in used]
    if context.assumptions and (not strong or rng.random() < 0.6):
        kept = list(context.assumptions)
        dropped = kept.pop(rng.randrange(len(kept)))
        return replace(context, assumptions=(*kept, *[mutate_statement(dropped, rng)] * (rng.random() < 0.4)))
    if not strong:
        return None
    declaration = rng.choice(strong)
    return context.declare(replace(declaration, kind=rng.choice(WEAKER[declaration.kind])))


def mutate(case, rng):
    statement, context = case.statement, case.context
    for _ in range(rng.choice([1, 1, 1, 2])):
        weaker = mutate_context(context, statement, rng) if rng.random() < 0.45 else None
        statement, context = (statement, weaker) if weaker else (mutate_statement(statement, rng), context)
    return case._replace(statement=statement, context=context, true=None)
