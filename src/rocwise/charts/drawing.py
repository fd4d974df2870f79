"""Drawing results on matplotlib Axes, and saving them as files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from rocwise.charts.items import PlotItem, in_turn, text_of
from rocwise.charts.kinds import chart_of
from rocwise.errors import InputError
from rocwise.i18n import Listing
from rocwise.plot.formats import ending_of
from rocwise.results.chart import Chart
from rocwise.results.chart_style import Style
from rocwise.validation.options import check_flag

_STYLE = tuple(field.name for field in fields(Style))


def draw(results: Any, kind: str | None = None, ax: Any = None, **options: Any) -> Any:
    """Draw a result, a list of results, or a dictionary of them by name.

    Without ``ax`` it makes a pyplot figure. Curves drawn in turn on one Axes share a legend.

    Parameters
    ----------
    kind
        For curves: ``"roc"``, ``"pr"``, ``"colored-roc"``, ``"colored-pr"``, ``"log-roc"``,
        ``"det"``, ``"rates"``, ``"distribution"``, ``"confusion"``, ``"lift"``, ``"gain"``,
        ``"cost"``, ``"panels"``, ``"forest"``, ``"calibration"`` or ``"decision"``. Other results
        have kinds of their own, which a wrong one lists.
    cutoff
        Marks Youden's cut-off if true; or a criterion, a threshold, a Cutoff, or a list of them.
    band
        True, ``"simultaneous"``, or what `Curve.band` gave.
    hull, smooth
        Add the convex hull, or a ``"binormal"`` or ``"kernel"`` curve.
    partial
        Shades a range of false positive rates, such as ``(0, 0.1)``; or the options of
        `Curve.partial_auc`, such as ``{"sensitivity": (0.9, 1)}``.
    rates
        Those that the kind ``"rates"`` shows.
    level
        The confidence level.
    title, names, colors, colormap, size, font, font_size, legend, dpi
        The look, as in `rocwise.results.chart_style.Style`.
    label, color
        Matplotlib's words for ``names`` and ``colors``.

    Returns
    -------
    Axes
        Or an array of them, for a figure with panels.

    Examples
    --------
    >>> import rocwise as rw
    >>> from matplotlib.figure import Figure
    >>> curve = rw.roc([0, 0, 1, 0, 1, 1], [1, 2, 3, 4, 5, 6])
    >>> draw({"Marker": curve}, ax=Figure().add_subplot(), cutoff=True).get_ylabel()
    'Sensitivity'
    """
    from rocwise.plot.layout import draw_on

    return draw_on(ax, *_prepare(results, kind, **options))


def save_figure(
    results: Any,
    path: str | os.PathLike[str],
    kind: str | None = None,
    *,
    force: bool = False,
    **options: Any,
) -> None:
    """Save what `draw` draws as .png, .svg, .pdf or .tiff, or its coordinates as .csv.

    The file is written whole or not at all. One that is not our own unchanged output is replaced
    only with ``force``.
    """
    from rocwise.io.output.writing import check_writable, write_all
    from rocwise.plot.export import render

    check_flag("force", force)
    target = Path(path).expanduser()
    check_writable([target], (), force)
    chart, style = _prepare(results, kind, **options)
    write_all({target: render(chart, ending_of(path), style)}, force=force)


def _prepare(
    results: Any, kind: str | None, level: float = 0.95, **options: Any
) -> tuple[Chart, Style]:
    named = _named(results)
    for word, ours in (("label", "names"), ("color", "colors")):
        if word in options and ours not in options:
            given = options.pop(word)
            options[ours] = [given] if len(named) == 1 and not isinstance(given, list) else given
    extras = min((getattr(type(subject), "_plot_options", ()) for _, subject in named), key=len)
    known = (*extras, "level", *_STYLE)
    if unknown := [name for name in options if name not in known]:
        raise InputError(
            "This figure has no option {name!r}. Its options are {known}.",
            name=unknown[0],
            known=Listing(known, most=20),
        )
    style = Style(**{name: options.pop(name) for name in _STYLE if name in options})
    if isinstance(style.names, Sequence) and len(style.names) == len(named):
        named = [(name, subject) for name, (_, subject) in zip(style.names, named, strict=True)]
        style = replace(style, names=())
    items = [PlotItem(subject, text_of(name), level=level) for name, subject in named]
    if options:
        items = [item.subject._with_extras(item, **options) for item in items]
    return chart_of(in_turn(items), kind), style


def _named(results: Any) -> list[tuple[Any, Any]]:
    """Pair each result with its name. Those of the same name are numbered."""
    if isinstance(results, Mapping | list | tuple) and not results:
        raise InputError("There is nothing to draw.")
    if isinstance(results, Mapping):
        return list(results.items())
    subjects = results if isinstance(results, list | tuple) else [results]
    names = [getattr(subject, "name", "") or "" for subject in subjects]
    if names == ["score"]:  # what an array without a name is called
        names = [""]
    return [
        (f"{name} {i}" if names.count(name) > 1 else name, subject)
        for i, (name, subject) in enumerate(zip(names, subjects, strict=True), 1)
    ]
