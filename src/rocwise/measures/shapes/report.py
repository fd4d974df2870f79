"""The names of the areas of a hull and of a smoothed curve."""

from rocwise.i18n import _
from rocwise.measures.shapes.spec import ShapeOptions
from rocwise.study.chapter import Chapter, MeasureWords
from rocwise.study.wording import Report


def _measures(report: Report) -> dict[str, MeasureWords]:
    is_binormal = report.options.of(ShapeOptions).smooth == "binormal"
    smoothed = _("binormal AUC") if is_binormal else _("kernel-smoothed AUC")
    return {
        "hull_auc": MeasureWords(lambda name: _("area under the convex hull")),
        "smooth_auc": MeasureWords(lambda name: smoothed),
    }


CHAPTER = Chapter(measures=_measures)
