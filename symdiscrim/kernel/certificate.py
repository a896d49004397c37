"""Certificates as JSON. Terms stand once in a table, as [op, [earlier entries], data], and are cited by number."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from ..operators import OPERATORS
from ..terms import ONE, Context, Declaration, Kind, Op, Range, Term, build
from .words import Rejected

FORMAT = 1
MAX_TERMS = 200_000
_NAMED_OPS = (Op.INDEX, Op.SYMBOL, Op.NAMED, Op.DECIMAL)
_AS_TEXT = (Op.NUMBER, Op.APPLY)


class Writer:
    def __init__(self) -> None:
        self.table: list[list[Any]] = []
        self._numbers: dict[Term, int] = {}

    def term(self, term: Term) -> int:
        if term not in self._numbers:
            args = [self.term(arg) for arg in term.args]
            self._numbers[term] = len(self.table)
            self.table.append([term.op.value, args, str(term.data) if term.op in _AS_TEXT else term.data])
        return self._numbers[term]

    def head(self, statement: Term, context: Context) -> dict[str, Any]:
        term = self.term
        names = [
            [term(d.symbol), d.kind.value, [list(map(term, r)) for r in d.ranges], list(map(term, d.moments))]
            for d in context.declarations.values()
        ]
        assumptions = list(map(term, context.assumptions))
        return {"format": FORMAT, "claim": term(statement), "let": names, "assume": assumptions, "terms": self.table}


def typed(value: Any, kind: type) -> Any:
    if type(value) is not kind:
        raise Rejected(f"the certificate has {type(value).__name__} where {kind.__name__} belongs")
    return value


def entry(items: list[Any], number: Any) -> Any:
    if not 0 <= typed(number, int) < len(items):
        raise Rejected(f"the certificate cites entry {number}, which is not there")
    return items[number]


class Reader:
    def __init__(self, certificate: Any) -> None:
        if typed(typed(certificate, dict)["format"], int) != FORMAT:
            raise Rejected(f"this release reads certificates of format {FORMAT}")
        if len(typed(certificate["terms"], list)) > MAX_TERMS:
            raise Rejected(f"the certificate has more than {MAX_TERMS} terms")
        self.table: list[Term] = []
        for name, numbers, data in certificate["terms"]:
            op, args = Op(name), self.terms(numbers)
            typed(data, str if op in (*_NAMED_OPS, *_AS_TEXT) else int if op is Op.BLOCK else type(None))
            if op is Op.NUMBER and not re.fullmatch(r"-?[0-9]{1,4000}(/[0-9]{1,4000})?", data):
                raise Rejected("a number in the certificate is malformed")
            if op is Op.APPLY:
                term = OPERATORS[data](*args)
            else:
                term = build.make(op, args, Fraction(data) if op is Op.NUMBER else data)
            if term.op is not op or list(term.args) != args:
                raise Rejected("a term in the certificate is malformed")
            self.table.append(term)
        self.statement = self.term(certificate["claim"])
        declarations = [self._declaration(*typed(item, list)) for item in typed(certificate["let"], list)]
        self.context = Context().declare(*declarations).assume(*self.terms(certificate["assume"]))
        if not all(item.is_statement for item in (self.statement, *self.context.assumptions)):
            raise Rejected("the claim and the assumptions must be relations")
        if len(self.context.declarations) < len(declarations):
            raise Rejected("a name is declared twice")

    def term(self, number: Any) -> Term:
        return entry(self.table, number)

    def terms(self, numbers: Any) -> list[Term]:
        return [self.term(number) for number in typed(numbers, list)]

    def _declaration(self, number: Any, name: Any, limits: Any, moments: Any) -> Declaration:
        symbol, kind = self.term(number), Kind(name)
        ranges = tuple(Range(*self.terms(item)) for item in typed(limits, list))
        rows, cols = symbol.shape
        indices = [item.value for item in ranges]
        fits = (
            cols is ONE
            if kind in (Kind.VECTOR, Kind.FUNCTION, Kind.RANDOM, Kind.NORMAL)
            else kind is Kind.MATRIX or rows is cols
        )
        fits &= symbol.is_scalar or kind not in (Kind.REAL, Kind.POSITIVE, Kind.COUNT)
        fits &= [m.shape for m in self.terms(moments)] == ([symbol.shape, (rows, rows)] if kind.is_random else [])
        fits &= all(index.op is Op.INDEX for index in indices) and len(set(indices)) == len(indices)
        if not (fits and symbol.op is Op.SYMBOL and sorted(symbol.args[2:], key=repr) == sorted(indices, key=repr)):
            raise Rejected("a declaration in the certificate is malformed")
        return Declaration(symbol, kind, ranges, tuple(self.terms(moments)))
