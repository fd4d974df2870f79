"""Running methods over scenarios, and judging them."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.coverage.scenarios import HARD, HELD_OUT, SCENARIOS

LEAST_COVERAGE = 0.92
MEAN_COVERAGE = (0.935, 0.975)
MOST_SIZE = 0.065
WIDTH_RUNS = 100  # a mean width needs few runs, and the standard method may be a bootstrap


@dataclass(frozen=True, eq=False)
class Method:
    """An interval, whose ``trial(sample)`` says if it covered, or a ``test``: if it rejected.

    A trial may give a share instead, such as the mean over several rates. A scenario is anything
    with a ``name``, a flag ``judged`` and a method ``draw(rng)``. A trial gives ``None`` where
    the result is withheld on purpose. ``widths(sample)`` gives the interval's width and that of
    the standard method, which ``standard`` names. A method that is no ``default`` is shown for
    comparison, and may miss.
    """

    name: str
    trial: Callable
    test: bool = False
    scenarios: Sequence = SCENARIOS
    widths: Callable | None = None
    standard: str = ""
    default: bool = True


class Cell(float):
    """A share of the runs that gave a result, with the share ``withheld`` and the mean widths."""

    withheld = 0.0
    widths = None


def width(estimate):
    return np.nan if estimate.low is None else estimate.high - estimate.low


def covers(estimate, true):
    """Tell whether an interval holds the true value. An undefined interval does not."""
    return estimate.low is not None and estimate.low - 1e-12 <= true <= estimate.high + 1e-12


def rejects(result):
    return result.p_value is not None and result.p_value <= 0.05


def run(methods, runs, judged_only=False, width_runs=WIDTH_RUNS, most_runs=0):
    """Give ``{method: {scenario: share of runs}}``. Methods see the same seeded samples.

    The runs of a cell that has not clearly met its limit are doubled, up to ``most_runs``.
    """
    shares = {method: {} for method in methods}
    for scenario in dict.fromkeys(s for method in methods for s in method.scenarios):
        if judged_only and not scenario.judged:
            continue
        hits = {method: [] for method in methods if scenario in method.scenarios}
        widths = {method: [] for method in hits}
        active, start, stop = list(hits), 0, runs
        while active and start < stop:
            for index in range(start, stop):
                rng = np.random.default_rng([zlib.crc32(scenario.name.encode()), index])
                sample = scenario.draw(rng)
                for method in active:
                    hits[method].append(method.trial(sample))
                    if method.widths and index < width_runs:
                        widths[method].append(method.widths(sample))
            active = [method for method in active if in_doubt(method, hits[method])]
            start, stop = stop, min(2 * stop, most_runs)
        for method in hits:
            shares[method][scenario] = _cell(hits[method], widths[method])
    return shares


def in_doubt(method, hits):
    """Tell whether a cell is not yet a standard error on the right side of its limit."""
    given = [hit for hit in hits if hit is not None]
    if not given:
        return False
    limit = MOST_SIZE if method.test else LEAST_COVERAGE
    lead = limit - np.mean(given) if method.test else np.mean(given) - limit
    return lead < np.sqrt(limit * (1 - limit) / len(given))


def _cell(hits, widths):
    given = [hit for hit in hits if hit is not None]
    cell = Cell(np.mean(given) if given else np.nan)
    cell.withheld = 1 - len(given) / len(hits)
    if both := [pair for pair in widths if np.isfinite(pair).all()]:
        cell.widths = np.mean(both, axis=0)
    return cell


def _judged(cells):
    return [cell for scenario, cell in cells.items() if scenario.judged and cell.withheld < 1]


def judged_mean(cells):
    return float(np.mean(_judged(cells)))


def _kind(scenario):
    shared = "hard" if scenario in HARD else "held-out" if scenario in HELD_OUT else "ordinary"
    return getattr(scenario, "kind", shared)


def _of_kind(cells, kind):
    return {scenario: cell for scenario, cell in cells.items() if _kind(scenario) == kind}


def meets_standard(method, cells):
    judged = _judged(cells)
    if method.test:
        return max(judged) <= MOST_SIZE
    low, high = MEAN_COVERAGE
    ordinary = _of_kind(cells, "ordinary")
    return min(judged) >= LEAST_COVERAGE and (not ordinary or low <= judged_mean(ordinary) <= high)


def table(shares):
    """Write Markdown tables of coverage, size and width, for each kind of scenario."""
    sections = []
    for kind in ("ordinary", "hard", "held-out"):
        parts = {method: _of_kind(cells, kind) for method, cells in shares.items()}
        if parts := {method: cells for method, cells in parts.items() if cells}:
            sections.append(f"## {kind.capitalize()} scenarios\n\n{_tables(parts)}")
    return "\n\n".join(sections)


def _tables(shares):
    tables = []
    for test, title in ((False, "Coverage of 95% intervals"), (True, "Size of 5% tests")):
        if rows := {method: cells for method, cells in shares.items() if method.test == test}:
            tables.append(_table(title, rows))
    if rows := {method: cells for method, cells in shares.items() if method.widths}:
        tables.append(_width_table(rows))
    return "\n\n".join(tables)


def _percent(cell):
    if cell.withheld == 1:
        return "withheld"
    return f"{cell * 100:.1f}" + (f" ({cell.withheld:.0%} withheld)" if cell.withheld else "")


def _width_table(rows):
    scenarios = dict.fromkeys(scenario for cells in rows.values() for scenario in cells)
    lines = [["Mean width / the standard method's", "Standard", *(s.name for s in scenarios)]]
    for method, cells in rows.items():
        pairs = (cells[s].widths if s in cells else None for s in scenarios)
        shown = ("" if pair is None else "{:.3f} / {:.3f}".format(*pair) for pair in pairs)
        lines.append([method.name, method.standard, *shown])
    return _markdown(lines)


def _markdown(lines):
    lines = [lines[0], ["---"] + ["--:"] * (len(lines[0]) - 1), *lines[1:]]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _table(title, rows):
    scenarios = dict.fromkeys(scenario for cells in rows.values() for scenario in cells)
    judged = [scenario for scenario in scenarios if scenario.judged]
    small = [scenario for scenario in scenarios if not scenario.judged]
    lines = [[title, *(s.name for s in judged), "Mean", "Meets", *(s.name for s in small)]]
    for method, cells in rows.items():
        shown = {s: _percent(cells[s]) if s in cells else "" for s in scenarios}
        mean = f"{judged_mean(cells) * 100:.1f}"
        verdict = "yes" if meets_standard(method, cells) else "**no**"
        lines.append([method.name, *map(shown.get, judged), mean, verdict, *map(shown.get, small)])
    return _markdown(lines)
