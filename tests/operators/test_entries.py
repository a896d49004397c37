"""Entries are tied to their vector or matrix."""

import pytest

import symdiscrim as sd

WEIGHTS = ["let q, r: vector(K)", "let A: matrix(K, K)", r"assume q_k \ge 0"]


@pytest.mark.parametrize(
    ("claim", "more", "status"),
    [
        (r"\mathbf{1}^T q \ge 0", [], "proved"),
        (r"\mathbf{1}^T q > 0", [], "refuted"),
        (r"q^T r \ge 0", [], "refuted"),
        (r"q^T r \ge 0", ["assume r_k > 0"], "proved"),
        (r"q^T r \le \mathbf{1}^T q", [r"assume r_k \le 1"], "proved"),
        (r"q_k \le \mathbf{1}^T q", [], "proved"),
        (r"q_k \le 1", [r"assume \mathbf{1}^T q = 1"], "proved"),
        (r"\operatorname{tr}(A) > 0", ["assume A_{kk} > 0"], "proved"),
        (r"q^T A q \ge 0", [r"assume A_{ij} \ge 0"], "proved"),
    ],
)
def test_a_product_is_a_sum_over_entries(claim, more, status):
    assert sd.check(claim, [*WEIGHTS, *more]).status == status
