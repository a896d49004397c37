"""OpenBLAS is held to one thread only for as long as we use it, and the user's own limits keep working."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import symdiscrim as sd
from symdiscrim.evaluate.threads import one_thread

X, y = np.random.default_rng(0).normal(size=(1000, 3)), np.arange(1000) % 2
HOLD = one_thread(X.size)


def counts():
    return {library["num_threads"] for library in threadpool_info() if library.get("threading_layer") == "pthreads"}


def set_for_good(count):
    """From a thread that ends, so that nobody owns the limit afterwards."""
    with ThreadPoolExecutor(1) as pool:
        pool.submit(threadpool_limits, count).result()


@pytest.fixture(autouse=True)
def three_threads():
    sd.lda(X, y)
    if not (before := counts()):
        pytest.skip("needs OpenBLAS with threads of its own")
    set_for_good(3)
    assert counts() == {3}
    yield
    set_for_good(max(before))


def test_the_setting_comes_back_even_after_an_error():
    with threadpool_limits(2):
        with HOLD:
            sd.qda(X, y).posterior(X)
            assert counts() == {1}
        with pytest.raises(sd.DataError):
            sd.lda(X * [1, 0, 1], y)
        assert counts() == {2}
    assert counts() == {3}


def test_the_last_to_leave_need_not_be_the_first_to_enter():
    with ThreadPoolExecutor(1) as first, ThreadPoolExecutor(1) as second:
        first.submit(HOLD.__enter__).result()
        second.submit(HOLD.__enter__).result()
        first.submit(HOLD.__exit__).result()
        assert counts() == {1}
        second.submit(HOLD.__exit__).result()
        assert counts() == {3}


def test_the_users_limits_work_after_fits_in_other_threads():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: sd.qda(X, y).posterior(X), range(40)))
        assert counts() == {3}
        with threadpool_limits(2):
            assert counts() == {2}
        sd.lda(X, y)
        pool.submit(threadpool_limits, 2).result()
        assert counts() == {2}


def test_a_limit_that_ends_during_a_fit_is_not_brought_back():
    with ThreadPoolExecutor(1) as pool:
        with threadpool_limits(2):
            pool.submit(HOLD.__enter__).result()
        pool.submit(HOLD.__exit__).result()
    assert counts() == {3}
