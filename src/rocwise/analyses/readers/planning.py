"""The size of a reader study, from the variances of a pilot.

Hillis, Obuchowski and Berbaum (2011), Academic Radiology 18, 129-142. Their formulas are written
here for the readers' differences, whose variances are twice those of their model.
"""

import math
from bisect import bisect_left
from functools import cache
from numbers import Real
from typing import NamedTuple, Self

import numpy as np

from rocwise.analyses.readers.accuracy import NAMES, Request
from rocwise.analyses.readers.compute import Fixed, Panel
from rocwise.analyses.readers.intervals import FEW_CASES
from rocwise.analyses.readers.plan import ReaderPlan
from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.inference.intervals import critical, p_value
from rocwise.results.comparison import significance_level
from rocwise.validation.options import check_proportion, check_whole

MOST_CASES = 100_000
FEWEST_READERS, MOST_READERS = 4, 100  # with three, the test is not the one that is planned for
_PRACTICAL_CASES = (500, 2_000)  # unasked, readers are added to keep the cases within these
_OFFERED = (4, 5, 6, 8, 10, 12, 15, 20)


class Variances(NamedTuple):
    """The variance of a reader's difference: from the reader, and from one case.

    ``shared`` is the part of ``error`` that two readers have in common. With under
    ``fewest_cases``, the test would not be the one that is planned for.
    """

    reader: float
    error: float
    shared: float
    fixed: Fixed
    fewest_cases: int

    @classmethod
    def of(cls, differences: Panel, n_cases: int, fixed: Fixed, fewest_cases: int) -> Self:
        """Estimate them. A negative estimate is taken as zero, unless readers are fixed."""
        shared = differences.covariance if fixed == "readers" else max(differences.covariance, 0)
        reader = max(differences.mean_square - differences.error + shared, 0)
        reader = 0 if fixed == "readers" else reader
        return cls(reader, differences.error * n_cases, shared * n_cases, fixed, fewest_cases)

    def power(self, effect: float, n_readers: int, n_cases: int, alpha: float, sides: int) -> float:
        """Give the chance that the test rejects, by the noncentral t distribution."""
        from scipy.special import nctdtr

        mean_square = self.reader + (self.error - self.shared) / n_cases
        variance = mean_square / n_readers + self.shared / n_cases
        shift = effect / math.sqrt(variance)
        if self.fixed == "readers" or mean_square <= 0:
            limit = critical(1 - 2 * alpha / sides)
            return sum(p_value(limit - each, "greater") for each in (shift, -shift)[:sides])
        df = (variance * n_readers / mean_square) ** 2 * (n_readers - 1)
        limit = critical(1 - 2 * alpha / sides, df)
        # Far out in a tail the library gives NaN for what is 0.
        below = np.nan_to_num(nctdtr(df, shift, [limit, -limit]))
        return float(1 - below[0] + below[1] * (sides - 1))

    def cases_needed(
        self, effect: float, n_readers: int, power: float, alpha: float, sides: int
    ) -> int | None:
        """Give the fewest cases that reach the power, if any number does.

        More cases also mean fewer degrees of freedom, so with few readers the power can fall again.
        The search therefore climbs from below.
        """

        def is_enough(n_cases: int) -> bool:
            return self.power(effect, n_readers, n_cases, alpha, sides) >= power

        low = high = self.fewest_cases
        while not is_enough(high):
            if high > MOST_CASES:
                return None
            low, high = high, high * 3 // 2
        return low + bisect_left(range(low, high), True, key=is_enough)


