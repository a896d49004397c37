"""The first theorems, and a few more, on random data."""

import numpy as np
from hypothesis import assume, given, settings, strategies as st
from numpy.testing import assert_allclose
from scipy.special import softmax

import symdiscrim as sd
from symdiscrim.formulas import catalog

F = {name: formula.lambdify() for name, formula in catalog().items()}
repeatable = settings(max_examples=40, deadline=None, derandomize=True, database=None)
methods = st.sampled_from([sd.lda, sd.qda])


@st.composite
def samples(draw, most_groups=5):
    """Unequal sizes, spreads and priors."""
    width, count = draw(st.integers(1, 4)), draw(st.integers(2, most_groups))
    sizes = draw(st.lists(st.integers(width + 3, 15), min_size=count, max_size=count))
    weights = np.array(draw(st.lists(st.integers(1, 20), min_size=count, max_size=count)))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    y = np.repeat(np.arange(count), sizes)
    X = random.normal(size=(len(y), width)) * random.uniform(0.5, 2, size=(count, width))[y]
    X += random.normal(size=(count, width))[y] * draw(st.sampled_from([0.1, 1, 10]))
    return X, y, weights / weights.sum()


@repeatable
@given(samples(), methods)
def test_posteriors_sum_to_one_and_follow_bayes(sample, method):
    X, y, priors = sample
    fit = method(X, y, priors)
    covariances = fit.group_covariances if method is sd.qda else [fit.pooled_covariance] * len(priors)
    joint = priors * F["normal_density"](x=X, m_g=fit.means, S_g=covariances, p=X.shape[1])
    assert_allclose(fit.posterior(X).sum(axis=1), 1, rtol=1e-15)
    assert_allclose(fit.posterior(X), joint / joint.sum(axis=1, keepdims=True), atol=1e-11)


@repeatable
@given(samples())
def test_the_textbook_functions_give_the_posterior(sample):
    X, y, priors = sample
    fit = sd.lda(X, y, priors)
    linear = F["linear_discriminant"](x=X, m_g=fit.means, S=fit.pooled_covariance)
    assert_allclose(fit.posterior(X), softmax(linear + np.log(priors), axis=1), atol=1e-11)
    assert_allclose(fit.distances(X), F["mahalanobis"](x=X, m_g=fit.means, S=fit.pooled_covariance), atol=1e-9)


@repeatable
@given(samples(most_groups=2))
def test_t2_peaks_at_fishers_direction(sample):
    X, y, priors = sample
    fit = sd.lda(X, y, priors)
    known = {"d": fit.means[1] - fit.means[0], "S": fit.pooled_covariance}
    best = F["fisher_direction"](**known)
    assert_allclose(fit.scaling[:, 0], best, atol=1e-10)
    assert_allclose(F["fisher_t2"](b=best, n_g=fit.counts, **known), fit.hotelling().statistic)
    assert (F["fisher_t2"](b=X, n_g=fit.counts, **known) <= fit.hotelling().statistic * (1 + 1e-10)).all()
    assert_allclose(F["separation"](b=best, **known), fit.distances(fit.means)[0, 1])


@repeatable
@given(samples())
def test_discriminants_solve_the_pencil(sample):
    X, y, priors = sample
    fit = sd.lda(X, y)
    known = {"W": fit.within, "B": fit.between}
    for value, direction in zip(fit.eigenvalues, fit.scaling.T, strict=True):
        assert_allclose(F["canonical_pencil"](lam=value, **known) @ direction, 0, atol=1e-10 * fit.total.max())
    assert_allclose(F["f_ratio"](b=fit.scaling.T, n=len(y), G=len(priors), **known), fit.svd**2)
    assert_allclose(F["wilks"](**known), fit.manova().wilks.statistic)


@repeatable
@given(samples())
def test_scores_are_centred_and_white(sample):
    X, y, priors = sample
    fit = sd.lda(X, y, priors)
    assert_allclose(priors @ [fit.scores(X[y == label]).mean(axis=0) for label in fit.classes], 0, atol=1e-12)
    assert_allclose(fit.scaling.T @ fit.pooled_covariance @ fit.scaling, np.eye(len(fit.eigenvalues)), atol=1e-12)
    assert_allclose(fit.scores(X)[:, 0], F["score"](b=fit.scaling[:, 0], x=X, c=fit.centre), atol=1e-12)
    assert_allclose(fit.constants, F["score_constant"](b=fit.scaling.T, c=fit.centre), atol=1e-12)


@repeatable
@given(samples(), st.randoms(use_true_random=False), st.lists(st.integers(-100, 100), min_size=4, max_size=4))
def test_signs_do_not_depend_on_row_order_or_units(sample, random, exponents):
    X, y, priors = sample
    fit, order = sd.lda(X, y, priors), random.sample(range(len(y)), len(y))
    assume(fit.eigenvalues[-1] > 1e-6)
    units = (-10.0) ** np.array(exponents[: X.shape[1]])
    assert_allclose(sd.lda(X[order] * units, y[order], priors).scores(X * units), fit.scores(X), atol=1e-9)
    assert (fit.centroids[0] < 0).all()


@repeatable
@given(samples(), methods, st.data())
def test_leave_one_out_is_a_refit(sample, method, data):
    X, y, priors = sample
    row = data.draw(st.integers(0, len(y) - 1))
    refit = method(np.delete(X, row, 0), np.delete(y, row), priors)
    left_out = method(X, y, priors).leave_one_out()
    assert_allclose(left_out.log_posterior[[row]], refit.log_posterior(X[[row]]), rtol=1e-9, atol=1e-10)
