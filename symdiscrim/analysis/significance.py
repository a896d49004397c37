"""Tests of equal means and of equal covariances. None depends on priors or on units."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Self, Unpack

import numpy as np

from symdiscrim.evaluate.factors import Factors
from symdiscrim.formulas import bayes, canonical, fisher, leave_one_out, significance as formulas

from .display import Result, Table
from .errors import DataError
from .sample import Options, Sample, read_sample

_VARIABLES_AT_ONCE = 64


def _whole(df: Any) -> Any:
    """Degrees of freedom as an int, where they are one."""
    return int(df) if df - int(df) == 0 else df


@dataclass(frozen=True, repr=False)
class FTest(Result):
    """A statistic and its F. Where the approximation has no positive degrees of freedom, F and p are NaN."""

    statistic: Any
    F: Any
    df1: Any
    df2: Any
    p_value: Any

    @classmethod
    def of(cls, sample: Sample, statistic: Any, f: Any, df1: Any, df2: Any) -> Self:
        arithmetic = sample.arithmetic
        if not (df2 > 0 and f >= 0):
            return cls(statistic, arithmetic.nan, _whole(df1), _whole(df2), arithmetic.nan)
        return cls(statistic, f, _whole(df1), _whole(df2), arithmetic.f_tail(f, df1, df2))

    def _tables(self) -> list[Table]:
        return [self._by_field("F test", [""])]


def wilks_test(sample: Sample, decay: Any, width: int) -> FTest:
    """Rao's F for `width` variables whose Wilks' lambda is exp(−decay)."""
    run, sizes = sample.arithmetic.run, {"n": sample.n, "p": width, "G": sample.G}
    root = run(formulas.rao_root, **sizes) if min(width, sample.G - 1) > 1 else 1
    df1, df2 = run(formulas.manova_df1, **sizes), run(formulas.wilks_df2, root=root, **sizes)
    f = run(formulas.wilks_f, wilks_decay=decay, root=root, df1=df1, df2=df2)
    return FTest.of(sample, sample.arithmetic.exp(-decay), f, df1, df2)


def hotelling_test(sample: Sample) -> FTest:
    if sample.G != 2:
        raise DataError(f"Hotelling's T² compares two groups, but there are {sample.G}")
    run, (first, second) = sample.arithmetic.run, sample.relative_means
    statistic = run(fisher.hotelling_t2, d=first - second, S=sample.covariance, n_g=sample.counts)
    sizes = {"n": sample.n, "p": sample.p}
    f = run(formulas.hotelling_f, hotelling_t2=statistic, **sizes)
    return FTest.of(sample, statistic, f, sample.p, run(formulas.hotelling_df2, **sizes))


@dataclass(frozen=True, repr=False)
class Manova(Result):
    """The four tests of equal means. Roy's statistic is the largest eigenvalue, and its p-value a lower bound."""

    wilks: FTest
    pillai: FTest
    hotelling_lawley: FTest
    roy: FTest

    @classmethod
    def of(cls, sample: Sample) -> Self:
        run, eigenvalues = sample.arithmetic.run, sample.discriminants(sample.shares)[0]
        wider = max(sample.p, sample.G - 1)
        known = {"lam_k": eigenvalues, "lam": eigenvalues[0], "wider": wider, "s": len(eigenvalues)}
        known |= {"n": sample.n, "p": sample.p, "G": sample.G}

        def test(statistic: Any, f: Any, df1: Any, df2_formula: Any) -> FTest:
            df2 = run(df2_formula, **known)
            return FTest.of(sample, statistic, run(f, df1=df1, df2=df2, **known), df1, df2)

        df1 = run(formulas.manova_df1, **known)
        return cls(
            wilks_test(sample, run(formulas.wilks_decay, **known), sample.p),
            test(run(formulas.pillai, **known), formulas.pillai_f, df1, formulas.pillai_df2),
            test(
                run(formulas.hotelling_lawley, **known), formulas.hotelling_lawley_f, df1, formulas.hotelling_lawley_df2
            ),
            test(eigenvalues[0], formulas.roy_f, wider, formulas.roy_df2),
        )

    def _tables(self) -> list[Table]:
        rows = [list(vars(test).values()) for test in vars(self).values()]
        return [
            Table("Tests of equal means", ["Wilks", "Pillai", "Hotelling–Lawley", "Roy"], list(vars(self.wilks)), rows)
        ]


