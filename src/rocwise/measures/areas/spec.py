"""The areas of every Curve in a study, and the test of its AUC against chance."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

from rocwise.i18n import N_
from rocwise.results.caution import Caution
from rocwise.results.lazy import Lazy
from rocwise.results.rates import own_name
from rocwise.study.cohort import Cohort
from rocwise.study.findings import Findings, Part, Result
from rocwise.study.job import Job
from rocwise.study.options import Options
from rocwise.study.settings import AREAS, Form, option, rate_range, rule, sides
from rocwise.study.spec import AnalysisSpec

if TYPE_CHECKING:
    from rocwise.results.comparison import Test
    from rocwise.results.estimate import Estimate

FEW_EVENTS = 30
RARE = 0.05

# The AUC with the symmetric interval that pROC prints, and its test against 0.5.
AUC_DELONG: "Part[Estimate]" = Part("auc_delong")
CHANCE: "Part[Test]" = Part("chance")
# The method of a Curve behind each name that the option ``measure`` takes.
METHODS = {"gini": "gini", "ks": "ks", "eer": "equal_error_rate"}


def measure_key(name: str, given: Any) -> Any:
    """Read a measure, which may also be named as the method of a Curve is."""
    if isinstance(written := rule(name, given), str):
        measure, sign, value = written.partition("=")
        given = own_name(measure) + sign + value
    return {method: key for key, method in METHODS.items()}.get(given, given)


class AreaOptions(Options):
    partial_auc: str | None = option(
        AREAS,
        "RATE=A:B",
        N_("A partial AUC, such as fpr=0:0.1, specificity=0.9:1 or sensitivity=0.9:1."),
        rate_range,
        applies=("curve", "timed"),
        form=Form(N_("Partial AUC"), "text", example="specificity=0.9:1"),
    )
    partial_scale: str = option(
        AREAS,
        "SCALE",
        N_("The scale of the partial AUC."),
        default="mcclish",
        choices=("mcclish", "raw", "mean"),
        needs=("partial_auc",),
    )
    pr_area: tuple[str, ...] = option(
        AREAS,
        "METHOD",
        N_("The area under the precision-recall curve; step is average precision."),
        choices=("step", "integral", "davis-goadrich"),
        many=True,
        applies=("curve", "timed", "model"),
    )
    measure: tuple[str, ...] = option(
        AREAS,
        "NAME",
        N_("A further summary of the curve."),
        measure_key,
        choices=("gini", "ks", "eer", "equal_error_rate"),
        many=True,
        applies=("curve", "timed"),
    )

    @property
    def partial(self) -> dict[str, tuple[float, ...]]:
        """The range of the partial AUC, as the keyword ``fpr`` or ``sensitivity``."""
        if self.partial_auc is None:
            return {}
        rate, limits = sides(self.partial_auc)
        low, high = map(float, limits.split(":"))
        if rate == "specificity":
            return {"fpr": (round(1 - high, 15), round(1 - low, 15))}
        return {rate: (low, high)}


def pr_key(method: str, *, restated: bool = False) -> str:
    """Give the key of a precision-recall area, which may be restated at a prevalence."""
    key = "pr_auc" if method == "step" else f"pr_auc_{method.replace('-', '_')}"
    return f"{key}_at_prevalence" if restated else key


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Make DeLong's symmetric interval the default of the standard methods."""
    is_textbook = options.standard and "ci" not in options.given()
    return cohort, options.replace(ci="delong") if is_textbook else options


def _measure(job: Job, result: Result) -> None:
    if (curve := result.curve) is None:
        return
    options, how = job.options.of(AreaOptions), job.options.resampling
    result.measures = {"auc": curve.auc(ci=options.ci, **how)} | result.measures
    if options.partial_auc:
        limits: dict[str, Any] = options.partial | {"scale": options.partial_scale}
        limits |= {"ci": "bootstrap"} if options.standard else {}
        area = job.attempt("partial_auc", curve.partial_auc, **limits, **how)
        result.add_measure("partial_auc", area)
    for method in options.pr_area or (["step"] if job.group.at is None else []):
        for prevalence in dict.fromkeys([None, options.prevalence]):
            pr = job.attempt("pr_area", curve.pr_auc, method=method, prevalence=prevalence, **how)
            if pr is not None:
                result.add_measure(pr_key(method, restated=prevalence is not None), pr, pr.baseline)
    for key in options.measure:
        result.add_measure(key, job.attempt("measure", getattr(curve, METHODS[key]), **how))
    if not result.is_apparent:
        add_chance_test(result, options)


def add_chance_test(result: Result, options: Options) -> None:
    """Add the test of a Curve's AUC against 0.5, by the method of its interval."""
    assert result.curve is not None
    how = {name: getattr(options, name) for name in ("alternative", "ci", "replicates", "seed")}
    result.add(AUC_DELONG, Lazy(partial(result.curve.auc, ci="delong", level=options.level)))
    result.add(CHANCE, Lazy(partial(result.curve.auc_test, **how)))


def _cautions(result: Result, findings: Findings) -> Iterator[Caution]:
    if (curve := result.curve) is None:
        return
    positives, negatives = curve.n_positive, curve.n_negative
    if min(positives, negatives) < FEW_EVENTS:
        yield Caution(
            "few-events",
            "With {positives:,.0f} positive and {negatives:,.0f} negative subjects, the "
            "intervals are wide and a few subjects can move a cut-off.",
            positives=positives,
            negatives=negatives,
        )
    if (prevalence := result.baselines.get("pr_auc", 1)) < RARE:
        yield Caution(
            "rare-positives",
            "Only {percent:.2g}% are positive, so a high AUC can hide many false alarms. "
            "Look at the precision-recall curve and the positive predictive value.",
            percent=100 * prevalence,
        )


SPEC = AnalysisSpec(
    package=__package__, options=AreaOptions, prepare=_prepare, measure=_measure, cautions=_cautions
)
