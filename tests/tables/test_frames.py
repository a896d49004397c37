from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from symdiscrim import datasets
from symdiscrim.tables import TableError, from_frame, take_sample


@pytest.fixture(params=["pandas", "polars"])
def library(request):
    return pytest.importorskip(request.param)


def test_a_frame_gives_the_sample_of_its_file(library):
    found = take_sample(from_frame(library.read_csv(datasets.path("finance"))), "y")
    X, y = datasets.load("finance")
    assert found.variables == list(X)
    assert all(np.allclose(found.columns[name], X[name], rtol=1e-15) for name in X)
    assert found.labels.tolist() == y.tolist()


@pytest.mark.parametrize(
    ("x", "y", "column"), [([4.0, None, 2.0], ["a", "b", "b"], "x"), ([4, 1, 2], ["a", None, "b"], "y")]
)
def test_a_gap_in_a_frame_is_named(library, x, y, column):
    with pytest.raises(TableError, match=f"row 2, column '{column}': the value is missing"):
        take_sample(from_frame(library.DataFrame({"x": x, "y": y})), "y")


def test_declared_categories_are_nominal():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"x": pandas.Categorical([1, 2, 3, 1]), "y": list("aabb")})
    assert take_sample(from_frame(frame), "y").is_nominal("x")


def test_decimals_keep_their_digits():
    columns = {"x": [Decimal("0.10000000000000000001"), Decimal(3)], "z": [0.1, 0.7], "y": [True, False]}
    assert take_sample(from_frame(columns), "y").exact() == {
        "x": [Fraction("0.10000000000000000001"), 3],
        "z": [Fraction(1, 10), Fraction(7, 10)],
    }


def test_columns_of_unequal_length():
    with pytest.raises(TableError, match="column 'y'"):
        from_frame({"x": [1, 2], "y": [1]})


@pytest.mark.parametrize(("name", "shape"), [("finance", (46, 4)), ("iris", (150, 4)), ("unbalanced", (97, 2))])
def test_the_data_sets_ship_with_credits(name, shape):
    data = datasets.load(name)
    assert (len(data.y), len(data.X)) == shape
    assert data.credit