def plan(
    differences: Panel,
    share_positive: float,
    request: Request,
    difference: float,
    margin: float | None,
    power: float,
    n_readers: int | None,
    n_cases: int | None,
) -> ReaderPlan:
    """Plan from a pilot's differences, reader by reader. See `ReaderStudy.power`."""
    effect = _effect(difference, margin)
    check_proportion("power", power)
    fewest = math.ceil(FEW_CASES / min(share_positive, 1 - share_positive))
    for name, n, least in (
        ("n_readers", n_readers, FEWEST_READERS),
        ("n_cases", n_cases, fewest),
    ):
        if n is not None:
            check_whole(name, n, least, MOST_READERS if name == "n_readers" else MOST_CASES)
    if request.fixed == "cases":
        raise UnsupportedError(
            "With the cases fixed, their number cannot be planned.", about="cases"
        )
    pilot_readers, pilot_cases = differences.influences.shape
    variances = Variances.of(differences, pilot_cases, request.fixed, fewest)
    if variances.reader + variances.error < 1e-20:
        raise UndefinedError(
            "The pilot's differences do not vary, so there is nothing to plan with."
        )
    alpha = significance_level(request.level, "two-sided" if margin is None else "greater")
    test = alpha, 2 if margin is None else 1
    n_readers, n_cases = _size(variances, effect, test, power, n_readers, n_cases, differences)
    others = sorted({*_OFFERED, n_readers, min(n_readers * 3 // 2, MOST_READERS)})
    return ReaderPlan(
        n_readers=n_readers,
        n_cases=n_cases,
        n_positive=round(n_cases * share_positive),
        difference=difference,
        margin=margin,
        power=variances.power(effect, n_readers, n_cases, *test),
        wanted_power=power,
        alpha=alpha,
        measure=NAMES[request.metric],
        fixed=request.fixed,
        pilot_readers=pilot_readers,
        pilot_cases=pilot_cases,
        alternatives={n: variances.cases_needed(effect, n, power, *test) for n in others},
    )


def _effect(difference: float, margin: float | None) -> float:
    """Give the distance of the true difference from the null."""
    if margin is not None:
        check_proportion("margin", margin)
    if isinstance(difference, Real) and abs(difference) < 1:
        effect = abs(difference) if margin is None else difference + margin
        if effect > 0:
            return effect
    raise InputError(
        "The difference to plan for must be a proportion such as 0.05, not {value!r}. It may be 0 "
        "only with a margin, and must lie above minus that margin.",
        value=difference,
        about="difference",
    )


def _size(
    variances: Variances,
    effect: float,
    test: tuple[float, int],
    power: float,
    n_readers: int | None,
    n_cases: int | None,
    pilot: Panel,
) -> tuple[int, int]:
    """Fill in the numbers of readers and cases. With neither, start from the pilot's readers."""
    if n_readers is not None and n_cases is not None:
        return n_readers, n_cases
    if n_cases is not None:
        for n in range(FEWEST_READERS, MOST_READERS + 1):
            if variances.power(effect, n, n_cases, *test) >= power:
                return n, n_cases
        raise UndefinedError(
            "With {cases:,} cases, not even {readers} readers give this power. Plan for more "
            "cases or a larger difference.",
            cases=n_cases,
            readers=MOST_READERS,
            about="n_cases",
        )
    first = n_readers or max(len(pilot), FEWEST_READERS)
    counts = range(first, max(first, MOST_READERS) + 1)
    needed = cache(lambda n: variances.cases_needed(effect, n, power, *test))
    for most in () if n_readers else _PRACTICAL_CASES:
        for n in counts:
            if (cases := needed(n)) and cases <= max(most, pilot.influences.shape[1]):
                return n, cases
    for n in counts:
        if (cases := needed(n)) is None:
            continue
        if n_readers in (None, n):
            return n, cases
        raise UndefinedError(
            "With {readers} readers no number of cases gives this power, since readers differ too "
            "much. It takes at least {least}.",
            readers=n_readers,
            least=n,
            about="n_readers",
        )
    raise UndefinedError(
        "No study of up to {readers} readers and {cases:,} cases has this power for so small a "
        "difference.",
        readers=MOST_READERS,
        cases=MOST_CASES,
        about="difference",
    )
