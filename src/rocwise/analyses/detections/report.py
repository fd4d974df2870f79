"""The figures and sentences of detections."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from rocwise.analyses.curves.figures import own_figures
from rocwise.analyses.detections.spec import DetectionOptions, rate_key
from rocwise.i18n import N_, _
from rocwise.study.chapter import Chapter, FigureKind, MeasureWords, SubjectWords, Topic
from rocwise.study.wording import Report

_FOUND = N_("Detection rate against false positives. A dashed line is the most that is found.")


def _figures(report: Report) -> dict[str, FigureKind]:
    if report.options.of(DetectionOptions).total_positives is None or not report.scored:
        return {}
    found = own_figures(report, ("roc", "colored-roc", "log-roc", "pr", "colored-pr"))
    for kind, rank in (("roc", 0), ("colored-roc", None), ("log-roc", None)):
        found[kind] = replace(
            found[kind], section="areas", caption=_FOUND, rank=rank, paper=rank == 0
        )
    caption = N_("Precision against recall over all objects.")
    return found | {"pr": replace(found["pr"], caption=caption, rank=10, paper=True)}


def _subjects(report: Report) -> dict[str, SubjectWords]:
    n = report.options.of(DetectionOptions).total_positives or 0
    meaning = N_(
        "Average precision is the precision averaged over all objects; "
        "one that was never detected counts as 0."
    )
    return {
        "detections": SubjectWords(caption=_("Detection of {n:,} objects", n=n), meaning=meaning)
    }


def _measures(report: Report) -> dict[str, MeasureWords]:
    options = report.options.of(DetectionOptions)

    def named(allowed: float, name: str) -> str:
        errors = _("1 false positive") if allowed == 1 else _("{n:g} false positives", n=allowed)
        if options.images:
            return _("{name} at {errors} per image", name=name, errors=errors)
        return _("{name} at {errors}", name=name, errors=errors)

    return {rate_key(n): MeasureWords(partial(named, n)) for n in options.false_positives}


def _design(report: Report) -> Iterator[str]:
    if (n := report.options.of(DetectionOptions).total_positives) is not None:
        yield _(
            "The detections of {names} were ranked by score and judged against all {n:,} "
            "objects, so that an object never detected counts as missed at every threshold.",
            names=report.score_names(),
            n=n,
        )


CHAPTER = Chapter(
    figures=_figures, subjects=_subjects, measures=_measures, methods={Topic.DESIGN: _design}
)