@dataclass(frozen=True, repr=False)
class Bartlett(Result):
    """Entry k tests whether discriminants k to s separate the groups."""

    wilks: np.ndarray
    statistic: np.ndarray
    df: np.ndarray
    p_value: np.ndarray

    @classmethod
    def of(cls, sample: Sample) -> Self:
        run, eigenvalues = sample.arithmetic.run, sample.discriminants(sample.shares)[0]
        sizes, taken = {"n": sample.n, "p": sample.p, "G": sample.G}, np.arange(len(eigenvalues))
        wilks = np.array([run(formulas.eigenvalue_wilks, lam_k=eigenvalues[at:]) for at in taken])
        statistic = np.array([run(formulas.bartlett_statistic, lam_k=eigenvalues[at:], **sizes) for at in taken])
        df = run(formulas.bartlett_df, q=taken, **sizes).astype(int)
        return cls(wilks, statistic, df, sample.arithmetic.chi2_tail(statistic, sample.arithmetic.array(df)))

    def _tables(self) -> list[Table]:
        return [self._by_field("Bartlett's tests", [f"from LD{at + 1}" for at in range(len(self.df))])]


@dataclass(frozen=True, repr=False)
class Univariate(Result):
    """An analysis of variance of each variable. Its figures are NaN for a variable that is constant within groups."""

    variables: list[str]
    wilks: np.ndarray
    F: np.ndarray
    df1: int
    df2: int
    p_value: np.ndarray

    @classmethod
    def of(cls, sample: Sample) -> Self:
        sample.require_spare_rows()
        arithmetic, scatter = sample.arithmetic, sample.pooled.scatter
        varies = np.flatnonzero(scatter.spreads > sample.noise)
        wilks, f, p_value = np.full((3, sample.p), arithmetic.nan)
        df1, df2 = sample.G - 1, sample.n - sample.G
        for start in range(0, len(varies), _VARIABLES_AT_ONCE):
            some = varies[start : start + _VARIABLES_AT_ONCE]
            units = scatter.spreads[some]
            known = {"W": scatter.only(some).in_units(units).matrix, "B": sample.between(some, units)}
            known["b"] = np.eye(len(some), dtype=int)
            wilks[some] = arithmetic.run(formulas.direction_wilks, **known)
            f[some] = arithmetic.run(canonical.f_ratio, n=sample.n, G=sample.G, **known)
        p_value[varies] = arithmetic.f_tail(f[varies], df1, df2)
        return cls(sample.variables, wilks, f, df1, df2, p_value)

    def _tables(self) -> list[Table]:
        return [self._by_field("Tests of equal means, by variable", self.variables, skip="variables")]


@dataclass(frozen=True, repr=False)
class BoxM(Result):
    """Box's test of equal covariances: `statistic` is its chi-squared. F is NaN where M is too large for it."""

    M: Any
    statistic: Any
    df: int
    p_value: Any
    F: Any
    df1: int
    df2: Any
    F_p_value: Any

    @classmethod
    def of(cls, sample: Sample) -> Self:
        run = sample.arithmetic.run
        try:
            covariances = sample.covariances
        except DataError as error:
            raise DataError(f"Box's M does not exist: {error}") from None
        units, known = sample.covariance.spreads, {"n": sample.n, "p": sample.p, "G": sample.G, "n_g": sample.counts}
        own = run(bayes.log_determinant, S_g=Factors([factor.in_units(units) for factor in covariances]))
        pooled = run(leave_one_out.full_log_determinant, S=sample.covariance.in_units(units))
        m = run(formulas.box_m, log_determinant=own, full_log_determinant=pooled, n_g=sample.counts)
        known["box_m"] = m = m if m > 0 else 0 * abs(m)
        statistic, df = run(formulas.box_statistic, **known), run(formulas.box_df, **known)
        formula = formulas.box_f if run(formulas.box_second, **known) > 0 else formulas.box_bounded_f
        test = FTest.of(sample, m, run(formula, **known), df, run(formulas.box_df2, **known))
        return cls(
            m, statistic, int(df), sample.arithmetic.chi2_tail(statistic, df), test.F, test.df1, test.df2, test.p_value
        )

    def _tables(self) -> list[Table]:
        return [self._by_field("Box's test of equal covariances", [""])]


def box_m(X: Any, y: Any, **options: Unpack[Options]) -> BoxM:
    """Box's test of whether the groups share one covariance."""
    return BoxM.of(read_sample(X, y, **options))


def univariate(X: Any, y: Any, **options: Unpack[Options]) -> Univariate:
    """Wilks' lambda and F for each variable alone."""
    return Univariate.of(read_sample(X, y, **options))


def manova(X: Any, y: Any, **options: Unpack[Options]) -> Manova:
    """The tests of equal means by Wilks, Pillai, Hotelling and Lawley, and Roy."""
    return Manova.of(read_sample(X, y, **options))


def bartlett(X: Any, y: Any, **options: Unpack[Options]) -> Bartlett:
    """Bartlett's tests of how many discriminants are needed."""
    return Bartlett.of(read_sample(X, y, **options))


def hotelling(X: Any, y: Any, **options: Unpack[Options]) -> FTest:
    """Hotelling's T² for two groups, with its exact F."""
    return hotelling_test(read_sample(X, y, **options))
