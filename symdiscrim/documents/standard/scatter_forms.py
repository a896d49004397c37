"""Compares what looks like a mean, a scatter matrix, a direction or Fisher's criterion with the standard one."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...budget import Budget
from ...notation import Name, read_name
from ...refute import Refuter
from ...terms import ONE, Context, Op, Term, build, rewrite, symbols, unfold
from ..names.vocabulary import Role
from .expansion import expand
from .normal_forms import Roles, shown

IsBetween = Callable[[Name], bool]


def _bare(term: Term) -> Term:
    return _bare(term.args[0]) if term.op is Op.NAMED else term


def _added_centres(term: Term, roles: Roles) -> Iterator[Term]:
    """Each sum of just two means, or of a point and a mean, that is not halved."""
    halved = {
        _bare(arg) for item in term.walk() if item.op is Op.DIV for arg in item.args[:1] if item.args[1].op is Op.NUMBER
    }
    for item in term.walk():
        parts = [_bare(arg) for arg in item.args] if item.op is Op.ADD and item not in halved else []
        found = {roles(part) if part.op is Op.SYMBOL else Role.OTHER for part in parts}
        if len(parts) == 2 and Role.MEAN in found and found <= {Role.MEAN, Role.POINT}:
            yield item


def _is_within(name: Name) -> bool:
    return "".join(name.sub).lower() in ("w", "within") or name == Name("W", name.bold)


def _is_centred(term: Term, roles: Roles) -> bool:
    return any(roles(item) in (Role.MEAN, Role.POINT) for item in symbols(term))


def _merged_cross_term(body: Term, roles: Roles) -> str | None:
    """Under a sum, 2 u v^T may well be symmetric, since v may be the mean of the u."""
    terms = {} if body.has(Op.SUM) else expand(body)
    pairs = {tuple(letter.term for letter in monomial.word): weight for monomial, weight in terms.items()}
    for u, v in (pair for pair in pairs if len(pair) == 2 and len(pairs) == len(terms) == 3):
        of_means = all(item.op is Op.SYMBOL and roles(item) is Role.MEAN for item in (u, v))
        if of_means and pairs[u, v] == -2 * pairs.get((u, u), 0) == -2 * pairs.get((v, v), 0):
            return f"this is not symmetric: {shown(build.mul(u, build.transpose(v)))} and its transpose are two terms"
    return None


def pencil_difference(term: Term, roles: Roles, is_between: IsBetween) -> str | None:
    """W B under a trace or times a vector, where the standard formula has W^{-1} B."""
    if term.shape[1] is not ONE:
        return None
    for word in (monomial.word for monomial in expand(term.args[0] if term.op is Op.TRACE else term)):
        found = [roles(item.term) if item.term.op is Op.SYMBOL and not item.inverted else None for item in word]
        if found[:2] == [Role.COVARIANCE] * 2 and found[2:] in ([], [Role.DIRECTION], [Role.OTHER]):
            first, second = (read_name(item.term.data) for item in word[:2])
            if _is_within(first) and is_between(second):
                return f"{shown(word[0].term)} stands where the standard formula has its inverse"
    return None


def scatter_difference(name: Name, body: Term, roles: Roles) -> str | None:
    if body.is_scalar:
        inner = any(item.op is Op.MUL and item.is_scalar and not item.args[0].is_scalar for item in body.walk())
        arrays = [item for item in symbols(body) if not item.is_scalar]
        may_be_tables = all(read_name(item.data).stem == "X" for item in arrays) and not body.has(Op.ADD)
        plain = not may_be_tables and all(roles(item) in (Role.MEAN, Role.POINT) for item in arrays)
        return (
            "this is an inner product, a scalar; a scatter matrix is made of outer products u u^T"
            if inner and plain
            else None
        )
    for added in _added_centres(body, roles):
        return f"{shown(added)} stands where a scatter matrix has a difference"
    if merged := _merged_cross_term(body, roles):
        return merged
    means = [item for item in symbols(body) if roles(item) is Role.MEAN]
    by_class = any(item.op is Op.SUM and item.args[2].free_indices for item in body.walk())
    of_cases = any(roles(item) is Role.POINT and item.args[2:] for item in symbols(body))
    if _is_within(name) and by_class and of_cases and len(means) == 1 and not read_name(means[0].data).sub:
        return f"the cases are centred at {shown(means[0])}; within-class scatter centres each at its class mean"
    return None


def weights_difference(body: Term, context: Context, roles: Roles) -> str | None:
    """An average of equal values is that value, so the weights of a mean add up to 1."""
    values = [item for item in symbols(unfold(body)) if roles(item) not in (Role.COUNT, Role.PRIOR)]
    if not values or any(roles(item) not in (Role.MEAN, Role.POINT) or item.shape != body.shape for item in values):
        return None
    if len({item.data for item in values}) > 2 or any(m.word[1:] for m in expand(body)):
        return None
    total = rewrite(unfold(body), lambda item: ONE if item in values else item)
    example = Refuter(build.relation(Op.EQ, total, ONE), context, Budget(seconds=2)).quick().counterexample
    if example is None:
        return None
    sizes = ", ".join(f"{name} = {value}" for name, value in example.assignment(used_only=True).items())
    return f"the weights of a mean add up to 1, but these add up to {example.value(total)}" + f" when {sizes}" * bool(
        sizes
    )


def is_unweighted(body: Term, roles: Roles) -> bool:
    """Whether this is the plain average of all the class means."""
    parts = symbols(body)
    summed = any(item.op is Op.SUM and item.args[2].op is Op.SYMBOL for item in body.walk())
    only_means = all(roles(item) is Role.MEAN or (roles(item) is Role.COUNT and not item.args[2:]) for item in parts)
    return summed and only_means and not any(item.op is Op.SUM and item.args[2].free_indices for item in body.walk())


def direction_difference(body: Term, roles: Roles, is_between: IsBetween) -> str | None:
    """The standard direction is a multiple of S^{-1}(m_1 - m_2), or of S^{-1} m_k."""
    polynomial = expand(body)
    words = [monomial.word for monomial in polynomial]
    if not 0 < len(words) < 3 or len({monomial.scalars for monomial in polynomial}) > 1:
        return None
    if any(len(word) != 2 or any(letter.term.op is not Op.SYMBOL for letter in word) for word in words):
        return None
    if any(roles(word[1].term) is not Role.MEAN or roles(word[0].term) is not Role.COVARIANCE for word in words):
        return None
    for matrix, _ in words:
        if not matrix.inverted and not is_between(read_name(matrix.term.data)):
            return f"{shown(matrix.term)} stands where the standard direction has its inverse"
    if len(words) == 2 and len(set(polynomial.values())) == 1 and words[0][0] == words[1][0]:
        return "the means of the two classes are added, where the standard direction has their difference"
    return None


def _spreads(term: Term, roles: Roles) -> list[tuple[Term, bool]]:
    """The covariances that stand between a direction and its transpose, and whether each is inverted."""
    words = [atom for monomial in expand(term) for atom, _ in monomial.scalars if isinstance(atom, tuple)]
    return [
        (word[1].term, word[1].inverted)
        for word in words
        if len(word) == 3 and word[0].term is word[2].term and all(letter.term.op is Op.SYMBOL for letter in word)
        if (roles(word[0].term), roles(word[1].term)) == (Role.DIRECTION, Role.COVARIANCE)
    ]


def criterion_difference(body: Term, roles: Roles, is_between: IsBetween, maximised: bool) -> str | None:
    """Fisher's criterion is the spread between the classes over that within them, along one direction."""
    if _bare(body).op is not Op.DIV:
        return None
    above, below = _bare(body).args
    upper, lower = _spreads(above, roles), _spreads(below, roles)
    between = [any(is_between(read_name(matrix.data)) for matrix, _ in part) for part in (upper, lower)]
    squared = any(item.op is Op.POWER and item.args[1].data == 2 for item in above.walk())
    if squared and (lower or not any(roles(item) is Role.POINT for item in symbols(body))):
        for added in _added_centres(above, roles):
            return f"{shown(added)} stands where Fisher's criterion has the difference of the means"
    if between[0] or _is_centred(above, roles):
        for matrix, inverted in lower:
            if inverted:
                return f"Fisher's criterion divides by the variance, which has {shown(matrix)} and not its inverse"
    if maximised and between == [False, True] and upper:
        return "Fisher's criterion has the scatter between the classes above, and that within them below"
    return None
