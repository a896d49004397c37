"""Cut-offs, selection, the three arithmetics, symbolic functions and printing."""

from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from scipy import stats

import symdiscrim as sd
from tests.analysis import oracle
from tests.analysis.references import load

IRIS, SPECIES, _ = load("iris")
FINANCE, SOUND, _ = load("finance")
UNBALANCED, TYPE, _ = load("unbalanced")


def test_the_three_cutoffs_make_22_13_and_6_mistakes():
    fit = sd.lda(UNBALANCED, TYPE)
    cuts, scores = fit.cutoffs(), fit.scores(UNBALANCED)[:, 0]
    assert cuts.bayes == pytest.approx(-0.7863, abs=5e-5)
    assert [((scores > cut) != (TYPE == "1")).sum() for cut in (cuts.zero, cuts.midpoint, cuts.bayes)] == [22, 13, 6]
    assert ((scores > cuts.bayes) == (fit.predict(UNBALANCED) == "1")).all()
    assert ((scores > cuts.midpoint) == (fit.nearest_centroid(UNBALANCED) == "1")).all()


def test_nearest_centroid_measures_scores():
    fit = sd.lda(IRIS, SPECIES, [0.01, 0.01, 0.98])
    nearest = np.linalg.norm(fit.scores(IRIS)[:, None] - fit.centroids, axis=2).argmin(axis=1)
    assert (fit.nearest_centroid(IRIS) == fit.classes[nearest]).all()
    assert (fit.nearest_centroid(IRIS) != fit.predict(IRIS)).any()


def test_a_difference_with_priors_is_the_log_odds():
    fit = sd.lda(IRIS, SPECIES, [0.2, 0.3, 0.5])
    odds, logs, functions = fit.difference("virginica", "setosa"), fit.log_posterior(IRIS), fit.classification_functions
    np.testing.assert_allclose(IRIS @ odds.coefficients + odds.constants_with_prior, logs[:, 0] - logs[:, 2])
    assert odds.constants == pytest.approx(functions.constants[0] - functions.constants[2])


def test_hotelling_is_the_square_of_t_on_the_scores():
    fit = sd.lda(FINANCE, SOUND)
    scores, test = fit.scores(FINANCE)[:, 0], sd.hotelling(FINANCE, SOUND)
    assert test.statistic == pytest.approx(stats.ttest_ind(scores[SOUND == "1"], scores[SOUND == "2"]).statistic ** 2)
    assert (test.F, test.df1, test.df2, test.p_value) == pytest.approx((9.498913189908, 4, 41, 1.5741293186e-05))


def test_box_m_of_one_variable_is_nearly_bartletts_test():
    groups = [IRIS[:9, 1], IRIS[50:62, 1], IRIS[100:120, 1]]
    test = sd.box_m(np.concatenate(groups), np.repeat([0, 1, 2], [9, 12, 20]))
    assert test.F_p_value == pytest.approx(stats.bartlett(*groups).pvalue, abs=2e-3)


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}], ids=str)
def test_statistics_that_do_not_exist_say_why(options):
    X, y = IRIS[49:120], SPECIES[49:120]
    fit = sd.lda(X, y, **options)
    for statistic, cause in [
        (fit.leave_one_out, "group 'setosa' has only one row"),
        (fit.box_m, "Box's M does not exist: the covariance of group 'setosa' is singular"),
        (fit.hotelling, "two groups"),
        (fit.cutoffs, "two groups"),
        (fit.difference, "two of the classes"),
        (
            sd.qda(IRIS[45:70, :2][2:], SPECIES[47:70], **options).leave_one_out,
            "group 'setosa' is singular: the group is too small",
        ),
        (sd.lda([0, 0, 1, 5, 5], [0, 0, 0, 1, 1], **options).leave_one_out, "without row 3, .* is constant"),
        (sd.lda([[0, 1], [1, 3], [4, 4], [6, 1]], [0, 0, 1, 1], **options).leave_one_out, "without row 1, .* too few"),
    ]:
        with pytest.raises(sd.DataError, match=cause):
            statistic()
    assert np.isnan(fit.group_covariances[0].astype(float)).all()
    assert fit.manova().wilks.p_value < 1e-9


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}], ids=str)
def test_degenerate_figures_are_none(options):
    table = sd.univariate(np.column_stack([IRIS[:, 0], SPECIES == "setosa"]), SPECIES, **options).to_dict()
    assert table["F"] == [pytest.approx(119.2645), None]
    rows = [0, 1, 50, 51, 100, 101]
    tests = sd.manova(IRIS[rows, :3], SPECIES[rows], **options).to_dict()
    assert tests["hotelling_lawley"]["p_value"] is None
    assert 0 < tests["wilks"]["p_value"] < 1
    same = sd.lda([0, 1, 2, 0, 1, 2], [0, 0, 0, 1, 1, 1], **options)
    assert float(same.box_m().p_value) == float(same.manova().roy.p_value) == pytest.approx(1)


