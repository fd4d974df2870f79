import numpy as np
import pytest

from rocwise.ranking import crosstab
from tests import oracles

pytestmark = pytest.mark.parametrize("compiled", [False, True])


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    monkeypatch.setattr(crosstab, "PIECE", 100)


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [(-128, 127, np.int8), (5, 9, np.int64), (2**64 - 400, 2**64 - 1, np.uint64)],
)
def test_dense_codes_are_those_of_unique(low, high, dtype, compiled):
    values = np.random.default_rng(0).integers(low, high, 500, dtype, endpoint=True)
    with oracles.kernels(compiled):
        codes, found = crosstab.dense_codes(values)
    distinct, places = np.unique(values, return_inverse=True)
    assert (found, codes.tolist()) == (tuple(distinct.tolist()), places.tolist())


def test_whole_masses_add_up_exactly(compiled):
    first, second = np.random.default_rng(1).integers(3, size=(2, 500), dtype=np.int8)
    mass = np.full(500, 2**53 + 1)
    with oracles.kernels(compiled):
        table = crosstab.crosstab(first, second, 3, mass)
    cells = [[int(((first == i) & (second == j)).sum()) for j in range(3)] for i in range(3)]
    assert table.tolist() == [[n * (2**53 + 1) for n in row] for row in cells]
