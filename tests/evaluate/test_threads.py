"""BLAS is held to one thread only for as long as we use it."""

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import symdiscrim as sd
from symdiscrim.evaluate.threads import one_thread


def counts():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_the_setting_comes_back_even_after_an_error():
    X = np.random.default_rng(0).normal(size=(1000, 3))
    with threadpool_limits(2):
        before = counts()
        with one_thread(X.size):
            sd.qda(X, np.arange(1000) % 2).posterior(X)
            assert counts() <= {1}
        with pytest.raises(sd.DataError):
            sd.lda(X * [1, 0, 1], np.arange(1000) % 2)
        assert counts() == before
