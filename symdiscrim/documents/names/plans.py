"""Which of the page's definitions a claim may rest on, from the fewest to all that convention could add."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ...notation import Name, is_known
from ...terms import Context
from . import probabilities
from .classes import binders
from .families import SLOT, slots, with_slots
from .mentions import letter_of, mentions
from .page import Line, Naming, Page
from .vocabulary import Role, Shape

MAX_DEFINITIONS = 24
_THE_POINT = re.compile(r"(?<![A-Za-z\\{])(x|\\mathbf\{x\})(?![_a-z])")
_VARIABLE = re.compile(r"(?:\\partial ?|\\nabla_\{?|\\(?:max|min)_\{?|\\pdv\{)$")


def _relabelled(text: str, old: str, new: str) -> str:
    return re.sub(rf"_{old}|_\{{{old}\}}", lambda _: f"_{{{new}}}", text)


@dataclass(frozen=True)
class Plan:
    """The definitions that are unfolded; every other name is free."""

    namings: Mapping[Name, Naming] = field(default_factory=dict)
    assumptions: tuple[str, ...] = ()
    two_classes: bool = False

    def with_naming(self, name: Name, naming: Naming) -> Plan:
        return replace(self, namings={**self.namings, name: naming})


class Planner:
    """Chooses definitions for the formulas of one line. Figures are taken only if `figures` says so."""

    def __init__(self, page: Page, base: Context, line: Line, texts: Sequence[str], figures: bool = False) -> None:
        self.page, self.base, self.line, self.texts, self.figures = page, base, line, texts, figures
        self.vocabulary = page.vocabulary
        self._explaining = page.where_run(line)
        self.excluded: set[Naming] = set()
        self._found: dict[Name, list[Naming]] = {}
        self.variables = {name for text in texts for name in self._variables(text)}

    def _variables(self, text: str) -> Iterator[Name]:
        """The names that a formula differentiates or maximises by."""
        for mention in mentions(text):
            numerator = text[: mention.start].rstrip().endswith("\\frac{\\partial")
            if not numerator and not mention.arguments and _VARIABLE.search(text, 0, mention.start):
                yield self.vocabulary.exact(mention.name)

    def is_declared(self, name: Name) -> bool:
        if not (self.base.declarations or self.base.definitions):
            return False
        return is_known(
            with_slots(name, [part.replace(SLOT, "1") for part in slots(name)]) if SLOT in slots(name) else name,
            self.base,
        )

    def shape(self, name: Name) -> Shape:
        """The shape of a name that is left folded: that of its formula, if it has one."""
        key = self.vocabulary.key(name)
        known = [self.page.shapes[naming] for naming in self.candidates(name)[:1] if naming in self.page.shapes]
        return known[0] if known and not self.vocabulary.evidence[key].stated else self.vocabulary.shape(key)

    def names(self, text: str) -> list[Name]:
        return self.vocabulary.names(text)

    def candidates(self, name: Name, later: bool = False) -> list[Naming]:
        """The formulas for a name that are in force, best first; or those that come later on the page."""
        if name in self.variables or self.is_declared(name):
            return []
        if later:
            below = [
                naming for own in {name, self.vocabulary.key(name)} for naming in self.page.namings(own, self.line)[1]
            ]
            return [naming for naming in below if not (naming.is_figure or naming.is_local or naming in self.excluded)]
        if name not in self._found:
            self._found[name] = self._in_force(name) or self._implied(name)
            if name.stem == probabilities.POSTERIOR and self._found[name][0].line:
                self._found[name] += self._implied(name)
        return [naming for naming in self._found[name] if naming not in self.excluded]

    def _in_force(self, name: Name) -> list[Naming]:
        is_the_point = name.stem in ("x", "X") and not (name.sub or name.sup)  # a formula for it is a condition on it
        found: list[Naming] = []
        for own in dict.fromkeys([name, self.vocabulary.key(name)]):
            above, below = self.page.namings(own, self.line)
            found += [naming for naming in below if naming.line in self._explaining] + above
        found = [
            naming
            for naming in found
            if (self.figures if naming.is_figure else not is_the_point)
            and naming.line
            and (naming.line.section == self.line.section or not naming.is_local or naming.is_figure)
        ]
        if any(head.high == name.latex() for text in self.texts for head in binders(text)):
            found = [naming for naming in found if all(map(self.vocabulary.is_count, self._keys(naming.body)))]
        return sorted(found, key=lambda naming: not (naming.is_figure and not mentions(naming.body)))

    def _keys(self, text: str) -> list[Name]:
        return [self.vocabulary.key(name) for name in self.names(text)]

    def _implied(self, name: Name) -> list[Naming]:
        """What the page says without a formula of its own: "likewise for S_2", or Bayes' theorem."""
        if probabilities.is_probability(name.stem):
            label = "".join(slots(name)).replace(SLOT, "k")
            head = f"{name.stem}_{{{label}}}" if label else name.stem
            body = self._probability(name.stem, label)
            by_analogy = self._by_analogy(name)
            return by_analogy or (
                [Naming(name, head + "(x)" * (name.stem != probabilities.PRIOR), body)] if body else []
            )
        return self._for_each_case(name) if self.vocabulary.is_case(name) else self._by_analogy(name)

    def _for_each_case(self, name: Name) -> list[Naming]:
        """y_i = w^T x_i, from y = w^T x."""
        for naming in self._in_force(self.vocabulary.key(name._replace(sub=(), sup=())))[:1]:
            body = _THE_POINT.sub(r"\1_r ", naming.body)
            if body != naming.body and "(" not in naming.head:
                return [replace(naming, name=name, head=with_slots(name, ["r"]).latex(), body=body)]
        return []

    def _by_analogy(self, name: Name) -> list[Naming]:
        """A formula for S_2 or S_k, from one for S_1 that mentions no other class.

        A sum over all the cases picks out its class by weights, which would differ for another.
        """
        label = "".join(slots(name)).replace(SLOT, "\\iota")
        for other in "120" if label == "\\iota" or (label.isdigit() and len(label) == 1) else "":
            for naming in self._in_force(with_slots(name, [other]))[:1]:
                over_all = any(head.high == self.vocabulary.sample.total for head in binders(naming.body))
                weighted = over_all and len(set(filter(self.vocabulary.is_case, self.names(naming.body)))) > 1
                if set(re.findall(r"_\{?(\d)", naming.body)) == {other} and not (naming.is_figure or weighted):
                    head, body = (_relabelled(text, other, label) for text in (naming.head, naming.body))
                    return [replace(naming, name=name, head=head, body=body)]
        return []

    def _probability(self, stem: str, label: str) -> str | None:
        """One probability of class `label` in terms of the others, or of the page's priors and densities."""
        sample, evidence = self.vocabulary.sample, self.vocabulary.evidence
        classes = (
            [sample.first, sample.last] if sample.last.isdigit() and int(sample.last) == int(sample.first) + 1 else []
        )

        def joint(label: str) -> str:
            return f"{probabilities.PRIOR}_{{{label}}}{probabilities.LIKELIHOOD}_{{{label}}}(x)"

        match stem:
            case probabilities.PRIOR:
                others = [Name(stem, sub=(other,)) for other in classes if other != label]
                if len(others) == 1 and self._in_force(others[0]):
                    return f"1-{others[0].latex()}"
                return rf"\pi_{{{label}}}" if any(key.stem == "\\pi" and key.sub for key in evidence) else None
            case probabilities.JOINT:
                return joint(label)
            case probabilities.POSTERIOR:
                return rf"\frac{{{joint(label)}}}{{{probabilities.EVIDENCE}(x)}}"
            case probabilities.EVIDENCE:
                return "+".join(map(joint, classes)) or rf"\sum_{{k={sample.first}}}^{{{sample.last}}}{joint('k')}"
            case probabilities.LIKELIHOOD:
                density = Name("f", sub=(SLOT,))
                if self._in_force(density) or any(density in self.names(text) for text in self.texts):
                    return f"f_{{{label}}}(x)"
                model = self.page.model(self.line)
                return model and _relabelled(model, "k", label)
        return None

    def _with_members(self, plan: Plan) -> Plan:
        """Where a whole family is free, a formula for one member, such as π_2 = 1 - π_1, becomes an assumption."""
        families = [name for name in self.free(self.texts, plan) if slots(name) == [SLOT]]
        for member in (with_slots(family, [label]) for family in families for label in "012"):
            for naming in self._in_force(member)[:1]:
                if naming.name == member and not (naming.is_function or naming.squared):
                    others = {name: other for name, other in plan.namings.items() if name != member}
                    plan = Plan(others, (*plan.assumptions, f"{naming.head}={naming.body}"))
        return plan

    def free(self, texts: Iterable[str], plan: Plan) -> list[Name]:
        """The names that are left when the plan's definitions are unfolded."""
        return [name for name in self.reach(texts, plan) if name not in plan.namings]

    def reach(self, texts: Iterable[str], plan: Plan) -> list[Name]:
        """All the names met on the way, each after those that its definition uses."""
        found: dict[Name, None] = {}
        entered: set[Name] = set()

        def visit(text: str) -> None:
            for name in self.names(text):
                if name not in entered:
                    entered.add(name)
                    if naming := plan.namings.get(name):
                        visit(naming.head.partition("(")[2].rstrip(")") if naming.is_function else "")
                        visit(naming.body)
                    found[name] = None

        for text in texts:
            visit(text)
        return list(found)

    def unfolded(self, plan: Plan, name: Name, options: Iterable[Naming]) -> Plan | None:
        """The plan with the first of these definitions that does not lead back to its own name."""
        for naming in options if len(plan.namings) < MAX_DEFINITIONS else []:
            if name not in self.reach([naming.body], plan):
                return plan.with_naming(name, naming)
        return None

    def is_estimate(self, naming: Naming) -> bool:
        """Whether a definition sums over the cases."""
        sample = self.vocabulary.sample
        return any(head.high in ("", sample.total) or sample.class_of(head) for head in binders(naming.body))

    def grown(
        self,
        plan: Plan,
        *,
        needed: bool = False,
        estimates: bool = True,
        later: bool = False,
        functions_only: bool = False,
    ) -> Plan:
        """Unfold more: only what the sides do not share if `needed`, or else all there is."""
        stuck: set[Name] = set()
        while True:
            sides = [set(self.free([text], plan)) for text in self.texts]
            shared = set.intersection(*sides) if needed else set().union(*sides) if functions_only else set()
            options = {
                name: [
                    naming
                    for naming in self.candidates(name) or (self.candidates(name, later) if later else [])
                    if naming.is_function or (name not in shared and (estimates or not self.is_estimate(naming)))
                ]
                for name in self.free(self.texts, plan)
                if name not in stuck
            }
            ready = [name for name in options if options[name]]
            if not ready:
                return plan
            inner = {own for name in ready for own in self.names(options[name][0].body)}
            name = min(ready, key=lambda name: (name in inner, self.is_estimate(options[name][0])))
            stuck.add(name)
            plan = self.unfolded(plan, name, options[name]) or plan

    def conventional(self, plan: Plan) -> Plan:
        """Add what goes without saying: means are averages, sizes add up, and so do priors."""
        vocabulary, sample = self.vocabulary, self.vocabulary.sample
        over_classes = rf"\sum_{{\iota={sample.first}}}^{{{sample.last}}}"
        size = rf"{sample.size}_\iota "

        def member(name: Name, *letters: str) -> str:
            return with_slots(vocabulary.key(name), letters).latex() + " "

        def having(role: Role, count: int) -> list[Name]:
            keys = dict.fromkeys(map(vocabulary.key, self.free(self.texts, plan)))
            return [key for key in keys if vocabulary.role(key) is role and len(slots(key)) == count]

        cases = [name for name in having(Role.POINT, 1) if vocabulary.is_case(name)]
        nested, class_means, priors = having(Role.POINT, 2), having(Role.MEAN, 1), having(Role.PRIOR, 1)
        within = (
            member(cases[0], "r") if cases else vocabulary.nested_member(nested[0], "\\iota", "r") if nested else ""
        )
        means = [name for name in self.reach(self.texts, plan) if vocabulary.role(vocabulary.key(name)) is Role.MEAN]
        estimates = [name for name in means if name.stem != letter_of(name) or self.candidates(name)]
        tables = [key for key in having(Role.OTHER, 0) if vocabulary.shape(key) == (sample.total, vocabulary.dimension)]
        sized = Name(sample.size, sub=(SLOT,)) in map(vocabulary.key, self.free(self.texts, plan))
        for name in self.free(self.texts, plan):
            if (
                vocabulary.role(vocabulary.key(name)) is not Role.MEAN
                or name in self.variables
                or self.is_declared(name)
            ):
                continue
            label = "".join(slots(name)).replace(SLOT, "\\iota")
            if name not in estimates and any(len(slots(other)) == len(slots(name)) for other in estimates):
                continue
            if within and vocabulary.key(name) in class_means and (label.isdigit() or label == "\\iota"):
                body = rf"\frac{{1}}{{{size}}}\sum_{{r=1}}^{{{size}}}{within}".replace("\\iota", label)
                plan = plan.with_naming(name, Naming(name, with_slots(name, [label]).latex(), body))
            elif not label and tables and not within:
                body = rf"\frac{{1}}{{{sample.total}}}{tables[0].latex()}^T\mathbf{{1}}"
                plan = plan.with_naming(name, Naming(name, name.latex(), body))
            elif not label and (cases or within or (class_means and (sized or priors))):
                if cases:
                    body = rf"\frac{{1}}{{{sample.total}}}\sum_{{r=1}}^{{{sample.total}}}{within}"
                elif within:
                    body = rf"\frac{{1}}{{{sample.total}}}{over_classes}\sum_{{r=1}}^{{{size}}}{within}"
                elif sized:
                    body = rf"\frac{{1}}{{{sample.total}}}{over_classes}{size}" + member(class_means[0], "\\iota")
                else:
                    body = over_classes + member(priors[0], "\\iota") + member(class_means[0], "\\iota")
                plan = plan.with_naming(name, Naming(name, name.latex(), body))
        return self.summed(self._with_members(plan))

    def summed(self, plan: Plan) -> Plan:
        """The plan in which the class sizes add up to the number of cases, and the priors to 1."""
        vocabulary, sample = self.vocabulary, self.vocabulary.sample
        keys = dict.fromkeys(map(vocabulary.key, self.free(self.texts, plan)))
        priors = [key for key in keys if vocabulary.role(key) is Role.PRIOR and len(slots(key)) == 1]
        plan = self.with_total(plan)
        for prior in priors[:1]:
            total = rf"\sum_{{\iota={sample.first}}}^{{{sample.last}}}" + with_slots(prior, ["\\iota"]).latex()
            if SLOT in slots(prior) and not self.is_declared(prior):
                plan = replace(plan, assumptions=(*plan.assumptions, total + "=1"))
            elif {"".join(prior.sub) for prior in priors} == {sample.first, sample.last}:
                plan = replace(plan, assumptions=(*plan.assumptions, "+".join(p.latex() for p in priors) + "=1"))
        return plan

    def with_total(self, plan: Plan) -> Plan:
        """The plan in which the class sizes add up to the number of cases, if it speaks of both."""
        sample = self.vocabulary.sample
        total, free = Name(sample.total), self.free(self.texts, plan)
        if total not in free or self.is_declared(total) or not any(n.stem == sample.size and n.sub for n in free):
            return plan
        body = rf"\sum_{{\iota={sample.first}}}^{{{sample.last}}}{sample.size}_\iota"
        return plan.with_naming(total, Naming(total, sample.total, body))

    def plans(self) -> Iterator[Plan]:
        """Readings of the claim with the definitions in force, each stronger than the last."""
        needed = self.grown(Plan(), needed=True)
        most = self.grown(needed, estimates=False)
        every = self.grown(needed)
        seen: list[Plan] = []
        for plan in (needed, self.with_total(needed), most, self.conventional(most), every, self.conventional(every)):
            if plan not in seen:
                seen.append(plan)
                yield plan
        texts = " ".join([*self.texts, *[naming.body for naming in seen[-1].namings.values()]])
        if re.search(r"_2|_0", texts) and ("\\sum" in texts or seen[-1].assumptions):
            yield from (replace(plan, two_classes=True) for plan in seen)

    def light_plans(self) -> Iterator[Plan]:
        """Readings for a row that follows from another: it seldom needs a definition, and never one from the data."""
        yield self.grown(Plan(), functions_only=True)
        yield self.with_total(self.grown(Plan(), estimates=False))

    def rivals(self) -> Iterator[Plan]:
        """Readings with other formulas for a name: older ones, and those that the page gives only later."""
        every = self.grown(Plan())
        for name in every.namings:
            for naming in self.candidates(name)[1:4]:
                if plan := self.unfolded(Plan(), name, [naming]):
                    yield self.with_total(self.grown(plan, needed=True))
                    yield self.conventional(self.grown(plan))
        if (later := self.grown(Plan(), later=True)) != every:
            yield self.with_total(self.grown(Plan(), needed=True, later=True))
            yield self.conventional(later)
