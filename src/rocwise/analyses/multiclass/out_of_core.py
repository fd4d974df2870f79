"""A Multiclass on a table that stays outside memory: one source for each class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from rocwise.analyses.multiclass.areas import ClassAreas
from rocwise.curve import Curve
from rocwise.inference.pairing import on_common_rows
from rocwise.io.large import large_source, needs_memory
from rocwise.io.several import several
from rocwise.results.caution import Caution
from rocwise.validation import multiclass as validation
from rocwise.validation.class_names import place_of, places_among
from rocwise.validation.sample import no_rows

if TYPE_CHECKING:
    from rocwise.io.out_of_core.dataset import Dataset

M = TypeVar("M", bound=ClassAreas)


def large_curves(
    dataset: "Dataset",
    truth: Any,
    scores: Any,
    classes: Any,
    absent: validation.Absent,
    **options: Any,
) -> tuple[validation.ClassReading, dict[Any, Curve]]:
    """Rank each class against the rest; the options are those of `large_source`."""
    offered = several(scores, dataset, "scores")
    if not isinstance(truth, str) or several(truth, dataset, "truth"):
        raise needs_memory("truth")
    if not offered or not all(isinstance(name, str) for name in offered.values()):
        raise needs_memory("scores")
    counts = dataset.counts(truth := dataset.find(truth, "truth"), classes or ())
    if not counts:
        raise no_rows()
    counts.pop(None, None)
    keys = validation.assign_columns(list(offered), list(counts), classes)
    labels = list(keys)
    validation.refuse_strays(truth, counts, labels)
    sizes = np.bincount(places_among(counts, labels), list(counts.values()), len(labels))
    present = [
        labels[i] for i in validation.with_both_sides(labels, sizes, sizes.sum() - sizes, absent)
    ]
    names = {label: dataset.find(offered[key], "scores") for label, key in keys.items()}
    curves = {}
    for label in present:
        name = names[label]
        sides = {"positive": label, "negative": [other for other in present if other != label]}
        also = [other for other in names.values() if other != name]
        source = large_source(dataset, truth=truth, score=name, also=also, **sides, **options)
        curves[label] = Curve(source, source.reading)
    reading = curves[present[0]].reading
    cautions = reading.cautions + validation.unused_columns(list(offered), list(keys.values()))
    model = validation.model_name(list(names.values()))
    found = validation.ClassReading(model, "classes", names, reading.dropped, cautions, {}, absent)
    return found, curves


def paired_outside_memory(models: Sequence[M]) -> tuple[list[M], tuple[Caution, ...]]:
    """Bring models of the same classes onto their common rows, class by class."""
    rankings = [dict(model.rankings) for model in models]
    for label in models[0].classes:
        own = [model.classes[place_of(label, model.classes, "paired")] for model in models]
        common, cautions = on_common_rows([r[key] for r, key in zip(rankings, own, strict=True)])
        for curves, key, curve in zip(rankings, own, common, strict=True):
            curves[key] = curve
    return [replace(m, rankings=r) for m, r in zip(models, rankings, strict=True)], cautions
