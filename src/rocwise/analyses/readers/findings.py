"""All that a reader study says of one measure, as plain data for the report and the JSON."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from rocwise.analyses.comparison.several import Comparisons
from rocwise.analyses.readers import tests
from rocwise.analyses.readers.accuracy import Request, own_estimate
from rocwise.analyses.readers.compute import components
from rocwise.analyses.readers.layout import Key
from rocwise.analyses.readers.panels import Panels
from rocwise.errors import UndefinedError
from rocwise.results.caution import Caution
from rocwise.results.comparison import Comparison
from rocwise.results.estimate import Estimate


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    """One measure: of each reader and any algorithm, of each modality, and the differences.

    ``algorithm`` compares that with the readers of each modality. ``with_fixed`` has the
    comparisons of the modalities again, with the readers and with the cases taken as fixed.
    """

    request: Request
    by_reader: dict[Key, Estimate]
    means: dict[Any, Estimate]
    comparisons: Comparisons
    algorithm: dict[Any, Comparison]
    with_fixed: dict[str, Comparisons]
    components: dict[str, float]
    noticed: tuple[Caution, ...]

    @property
    def cautions(self) -> tuple[Caution, ...]:
        parts: list[Any] = [*self.means.values(), self.comparisons, *self.algorithm.values()]
        return (*self.noticed, *(caution for part in parts for caution in part.cautions))

    def to_dict(self) -> dict[str, Any]:
        settings = ("metric", "threshold", "fixed", "covariance")
        return {name: getattr(self.request, name) for name in settings} | {
            "by_reader": [key._asdict() | each.to_dict() for key, each in self.by_reader.items()],
            "means": [{"modality": name} | each.to_dict() for name, each in self.means.items()],
            "omnibus": self.comparisons.to_dict()["omnibus"],
            "comparisons": [each.to_dict() for each in self.comparisons.pairs],
            "algorithm_comparisons": [each.to_dict() for each in self.algorithm.values()],
            "with_fixed": {name: each.to_dict()["pairs"] for name, each in self.with_fixed.items()},
            "variance_components": self.components,
        }


def accuracy_in(
    panels: Panels, request: Request, asked: tests.Hypothesis = ("two-sided", None)
) -> Accuracy:
    """Analyse one measure. What is undefined for the algorithm is left out, with a caution."""
    noticed, by_reader, algorithm, with_fixed = [], {}, {}, {}
    for key, each in panels.ratings.items():
        with suppress(UndefinedError):
            by_reader[key] = own_estimate(each.curve, panels.request_for(key, request))
    for modality in panels.by_modality if panels.algorithm is not None else ():
        try:
            algorithm[modality] = tests.against_algorithm(panels, modality, request, asked)
        except UndefinedError as error:
            noticed.append(Caution("undefined", "Not computed: {reason}", reason=error.message))
    means = {m: tests.mean_of(panels, m, own, request) for m, own in panels.by_modality.items()}
    if request.fixed == "nothing" and request.metric == "auc" and len(means) > 1:
        with_fixed = {
            "readers": tests.among_modalities(panels, replace(request, readers="fixed"), asked),
            "cases": tests.among_modalities(panels, replace(request, cases="fixed"), asked),
        }
    return Accuracy(
        request=request,
        by_reader=by_reader,
        means=means,
        comparisons=tests.among_modalities(panels, request, asked),
        algorithm=algorithm,
        with_fixed=with_fixed,
        components=components_of(panels, request),
        noticed=tuple(noticed),
    )


def components_of(panels: Panels, request: Request) -> dict[str, float]:
    """Give the variance components, or none if the modalities have different readers."""
    if not (shared := panels.shared_readers(list(panels.by_modality))):
        return {}
    first, *others = (panels.of_readers(each, shared, request) for each in panels.by_modality)
    if others:
        return components([first, *others])._asdict()
    reader = first.mean_square - first.error + first.covariance
    return {"reader": reader, "error": first.error, "cov2": first.covariance}


def design_of(panels: Panels) -> dict[str, Any]:
    return {
        "readers": list(panels.readers),
        "modalities": list(panels.by_modality),
        "algorithm": panels.algorithm,
        "n": panels.n_cases,
        "n_positive": panels.n_positive,
        "n_negative": panels.n_cases - panels.n_positive,
        "is_complete": panels.is_complete,
    }
