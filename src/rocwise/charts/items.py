"""A result that is about to be drawn, with what is to be shown beside it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rocwise.errors import UndefinedError, UnsupportedError
from rocwise.i18n import Message
from rocwise.points.listing import point_columns
from rocwise.points.rates import rate
from rocwise.results.arrays import Array
from rocwise.results.chart import Chart, Grid, Lines, Panel, Series, Text, panels_of
from rocwise.results.estimate import Estimate

MOST_CURVES = 12  # as many as there are colours and line styles
_MOST_PANELS = 36
_MOST_WHOLE = 50_000  # up to this many subjects, a chart holds every point of the curve
_THINNED = 4_000


@dataclass(frozen=True, slots=True, eq=False)
class PlotItem:
    """A Curve or another result, under a name and in the colour of ``group``.

    ``measures`` and ``parts`` are the estimates and the items of its classes that are already
    known; what is not there is computed. ``partial`` holds the options of a partial AUC.
    """

    subject: Any
    name: Text = ""
    group: int = 0
    level: float = 0.95
    measures: Mapping[str, Estimate] = field(default_factory=dict)
    parts: tuple["PlotItem", ...] = ()
    cutoffs: tuple[Any, ...] = ()
    band: Any = None
    shapes: tuple[Any, ...] = ()
    partial: Mapping[str, Any] = field(default_factory=dict)
    rates: Sequence[str] = ()
    _points: dict[str, Array] = field(default_factory=dict)

    @property
    def most(self) -> int | None:
        """The number of points to which the curve is thinned, if it is."""
        return None if self.subject.n <= _MOST_WHOLE else _THINNED

    @property
    def points(self) -> Mapping[str, Array]:
        if not self._points:
            self._points.update(point_columns(self.subject, self.most))
        return self._points

    def rate(self, name: str) -> Array:
        found = self.points
        return rate(name, found["tp"], found["fp"], found["tn"], found["fn"])

    def measure(self, key: str, method: str | None = None, **options: Any) -> Estimate:
        """Give a known estimate, or else get it from the subject's method, by default ``key``."""
        if key in self.measures:
            return self.measures[key]
        return getattr(self.subject, method or key)(level=self.level, **options)

    def of(self, subjects: Mapping[Any, Any]) -> list["PlotItem"]:
        """Give items of named parts of the subject, each in its own colour."""
        return in_turn(
            [PlotItem(part, text_of(name), 0, self.level) for name, part in subjects.items()]
        )


Builder = Callable[[Sequence[PlotItem]], Chart]


def text_of(name: Any) -> Text:
    return name if isinstance(name, Text) else str(name)


def renamed(estimate: Estimate, name: str) -> Estimate:
    """Give an estimate a shorter name, where the chart says the rest."""
    return Estimate(name, estimate.value, estimate.interval, estimate.level)


def in_turn(items: Sequence[PlotItem]) -> list[PlotItem]:
    """Give each item the next colour."""
    return [replace(item, group=group) for group, item in enumerate(items)]


def side_by_side(panels: Sequence[Panel], columns: int | None = None) -> Chart:
    if not panels:
        raise UndefinedError("There is nothing to draw.")
    _check_panels(len(panels))
    return panels[0] if len(panels) == 1 else Grid(tuple(panels), columns)


def _check_panels(n: int) -> None:
    if n > _MOST_PANELS:
        raise UnsupportedError(
            "A figure holds at most {most} panels, not {n:,}. Draw fewer models or classes.",
            most=_MOST_PANELS,
            n=n,
        )


def apart(build: Callable[[PlotItem], Chart], columns: int | None = None) -> Builder:
    """Make a builder that gives each item its own panels, under its name if there are several."""

    def build_each(items: Sequence[PlotItem]) -> Chart:
        if len(items) == 1:
            return build(items[0])
        _check_panels(len(items))  # before any is computed
        return side_by_side(
            [p for item in items for p in titled(build(replace(item, name="")), item.name)],
            columns,
        )

    return build_each


def titled(chart: Chart, name: Text) -> list[Panel]:
    """Put a name in the title of each panel, before what is there."""
    return [replace(panel, title=within(name, panel.title)) for panel in panels_of(chart)]


def within(whole: Text, part: Text) -> Text:
    return Message("{whole}: {part}", whole=whole, part=part) if whole and part else whole or part


def one(build: Callable[[Sequence[PlotItem]], Lines]) -> Callable[[PlotItem], Lines]:
    """Adapt a chart of several items to a single one."""
    return lambda item: build([item])


def colored(build: Callable[[PlotItem], Lines]) -> Builder:
    """Colour by threshold. Scores have their own units, so each has its own panel and bar."""
    return apart(lambda item: replace(build(item), colored=True))


def of_method(method: str, build: Builder) -> Builder:
    """Draw what a method of each subject gives."""
    return lambda items: build(
        [replace(item, subject=getattr(item.subject, method)(level=item.level)) for item in items]
    )


def faint(series: Sequence[Series], name: Text, group: int = 0) -> list[Series]:
    """Draw curves faintly in one colour. The legend names them all at once."""
    return [
        replace(each, look="faint", group=group, estimate=None, shared_name=name) for each in series
    ]
