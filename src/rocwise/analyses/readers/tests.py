"""The comparisons of a reader study: between modalities, and of an algorithm with the readers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, get_args

from rocwise.analyses.comparison.compare import wrong_side
from rocwise.analyses.comparison.several import Comparisons
from rocwise.analyses.readers import intervals
from rocwise.analyses.readers.accuracy import Request, own_estimate
from rocwise.analyses.readers.compute import Panel
from rocwise.analyses.readers.layout import Key
from rocwise.analyses.readers.panels import Panels
from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.inference.difference import holm, holm_levels
from rocwise.results.caution import Caution
from rocwise.results.comparison import Alternative, Comparison
from rocwise.results.estimate import Estimate
from rocwise.validation.options import check_choice, check_proportion

Hypothesis = tuple[Alternative, float | None]


def hypothesis(alternative: Alternative, margin: float | None) -> Hypothesis:
    """Check the alternative and the margin. With a margin the test is one-sided."""
    check_choice("alternative", alternative, get_args(Alternative))
    if margin is None:
        return alternative, None
    check_proportion("margin", margin)
    if alternative == "less":
        raise wrong_side(alternative)
    return "greater", margin


def mean_of(panels: Panels, modality: Any, readers: Sequence[Any], request: Request) -> Estimate:
    """Give the mean of some readers. If all are perfect, it has the interval of one of them."""
    panel = panels.of_readers(modality, readers, request)
    curve = panels.ratings[Key(modality, readers[0])].curve
    own = own_estimate(curve, request) if panel.mean in (0, 1) else None
    return intervals.mean_estimate(panel, request, own)


def algorithm_estimate(panels: Panels, modality: Any, request: Request) -> Estimate:
    key = panels.algorithm_in(modality)
    return own_estimate(panels.ratings[key].curve, panels.request_for(key, request))


def between_modalities(
    panels: Panels, pair: Sequence[Any], request: Request, asked: Hypothesis
) -> Comparison:
    """Compare within the readers of both modalities, or else between two groups of readers."""
    if pair[0] == pair[1]:
        raise InputError("Give two different modalities to compare.", about="modality")
    shared = panels.shared_readers(pair)
    readers = [shared or panels.by_modality[each] for each in pair]
    first, second = (panels.of_readers(*each, request) for each in zip(pair, readers, strict=True))
    one, other = (mean_of(panels, *each, request) for each in zip(pair, readers, strict=True))
    parts = [first - second] if shared else [first, -second]
    found = intervals.contrast(parts, (one, other), request, panels.cases_of(pair), *asked)
    cautions = found.cautions
    if left := [r for each in pair for r in panels.by_modality[each] if shared and r not in shared]:
        why = Caution(
            "readers-left-out",
            "The comparison of {first!r} with {second!r} leaves out the readers who rated only one "
            "of them ({readers}), so it is not the difference of the two means of all readers.",
            first=pair[0],
            second=pair[1],
            readers=Listing(left),
        )
        cautions += (why,)
    names = str(pair[0]), str(pair[1])
    return replace(found, names=names, paired=bool(shared), cautions=cautions)


def among_modalities(panels: Panels, request: Request, asked: Hypothesis) -> Comparisons:
    """Compare every pair, with Holm's adjustment and an overall test if there are several."""
    modalities = list(panels.by_modality)
    pairs = list(combinations(modalities, 2))
    found = [between_modalities(panels, pair, request, asked) for pair in pairs]
    if len(pairs) < 2:
        return Comparisons(None, tuple(found))
    adjusted = holm([each.p_value for each in found])
    for at, level in enumerate(holm_levels(found)):
        wider = between_modalities(panels, pairs[at], replace(request, level=level), asked)
        found[at] = replace(
            found[at], p_adjusted=adjusted[at], difference_adjusted=wider.difference
        )
    shared = panels.shared_readers(modalities)
    every = [panels.of_readers(each, shared, request) for each in modalities if shared]
    return Comparisons(intervals.omnibus(every, request) if shared else None, tuple(found))


def algorithm_less_readers(panels: Panels, modality: Any, request: Request) -> Panel:
    """Give the algorithm's accuracy less that of each reader."""
    readers = panels.of_readers(modality, panels.by_modality[modality], request)
    return panels.of([panels.algorithm_in(modality)] * len(readers), request) - readers


def against_algorithm(
    panels: Panels, modality: Any, request: Request, asked: Hypothesis
) -> Comparison:
    differences = algorithm_less_readers(panels, modality, request)
    estimates = (
        algorithm_estimate(panels, modality, request),
        mean_of(panels, modality, panels.by_modality[modality], request),
    )
    found = intervals.contrast(
        [differences], estimates, request, panels.cases_of([modality]), *asked
    )
    return replace(
        found, names=(str(panels.algorithm), "readers" if modality is None else str(modality))
    )
