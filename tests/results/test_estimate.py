"""An Estimate stands in for its value."""

import numpy as np

from rocwise import Estimate


def test_arithmetic_gives_plain_numbers_and_needs_no_interval():
    def interval():
        raise AssertionError

    a, b = Estimate("AUC", 0.75, interval), Estimate("AUC", 0.5, interval)
    found = [1 - a, a - b, a + b, sum([a, b]), 100 * a, a * b, a / b, 1 / b, -a]
    assert found == [0.25, 0.25, 1.25, 1.25, 75, 0.375, 1.5, 2, -0.75]
    assert {type(value) for value in found} == {float}
    assert (np.mean([a, b]), np.std([a, b])) == (0.625, 0.125)
    assert (np.array([1, 2]) - a).tolist() == [0.25, 1.25]