def wilks(X, y, columns):
    within = sum(np.cov(X[y == label][:, columns].T, ddof=0) * (y == label).sum() for label in set(y))
    total = np.cov(X[:, columns].T, ddof=0) * len(X)
    return np.linalg.det(np.atleast_2d(within / total if len(columns) == 1 else np.linalg.solve(total, within)))


@pytest.mark.parametrize("seed", range(5))
def test_backward_selection_against_refits(seed):
    random = np.random.default_rng(seed)
    y = random.integers(3, size=60)
    X = random.normal(size=(60, 7)) @ (np.eye(7) + 0.2 * random.normal(size=(7, 7)))
    X[:, :2] += y[:, None] * [1.5, -1]
    found, kept, steps = sd.stepwise(X, y, "backward", 0.05), list(range(7)), []
    while len(kept) > 1:
        without = {drop: wilks(X, y, [at for at in kept if at != drop]) for drop in kept}
        drop, df2 = min(without, key=without.get), 60 - 3 - len(kept) + 1
        f = (without[drop] / wilks(X, y, kept) - 1) * df2 / 2
        if stats.f.sf(f, 2, df2) < 0.05:
            break
        kept.remove(drop)
        steps.append((f"x{drop + 1}", without[drop], f, stats.f.sf(f, 2, df2)))
    names, *figures = zip(*steps, strict=True)
    assert (found.variables, found.selected) == (list(names), [f"x{at + 1}" for at in kept])
    np.testing.assert_allclose([found.wilks, found.partial_F, found.partial_p_value], figures, rtol=1e-9)


def test_forward_selection_passes_over_what_is_explained():
    X = np.column_stack([IRIS, IRIS[:, 2] * 0.1, np.full(150, 0.1), SPECIES == "setosa"])
    assert sd.stepwise(X, SPECIES, level=1).selected == ["x3", "x2", "x4", "x1"]
    wide = np.random.default_rng(0).normal(size=(8, 20))
    assert len(sd.stepwise(wide, np.arange(8) % 2, level=1).selected) == 6
    with pytest.raises(sd.DataError, match="singular"):
        sd.stepwise(X, SPECIES, "backward")


def test_selection_may_keep_nothing():
    X, y = [[0, 1], [1, 0], [2, 2], [0, 2], [1, 0], [2, 1]], [0, 0, 0, 1, 1, 1]
    assert sd.stepwise(X, y).selected == sd.stepwise(X, y, "backward").selected == []
    assert "nothing" in repr(sd.stepwise(X, y))


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_digits(method):
    before = mpmath.mp.prec
    X = FINANCE @ [[1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 0], [0, 0, 0, 1e-9]] + 1000
    actual = getattr(sd, method)(X, SOUND, digits=60).log_posterior(X[:5])
    expected = oracle.log_posterior(method, X, SOUND, at=X[:5])
    assert max(abs(oracle.mp.mpf(a) - b) for a, b in zip(actual.flat, expected.flat, strict=True)) < 1e-60
    assert mpmath.mp.prec == before


