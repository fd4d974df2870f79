"""The list of analyses, in the order in which they run and stand in a report."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any

from rocwise.study.options import Options
from rocwise.study.spec import AnalysisSpec

FOLDERS = (
    "analyses.summary",
    "analyses.curves",
    "analyses.participants",
    "analyses.table_one",
    "measures.distributions",
    "measures.areas",
    "measures.shapes",
    "measures.bands",
    "analyses.multiclass",
    "analyses.screening",
    "analyses.labels",
    "analyses.two_by_two",
    "analyses.survival",
    "analyses.detections",
    "measures.cutoffs",
    "analyses.comparison",
    "analyses.groups",
    "analyses.slices",
    "analyses.drift",
    "analyses.fairness",
    "analyses.kaplan_meier",
    "analyses.imputation",
    "analyses.selection",
    "analyses.models",
    "measures.calibration",
    "measures.decision",
    "analyses.cox",
    "analyses.nomogram",
    "analyses.validation",
    "analyses.reclassification",
    "analyses.adjusted",
    "analyses.readers",
    "analyses.agreement",
    "analyses.meta",
    "analyses.power",
    "analyses.gate",  # last, since it reads what the others found
)
ANALYSES: tuple[AnalysisSpec, ...] = tuple(
    import_module(f"rocwise.{folder}.spec").SPEC for folder in FOLDERS
)
FIGURE_KINDS = tuple(dict.fromkeys(kind for spec in ANALYSES for kind in spec.figures))

if TYPE_CHECKING:
    _Inherited = Options
else:
    _own = [spec.options for spec in reversed(ANALYSES) if spec.options is not Options]
    _Inherited = type("_Inherited", tuple(_own), {})


class AnalyzeOptions(_Inherited):
    """The shared options together with those of every analysis."""

    analyses = ANALYSES
    figure: Any = replace(Options.settings()["figure"], choices=FIGURE_KINDS)
