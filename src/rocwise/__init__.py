"""ROC, precision-recall and cut-off analysis, with an interval for every number."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from rocwise.api.compare import compare as compare
    from rocwise.api.curve import Curve as Curve
    from rocwise.api.curve import roc as roc
    from rocwise.api.curve import roc_from_counts as roc_from_counts

# Each name is imported when first used, so that a small job loads only what it needs.
_HOMES = {
    "api.curve": ("roc", "roc_from_counts", "Curve"),
    "api.compare": ("compare", "compare_all"),
    "api.dominance": ("dominance",),
    "api.classifiers": ("classifiers", "Classifiers"),
    "api.groups": ("groups", "Groups"),
    "api.folds": ("folds", "Folds"),
    "api.detections": ("detections", "Detections"),
    "api.combination": ("combine", "Combination"),
    "api.reclassification": ("reclassification",),
    "api.multiclass": ("multiclass", "Multiclass"),
    "api.confusion": ("confusion", "Confusion"),
    "api.survival": ("time_roc",),
    "api.accumulator": ("Accumulator",),
    "api.power": ("power",),
    "api.shapes": ("Shape",),
    "report.analysis": ("analyze", "Analysis"),
    "api.cutoff": ("Cutoff",),
    "api.plotting": ("draw", "save_figure"),
    "results.estimate": ("Estimate",),
    "results.comparison": ("Comparison",),
    "results.caution": ("Caution",),
    "errors": ("RocwiseError", "InputError", "UndefinedError", "UnsupportedError"),
    "i18n": ("language",),
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            value = globals()[name] = getattr(import_module(f"rocwise.{home}"), name)
            return value
    raise AttributeError(f"module 'rocwise' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
