"""Running methods over scenarios, and judging them."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.coverage.scenarios import SCENARIOS

LEAST_COVERAGE = 0.92
MEAN_COVERAGE = (0.935, 0.975)
MOST_SIZE = 0.065


@dataclass(frozen=True, eq=False)
class Method:
    """An interval, whose ``trial(sample)`` says if it covered, or a ``test``: if it rejected.

    A trial may give a share instead, such as the mean over several rates. A scenario is anything
    with a ``name``, a flag ``judged`` and a method ``draw(rng)``.
    """

    name: str
    trial: Callable
    test: bool = False
    scenarios: Sequence = SCENARIOS


def covers(estimate, true):
    """Tell whether an interval holds the true value. An undefined interval does not."""
    return estimate.low is not None and estimate.low - 1e-12 <= true <= estimate.high + 1e-12


def rejects(result):
    return result.p_value is not None and result.p_value <= 0.05


def run(methods, runs, judged_only=False):
    """Give ``{method: {scenario: share of runs}}``. Methods see the same seeded samples."""
    shares = {method: {} for method in methods}
    for scenario in dict.fromkeys(s for method in methods for s in method.scenarios):
        if judged_only and not scenario.judged:
            continue
        hits = {method: 0.0 for method in methods if scenario in method.scenarios}
        for index in range(runs):
            rng = np.random.default_rng([zlib.crc32(scenario.name.encode()), index])
            sample = scenario.draw(rng)
            for method in hits:
                hits[method] += method.trial(sample)
        for method, total in hits.items():
            shares[method][scenario] = total / runs
    return shares


def judged_mean(cells):
    return float(np.mean([share for scenario, share in cells.items() if scenario.judged]))


def meets_standard(method, cells):
    judged = [share for scenario, share in cells.items() if scenario.judged]
    if method.test:
        return max(judged) <= MOST_SIZE
    low, high = MEAN_COVERAGE
    return min(judged) >= LEAST_COVERAGE and low <= judged_mean(cells) <= high


def table(shares):
    """Write Markdown tables in percent: one of coverage and one of size."""
    tables = []
    for test, title in ((False, "Coverage of 95% intervals"), (True, "Size of 5% tests")):
        if rows := {method: cells for method, cells in shares.items() if method.test == test}:
            tables.append(_table(title, rows))
    return "\n\n".join(tables)


def _table(title, rows):
    scenarios = dict.fromkeys(scenario for cells in rows.values() for scenario in cells)
    judged = [scenario for scenario in scenarios if scenario.judged]
    small = [scenario for scenario in scenarios if not scenario.judged]
    lines = [[title, *(s.name for s in judged), "Mean", "Meets", *(s.name for s in small)]]
    lines.append(["---"] + ["--:"] * (len(lines[0]) - 1))
    for method, cells in rows.items():
        shown = {s: f"{cells[s] * 100:.1f}" if s in cells else "" for s in scenarios}
        mean = f"{judged_mean(cells) * 100:.1f}"
        verdict = "yes" if meets_standard(method, cells) else "**no**"
        lines.append([method.name, *map(shown.get, judged), mean, verdict, *map(shown.get, small)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def check_quickly(method, runs):
    """Assert what a few runs can show: the mean is within 3 standard errors of the standard."""
    cells = run([method], runs, judged_only=True)[method]
    mean, slack = judged_mean(cells), 3 * (0.05 * 0.95 / (runs * len(cells))) ** 0.5
    low, high = (0, MOST_SIZE) if method.test else MEAN_COVERAGE
    assert low - slack <= mean <= high + slack, f"{method.name}: {mean:.3f}"
