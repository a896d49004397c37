"""The catalog as terms: labels, contexts, and what fast forms claim."""

from dataclasses import replace

import pytest
import sympy

import symdiscrim as sd
from symdiscrim.formulas import Basis, catalog, context_for, obligation, standard_context
from symdiscrim.formulas.notation import formula, g, h, scalar, total
from symdiscrim.language import context_lines, read_context, read_term, to_latex
from symdiscrim.terms import Kind, unfold
from symdiscrim.verdicts import decide

FORMULAS = catalog()
FAST = [name for name, item in FORMULAS.items() if item.equals is not None]


@pytest.mark.parametrize("name", FORMULAS)
def test_label_and_latex_read_back(name):
    item = FORMULAS[name]
    assert isinstance(item.expr, sympy.Expr) and item.meaning and sympy.latex(item.expr)
    context = context_for([item])
    body = context.definitions[item.template].body
    reread = read_context(context_lines(context))
    assert unfold(read_term(item.label, context)) is unfold(body)
    assert to_latex(read_term(item.latex().partition(" = ")[2], reread)) == to_latex(body)


def test_the_whole_catalog_fits_in_one_context():
    context = context_for(FORMULAS.values())
    assert len(context.definitions) == len(FORMULAS)
    assert not context.definitions.keys() & context.declarations.keys()


@pytest.mark.parametrize("name", FAST)
def test_no_fast_form_has_a_counterexample(name):
    assert FORMULAS[name].basis is Basis.THEOREM
    assert decide(*obligation(FORMULAS[name]), timeout=5).status not in ("refuted", "invalid")


@pytest.mark.parametrize("name", ["linear_discriminant", "linear_score", "retained", "left_out_distance"])
def test_a_fast_form_with_a_sign_changed_has_one(name):
    item = FORMULAS[name]
    assert decide(*obligation(replace(item, expr=-item.expr))).status == "refuted"


def test_a_symbol_is_free_unless_its_formula_is_chosen_too():
    linear, pooled = FORMULAS["linear_discriminant"], FORMULAS["pooled_covariance"]
    assert context_for([linear]).declarations["S"].kind is Kind.SPD
    claim = r"L_g(x) = (n - G) m_g^T W^{-1} (x - \frac12 m_g)"
    assert sd.check(claim, context_for([linear, pooled])).status == "proved"


def test_standard_notation():
    claim = r"L_g(x) - L_h(x) = (m_g - m_h)^T S^{-1} (x - \frac12 (m_g + m_h))"
    assert sd.check(claim, standard_context()).status == "proved"


def test_clashes_are_refused():
    with pytest.raises(ValueError, match="already declared"):
        scalar("S")
    with pytest.raises(ValueError, match="belongs to separation"):
        formula("another", "J(b)", sympy.S.One, "")
    with pytest.raises(ValueError, match="sums over"):
        total(FORMULAS["posterior"](h), g)
