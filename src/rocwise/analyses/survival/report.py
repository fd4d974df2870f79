"""The methods of a censored outcome: competing events, and where the weights came from."""

from collections.abc import Iterator

from rocwise.analyses.participants.report import label
from rocwise.analyses.survival.references import AALEN_1978, BLANCHE_2013_REVIEW, WOLBERS
from rocwise.document.bibliography import Bibliography
from rocwise.document.prose import series
from rocwise.i18n import _
from rocwise.study.wording import Report
from rocwise.validation.outcome import one_or_several


def follow_up_methods(report: Report, sources: Bibliography) -> Iterator[str]:
    """Give the sentences that follow the one on time-dependent ROC curves."""
    yield from _weights(report, sources)
    options = report.options
    if options.competing:
        yield _(
            "The outcome “{value}” was treated as a competing event, and risks were estimated as "
            "cumulative incidences {cited}.",
            value=label(one_or_several(list(options.competing))),
            cited=sources.cite(AALEN_1978),
        )
    if options.competing and options.controls == "all":
        yield _("Subjects with a competing event by the horizon counted as controls.")
        yield _(
            "Harrell's C counted subjects with a competing event as never having the event "
            "{cited}.",
            cited=sources.cite(WOLBERS),
        )
    elif options.competing:
        yield _(
            "Controls were the subjects free of any event at the horizon, so the curves and the "
            "rates at cut-offs leave out those with a competing event."
        )
    results = report.findings.leading
    if survival := [
        r for r in results if r.lower and (r.calibration or r.net_benefit or options.nri)
    ]:
        yield _(
            "For {names}, the predicted risk was 1 minus the predicted probability of survival.",
            names=series(map(report.spoken, survival)),
        )


def _weights(report: Report, sources: Bibliography) -> Iterator[str]:
    curves = [result.subject for result in report.findings.results if result.subject is not None]
    markers = dict.fromkeys(name for curve in curves for name in curve.censoring_by)
    if not markers:
        yield _("The weights came from the Kaplan-Meier estimate of the censoring distribution.")
        return
    yield _(
        "The weights came from a Cox model of censoring {cited} on restricted cubic splines in "
        "the normal scores of {names}, with extreme weights truncated.",
        cited=sources.cite(BLANCHE_2013_REVIEW),
        names=series(markers),
    )
    if report.options.censoring == "auto":
        yield _(
            "This model replaced Kaplan-Meier weights wherever a score test showed that censoring "
            "depended on a marker and allowing for it moved the AUC or the risk by over a third "
            "of a standard error; the table of follow-up names the weights of each analysis."
        )