def test_digits_take_fractions_unrounded():
    fit = sd.lda([Fraction(1, 3), Fraction(2, 3), 1, "1.1"], [0, 0, 1, 1], digits=50)
    assert abs(fit.within[0, 0] - oracle.mp.mpf(109) / 1800) < 1e-50


def test_exact_reads_decimals_as_typed():
    fit = sd.lda([[0.1], [0.2], [0.6], [1.1], [1.4]], [0, 0, 0, 1, 1], [0.3, 0.7], exact=True)
    assert fit.means.tolist() == [[Fraction(3, 10)], [Fraction(5, 4)]]
    assert fit.pooled_covariance[0, 0] == Fraction(37, 600)
    assert fit.classification_functions.coefficients[0, 0] == Fraction(180, 37)
    x = sympy.Symbol("x1")
    assert fit.discriminant_functions()[0] == 180 * x / 37 - sympy.Rational(27, 37) + sympy.log(sympy.Rational(3, 10))
    assert r"\frac{180 x_{1}}{37}" in fit.latex()
    assert sd.lda(np.float32([0.1, 0.2, 1, 2]), [0, 0, 1, 1], exact=True).means[0, 0] == Fraction(3, 20)


def test_latex_rounds_once():
    assert "2.844 x_{1} - 16.62 x_{2}" in sd.lda(FINANCE, SOUND).latex()


def test_exact_eigenvalues_are_roots_of_a_rational_polynomial():
    fit = sd.lda(IRIS, SPECIES, exact=True)
    polynomial, roots = fit.characteristic_polynomial(), fit.exact_eigenvalues()
    within, between = sympy.Matrix(fit.within.tolist()), sympy.Matrix(fit.between.tolist())
    assert polynomial.all_coeffs() == (within.inv() * between).charpoly().all_coeffs()
    assert [sympy.expand(polynomial.as_expr().subs(polynomial.gen, root)) for root in roots] == [0, 0]
    assert all(abs(root.n(40) - value) < 1e-30 for root, value in zip(roots, fit.eigenvalues, strict=True))
    with pytest.raises(sd.DataError, match="exact=True"):
        sd.lda(IRIS, SPECIES).exact_eigenvalues()


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}], ids=str)
def test_discriminant_functions_give_the_posterior(method, options):
    fit, point = method(FINANCE, SOUND, **options), FINANCE[22]
    values = dict(zip(sympy.symbols(fit.variables), point, strict=True))
    first, second = (float(function.subs(values)) for function in fit.discriminant_functions().values())
    assert 1 / (1 + np.exp(second - first)) == pytest.approx(float(fit.posterior(point)[0, 0]), rel=1e-11)


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_names_stay_text(method):
    fit = method({"<b>50%": FINANCE[:, 0], r"\input{a}": FINANCE[:, 1]}, np.where(SOUND == "1", "a_&\x1b", "<i>"))
    assert "<b>" not in fit._repr_html_() and "&lt;i&gt;" in fit._repr_html_()
    assert r"\input" not in fit.latex() and r"50\%" in fit.latex() and r"a\_\&" in fit.latex()
    assert "\x1b" not in repr(fit) and "<b>50%" in repr(fit)


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}], ids=str)
def test_results_print(options):
    fit = sd.lda(FINANCE, SOUND, **options)
    shown = [
        (fit, "0.92672"),
        (fit.classification_functions, "with log prior"),
        (fit.difference(), "2 − 1"),
        (fit.cutoffs(), "-0.1744"),
        (fit.leave_one_out(), "6 of 46"),
        (fit.box_m(), "64.869"),
        (fit.univariate(), "25.873"),
        (fit.manova(), "Pillai"),
        (fit.bartlett(), "from LD1"),
        (fit.hotelling(), "9.4989"),
        (sd.stepwise(FINANCE, SOUND), "keeps x3, x2"),
    ]
    for result, text in shown:
        assert text in repr(result) and text in result._repr_html_()
