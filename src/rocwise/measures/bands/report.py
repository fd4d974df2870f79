"""The sentences of a confidence band, which is drawn with its curve and has no table."""

from collections.abc import Iterator

from rocwise.document.prose import series
from rocwise.i18n import _
from rocwise.measures.bands.spec import BAND, USUAL_BAND
from rocwise.study.chapter import Chapter, Topic
from rocwise.study.findings import Group, with_part
from rocwise.study.wording import Report


def _kind(report: Report, simultaneous: bool) -> str:
    if simultaneous:
        return _("simultaneous {level} confidence band", level=report.level)
    return _("pointwise {level} confidence band", level=report.level)


def _methods(report: Report) -> Iterator[str]:
    if bands := [band for _result, band in with_part(report.overall, BAND)]:
        yield _(
            "A {band} was calculated for each curve with {methods}.",
            band=_kind(report, bands[0].simultaneous),
            methods=report.all_named(band.description for band in bands),
        )
    elif any(USUAL_BAND in result.parts for result in report.overall):
        yield _("A curve drawn alone has a pointwise band of our own hybrid score intervals.")


def _told(report: Report, group: Group) -> Iterator[str]:
    if banded := with_part(report.findings.groups[group], BAND):
        text = _(
            "The ROC curve is shown with a {band} for {names}.",
            band=_kind(report, banded[0][1].simultaneous),
            names=series(report.spoken(result) for result, _band in banded),
        )
        yield report.citing(text, *report.paper_figures[:1])


CHAPTER = Chapter(methods={Topic.MEASURES: _methods}, about_set={Topic.MEASURES: _told})
