"""The tables, figures and sentences of models and markers for several classes."""

from collections.abc import Callable, Iterator
from functools import partial

from rocwise.analyses.curves.figures import CAPTIONS, in_group, plot_items
from rocwise.analyses.curves.report import design_sentence
from rocwise.analyses.labels.report import BY_CLASS
from rocwise.analyses.multiclass.references import HAND_2001
from rocwise.analyses.multiclass.spec import SPEC, average_key
from rocwise.charts.items import side_by_side, titled
from rocwise.charts.kinds import chart_of
from rocwise.document.outline import Block, Column
from rocwise.document.prose import clauses
from rocwise.i18n import N_, Listing, _
from rocwise.measures.areas.report import measure_cells, measure_notes
from rocwise.results.chart import Chart
from rocwise.study.chapter import Chapter, FigureKind, MeasureWords, SubjectWords, Topic
from rocwise.study.figures import drawn
from rocwise.study.findings import Result
from rocwise.study.wording import Report, label, table

_MOST_IN_PAPER = 30  # rows of classes


def _section(report: Report) -> Iterator[Block]:
    results = report.overall
    rows = [
        (report.stub(result) | {Column(_("Class")): str(part.name)}, measure_cells(report, part))
        for result in results
        for part in result.classes
    ]
    ordered = all(result.kind == "marker" for result in results)
    caption = _("Each pair of classes") if ordered else _("Each class against the rest")
    parts = [part for result in results for part in result.classes]
    yield table(
        _("Classes"), caption, rows, measure_notes(report, parts), paper=len(rows) <= _MOST_IN_PAPER
    )


def _figures(report: Report) -> dict[str, FigureKind]:
    results = drawn(report.findings)
    if not results or results[0].kind not in SPEC.subjects:
        return {}

    def own(kind: str) -> Callable[[], Chart]:
        return lambda: chart_of(plot_items(report, results[0].group), kind)

    def by_model(kind: str, caption: str, rank: int | None = None) -> FigureKind:
        build = partial(_by_model, report, kind)
        return FigureKind(BY_CLASS.key, caption, build, rank, every_set=True, paper=rank == 0)

    pairs = N_("One-vs-one ROC curves for each pair of classes.")
    found = {
        "roc": by_model("roc", N_("ROC curves by class. The dashed diagonal is chance."), 0),
        "pairs": FigureKind(BY_CLASS.key, pairs, own("pairs")),
    }
    if results[0].kind == "model":
        found["pr"] = by_model("pr", CAPTIONS["pr"][1])
        found["confusion"] = FigureKind(
            BY_CLASS.key, CAPTIONS["confusion"][1], own("confusion"), 30
        )
    return found


def _by_model(report: Report, kind: str) -> Chart:
    """Give a panel to each model in each set of rows."""
    sets, n_models = report.findings.sets, len(drawn(report.findings))
    panels = [
        panel
        for group in sets
        for item in plot_items(report, group)
        for panel in titled(chart_of([item], kind), in_group(item.name, group))
    ]
    a_row_a_set = len(sets) > 1 and n_models in (2, 3)
    return side_by_side(panels, n_models if a_row_a_set else None)


def _subjects(report: Report) -> dict[str, SubjectWords]:
    def of_model(result: Result) -> str:
        columns = _("columns {columns}", columns=Listing(result.columns))
        return clauses([columns, *[_("lower means positive")] * result.lower])

    def of_marker(result: Result) -> str:
        order = report.findings.classes[:: -1 if result.lower else 1]
        return _("expected to rise in the order {classes}", classes=Listing(order))

    model = N_(
        "A macro AUC of {auc} means that {name} scores a class {side} for a random member than "
        "for a random non-member {share} of the time, averaged over the classes; 0.5 is chance."
    )
    marker = N_(
        "An AUC of {auc} means that {name} is {side} in a random subject of a later class than in "
        "one of an earlier class {share} of the time, averaged over the pairs; 0.5 is chance."
    )
    told = ("auc", "auc_micro", "gauc")
    return {
        "model": SubjectWords(heading=N_("Model"), meaning=model, told=told, reading=of_model),
        "marker": SubjectWords(meaning=marker, reading=of_marker),
    }


def _measures(report: Report) -> dict[str, MeasureWords]:
    is_lesser = {"micro": False, "ovo": False, "weighted": True, "ovo-weighted": True}
    return {
        average_key(average): MeasureWords(lesser=lesser, described=True)
        for average, lesser in is_lesser.items()
    }


def _design(report: Report) -> Iterator[str]:
    if report.findings.design is SPEC.design:
        yield from design_sentence(report, str(Listing(map(label, report.findings.classes))))


def _areas(report: Report) -> Iterator[str]:
    kinds = {result.kind for result in report.scored}
    if "model" in kinds:
        yield _(
            "The area under the curve (AUC) was computed for each class against the rest. "
            "Its macro average was the main measure; we also report the weighted and micro "
            "averages and the one-vs-one average of Hand and Till {cited}.",
            cited=report.cite(HAND_2001),
        )
    elif "marker" in kinds:
        yield _(
            "The area under the curve (AUC) was averaged over all pairs of classes {cited}.",
            cited=report.cite(HAND_2001),
        )


def _told(report: Report) -> Iterator[str]:
    if place := report.see(_("Classes")):
        yield _("The results by class are in {table}.", table=place)


CHAPTER = Chapter(
    sections={BY_CLASS: _section},
    figures=_figures,
    subjects=_subjects,
    measures=_measures,
    methods={Topic.DESIGN: _design, Topic.AREAS: _areas},
    about_study={Topic.GROUPS: _told},
)
