"""The tests and standardised differences of a baseline table. Each takes the groups in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import gammaln

from rocwise.i18n import N_, Message
from rocwise.results.arrays import Floats, Ints
from rocwise.results.comparison import Test
from rocwise.results.method import Method

NORMALITY_LEVEL = 0.05
MOST_FOR_SHAPIRO = 5000
MOST_SKEWNESS = 0.5
LEAST_EXPECTED = 5
MOST_TABLES = 1_000_000  # that Fisher's test lists; beyond it, tables are drawn at random
RANDOM_TABLES = 100_000


@dataclass(frozen=True, slots=True, kw_only=True, repr=False)
class BaselineTest(Test):
    """A `Test` of whether a characteristic differs between the groups.

    Attributes
    ----------
    symbol : str
        The statistic's letter: t, F, U, H or χ². Fisher's test has none.
    z : float or None
        The Mann-Whitney U of the first group, standardised.
    denominator_df : float or None
        The second degrees of freedom of F.
    """

    symbol: str = ""
    z: float | None = None
    denominator_df: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """Give the result as plain values, at full precision.

        Returns
        -------
        dict
            The attributes, by name.
        """
        own = {name: getattr(self, name) for name in ("symbol", "z", "denominator_df")}
        return Test.to_dict(self) | own


def normality_p_value(values: Floats) -> float | None:
    """Give the p-value of Shapiro and Wilk (1965), Biometrika 52, 591-611, where it has one."""
    if not 3 <= len(values) <= MOST_FOR_SHAPIRO or not np.ptp(values):
        return None
    return float(stats.shapiro((values - values.min()) / np.ptp(values)).pvalue)


def seems_normal(values: Floats) -> bool:
    """Tell whether a mean and SD describe a group. In a very large one, any test would reject."""
    if len(values) > MOST_FOR_SHAPIRO:
        return bool(np.ptp(values) and abs(stats.skew(values - values.min())) < MOST_SKEWNESS)
    return (normality_p_value(values) or 0) >= NORMALITY_LEVEL


def compare_means(groups: Sequence[Floats], equal_variances: bool) -> BaselineTest | None:
    """Give a t test, or for more groups an analysis of variance.

    Unequal variances follow Welch (1947), Biometrika 34, 28-35, and (1951), 38, 330-336. With two
    groups, F is the square of t.
    """
    k, n = len(groups), np.array([len(group) for group in groups])
    if n.min() < 2:
        return None
    means = np.array([group.mean() for group in groups])
    variances = np.array([group.var(ddof=1) if np.ptp(group) else 0 for group in groups])
    if equal_variances:
        variances = np.full(k, np.average(variances, weights=n - 1))
    if not variances.all():
        return None
    weights = n / variances
    f = weights @ (means - np.average(means, weights=weights)) ** 2 / (k - 1)
    if equal_variances:
        df = float(n.sum() - k)
        name = _named(N_("Student's t test") if k == 2 else N_("one-way ANOVA"))
    else:
        imbalance = ((1 - weights / weights.sum()) ** 2 / (n - 1)).sum() / (k * k - 1)
        f, df = f / (1 + 2 * (k - 2) * imbalance), float(1 / (3 * imbalance))
        name = _named(N_("Welch's t test") if k == 2 else N_("Welch's ANOVA"))
    found: dict[str, Any] = {"symbol": "F", "statistic": float(f), "df": k - 1}
    found["denominator_df"] = df
    if k == 2:
        found = {"symbol": "t", "statistic": float(np.sign(means[0] - means[1]) * f**0.5), "df": df}
    return BaselineTest(test=name, p_value=float(stats.f.sf(f, k - 1, df)), **found)


def compare_ranks(groups: Sequence[Floats]) -> BaselineTest | None:
    """Give the Mann-Whitney or Kruskal-Wallis test, corrected for ties but not for continuity."""
    if not np.ptp(np.concatenate(groups)):
        return None
    h, p_value = map(float, stats.kruskal(*groups))
    if len(groups) > 2:
        name = _named(N_("Kruskal-Wallis test"), N_("the Kruskal-Wallis test"))
        return BaselineTest(test=name, symbol="H", statistic=h, df=len(groups) - 1, p_value=p_value)
    u, p_value = map(float, stats.mannwhitneyu(*groups, use_continuity=False, method="asymptotic"))
    z = float(np.sign(u - len(groups[0]) * len(groups[1]) / 2) * max(h, 0) ** 0.5)
    name = _named(N_("Mann-Whitney U test"), N_("the Mann-Whitney U test"))
    return BaselineTest(test=name, symbol="U", statistic=u, z=z, p_value=p_value)


def compare_counts(counts: Ints, seed: int) -> BaselineTest:
    """Give Pearson's test of a table of groups by levels, or Fisher's if a cell expects under 5."""
    if stats.contingency.expected_freq(counts).min() < LEAST_EXPECTED:
        return fisher_test(counts, seed)
    return chi_square_test(counts)


def chi_square_test(counts: Ints) -> BaselineTest:
    statistic, p_value, df, _expected = stats.chi2_contingency(counts, correction=False)
    return BaselineTest(
        test=_named(N_("Pearson's χ² test")),
        symbol="χ²",
        statistic=float(statistic),
        df=int(df),
        p_value=float(p_value),
    )


def fisher_test(counts: Ints, seed: int = 0) -> BaselineTest:
    """Add up the tables with these margins that are no more likely than this one.

    See Freeman and Halton (1951), Biometrika 38, 141-149. SciPy is exact only for 2 x 2.
    """
    rows, columns = counts.sum(axis=1), counts.sum(axis=0)
    # A table's probability is a constant over the product of its cells' factorials.
    observed = gammaln(counts + 1).sum() - 1e-7
    if (factorials := _log_factorials_of_tables(rows, columns)) is not None:
        chances = np.exp(factorials.min() - factorials)
        p_value = chances[factorials >= observed].sum() / chances.sum()
        return BaselineTest(test=_named(N_("Fisher's exact test")), p_value=min(1, float(p_value)))
    tables, as_rare = stats.random_table(rows, columns, seed=seed), 0
    for _batch in range(20):
        drawn = tables.rvs(RANDOM_TABLES // 20)
        as_rare += int((gammaln(drawn + 1).sum(axis=(1, 2)) >= observed).sum())
    name = _named(N_("Fisher's exact test by Monte Carlo"))
    return BaselineTest(test=name, p_value=(as_rare + 1) / (RANDOM_TABLES + 1))


def _log_factorials_of_tables(rows: Ints, columns: Ints) -> Floats | None:
    """List every table with these margins, cell by cell, unless they are too many."""
    left, total = np.sort(min(rows, columns, key=len))[None], np.zeros(1)
    for size in np.sort(columns if len(rows) <= len(columns) else rows)[:-1]:
        to_place = np.full(len(left), size)
        for cell in range(left.shape[1]):
            least = np.maximum(0, to_place - left[:, cell + 1 :].sum(axis=1))
            ways = np.minimum(to_place, left[:, cell]) - least + 1
            if ways.sum() > MOST_TABLES:
                return None
            each = np.arange(len(ways)).repeat(ways)
            placed = least[each] + np.arange(len(each)) - (ways.cumsum() - ways)[each]
            left, to_place = left[each], to_place[each] - placed
            left[:, cell] -= placed
            total = total[each] + gammaln(placed + 1)
    return total + gammaln(left + 1).sum(axis=1)


def smd_of_numbers(groups: Sequence[Floats]) -> float | None:
    """Divide the difference of means by the root of the mean of the two variances.

    See Austin (2009), Statistics in Medicine 28, 3083-3107.
    """
    if min(map(len, groups)) < 2:
        return None
    moments = [(group.mean(), group.var(ddof=1) if np.ptp(group) else 0) for group in groups]
    return _over_pairs(
        [
            (mean - other) / np.sqrt((variance + its) / 2) if variance + its else None
            for (mean, variance), (other, its) in combinations(moments, 2)
        ]
    )


def smd_of_counts(counts: Ints) -> float | None:
    """Give the Mahalanobis distance between the proportions: see Yang and Dalton (2012)."""

    def distance(first: Floats, second: Floats) -> float | None:
        if not first @ second:  # no level is shared, so the distance is infinite
            return None
        covariance = sum(np.diag(p) - np.outer(p, p) for p in (first, second)) / 2
        inverse = np.linalg.pinv(covariance, 1e-12, hermitian=True)
        return float(np.sqrt(abs((first - second) @ inverse @ (first - second))))

    proportions = counts / counts.sum(axis=1, keepdims=True)
    return _over_pairs([distance(*pair) for pair in combinations(proportions, 2)])


def _over_pairs(differences: Sequence[Any]) -> float | None:
    """Give the one pair's difference, or the mean size of those of several pairs."""
    if any(each is None for each in differences):
        return None
    return float(differences[0] if len(differences) == 1 else np.abs(differences).mean())


def _named(name: str, prose: str | None = None) -> Message:
    return Method(name, prose=prose)
