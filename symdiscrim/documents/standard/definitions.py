"""Picks the standard formula that a definition should be compared with, by the part that its name plays."""

from __future__ import annotations

import re
from dataclasses import replace

from ...notation import Name
from ...terms import ONE, Context, Op, Term, symbols
from ..names import cues
from ..names.classes import OWN_CLASS, binders, case_index
from ..names.families import INTERCEPTS, slots
from ..names.mentions import letter_of, mentions
from ..names.page import Line, Naming
from ..names.plans import Plan, Planner
from ..names.probabilities import EVIDENCE, POSTERIOR
from ..names.setting import Setting, Stage
from ..names.vocabulary import Role
from . import parts, scatter_forms
from .lookover import Lookover


def difference(look: Lookover, naming: Naming, line: Line, body: Term, setting: Setting) -> str | None:
    key = look.vocabulary.key(naming.name)
    role, evidence = look.vocabulary.role(key), look.vocabulary.evidence[key]
    if not setting.shaky and (index := _unsummed_index(look, naming, body)):
        return f"the index {index} is on the right side only, and no sum runs over it"
    if role is Role.COVARIANCE and not (naming.squared or naming.is_function):
        is_matrix = not body.is_scalar or key.bold or evidence.inverted or "matri" in evidence.words
        return scatter_forms.scatter_difference(key, body, look.role) if is_matrix else None
    if role is Role.MEAN:
        return _weights_difference(look, naming, line) or _unweighted(look, key, line, body)
    if uninverted := scatter_forms.pencil_difference(body, look.role, look.vocabulary.is_between):
        return uninverted
    if body.is_scalar:
        maximised = bool(cues.MAXIMISED.search(line.prose))
        criterion = scatter_forms.criterion_difference(body, look.role, look.vocabulary.is_between, maximised)
        return criterion or look.normal_difference(body) or _part_difference(look, naming, line, body)
    if body.shape[1] is ONE:
        return vector_difference(look, key, line, body)
    is_named_so = not (key.bold or "eigen" in line.prose) and cues.STATISTIC.search(cues.description(line.sentence, ""))
    is_number = letter_of(key) == "J" or is_named_so
    is_ratio = is_number and Role.COVARIANCE in map(look.role, symbols(body))
    return "this criterion is a matrix; the standard one takes its trace or determinant" if is_ratio else None


def _part_difference(look: Lookover, naming: Naming, line: Line, body: Term) -> str | None:
    if letter_of(naming.name) in INTERCEPTS and not naming.is_function and cues.INTERCEPT.search(line.prose):
        return parts.intercept_difference(body, look.role)
    if letter_of(naming.name) in ("D", "T", "d", "\\Delta") and cues.DISTANCE.search(
        cues.description(line.sentence, "")
    ):
        return parts.distance_difference(body, look.role)
    return parts.constant_difference(body, look.role)


def _unsummed_index(look: Lookover, naming: Naming, body: Term) -> str | None:
    """An index that is neither summed over nor carried by the name, in a statistic or a posterior."""
    head = mentions(naming.head)[0].name
    own = {*slots(head), OWN_CLASS} if slots(head) else set()
    written = {part for item in mentions(naming.body) for part in slots(item.name)}
    loose = sorted({index.data for index in body.free_indices} & written - own)
    roles = [look.role(item) for item in symbols(body)]
    is_statistic = look.role_of(head) in (Role.MEAN, Role.COVARIANCE) and not naming.squared
    if is_statistic and len(roles) > 2 and {Role.MEAN, Role.POINT, Role.COUNT} & set(roles):
        of_a_pair = len(loose) > 1 and not any(len(item.args) > 3 for item in symbols(body))
        return None if of_a_pair or not loose else loose[0]
    if own and (head.stem == POSTERIOR or letter_of(head) in "pP") and body.op is Op.DIV and "\\sum" not in naming.body:
        return loose[0] if loose and all(index.data in own for index in body.args[0].free_indices) else None
    is_mixture = head.stem == EVIDENCE or (
        naming.is_function and naming.line and cues.MIXTURE.search(naming.line.prose)
    )
    if is_mixture and not own and Role.PRIOR in roles and body.op is Op.MUL and len(loose) == 1:
        return loose[0]
    is_average = naming.squared or naming.body.startswith(("\\frac1", "\\frac{1}"))
    if is_average and not naming.is_function and not re.search(r"\\sum(?!_)|\\cdots", naming.body):
        cases = {case_index(item.name) for item in mentions(naming.body) if look.vocabulary.is_case(item.name)}
        cases -= own | {binder.index for binder in binders(naming.body)}
        return cases.pop() if len(cases) == 1 and min(cases).isalpha() else None
    return None


def vector_difference(look: Lookover, key: Name, line: Line, body: Term) -> str | None:
    terms = body.args if body.op is Op.ADD else ()
    added = len(terms) == 2 and all(term.op is Op.SYMBOL and look.role(term) is Role.MEAN for term in terms)
    if added and cues.MIDPOINT.fullmatch(cues.description(line.sentence, "")):
        return "the midpoint of the means is half their sum"
    is_gap = letter_of(key) in ("d", "\\delta", "\\Delta") or "difference" in line.prose
    if added and is_gap and "sum" not in line.prose:
        return "the means are added, where the standard formula has their difference"
    return scatter_forms.direction_difference(body, look.role, look.vocabulary.is_between)


def _weights_difference(look: Lookover, naming: Naming, line: Line) -> str | None:
    """A mean's weights are tried with the class sizes adding up to n, and then with two classes if it names them."""
    sample, of_two = look.vocabulary.sample, "_2" in naming.body and "\\frac" in naming.body
    heads = binders(naming.body)
    if not (heads or of_two) or naming.body.count("\\sum") > sum(bool(head.high) for head in heads):
        return None
    planner = Planner(look.page, Context(), line, [naming.body])
    summed, message = planner.summed(Plan()), None
    for plan in [summed, replace(summed, two_classes=True)][: 1 + of_two]:
        setting = Stage(planner, plan, naming.body).settle()
        counts = {key.stem for key in setting.shapes if look.vocabulary.is_count(key) and not key.sub}
        reading = setting.readings[0]
        is_understood = not setting.shaky and counts <= {sample.total, sample.last}
        message = scatter_forms.weights_difference(reading.term, reading.context, look.role) if is_understood else None
        if message is None:
            break
    return message


def _unweighted(look: Lookover, key: Name, line: Line, body: Term) -> str | None:
    vocabulary = look.vocabulary
    has_sizes = any(name.stem == vocabulary.sample.size and name.sub for name in vocabulary.evidence)
    is_overall = cues.OVERALL.search(line.prose + vocabulary.evidence[key].words)
    if (
        has_sizes
        and is_overall
        and scatter_forms.is_unweighted(body, look.role)
        and not look.said(line, cues.EQUAL_SIZES)
    ):
        return "this weighs all classes alike; the mean of all cases weighs each class mean by its class size"
    return None
