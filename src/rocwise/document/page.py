"""An outline as one HTML file that needs no network, with a slider on its curves."""

import base64
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, Template
from markupsafe import Markup

from rocwise.document.outline import (
    SLIDER_RATES,
    SUPPLEMENT,
    Calculator,
    Figure,
    Outline,
    printable,
    with_symbols,
)
from rocwise.document.prose import percent
from rocwise.document.typeset import fit
from rocwise.i18n import _, current_language
from rocwise.plot.export import Drawing
from rocwise.plot.inline import InlineSvg, inline_svg
from rocwise.results.chart import Chart, Lines, panels_of
from rocwise.results.chart_style import Style

_TABLE_CELLS = 104  # digits that fit across a table
_PRINTED_CELLS = 92  # and across a sheet of paper, in the widest of the fonts
_PIXELS_PER_POINT = 1.85  # figures are drawn for print, and are shown larger


@dataclass(frozen=True, slots=True)
class _Drawing:
    id: str
    figure: Figure
    svg: InlineSvg


def as_page(
    outline: Outline, style: Style, drawn: Callable[[Figure], Drawing] | None = None
) -> str:
    """Give the page. ``drawn`` gives the drawing of a figure that other formats share."""
    drawn = drawn or (lambda figure: Drawing(figure.chart, style))
    drawings = [
        _Drawing(f"figure{n}", figure, inline_svg(drawn(figure), prefix=f"figure{n}"))
        for n, figure in enumerate(outline.figures, 1)
    ]
    script = "".join(map(_asset, ("report.js", "saving.js", "calculator.js")))
    return _template().render(
        lang={"zh": "zh-Hans"}.get(current_language(), "en"),
        title=printable(outline.title),
        outline=outline,
        supplement=_(SUPPLEMENT),
        drawings={drawing.figure.name: _for_template(style, drawing) for drawing in drawings},
        points=_for_script([drawing for drawing in drawings if drawing.figure.sliders]),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _for_template(style: Style, drawing: _Drawing) -> dict[str, Any]:
    svg, figure = drawing.svg, drawing.figure
    names = dict(enumerate(printable(slider.name) for slider in figure.sliders))
    return {
        "id": drawing.id,
        "markup": svg.markup,
        "width": round(svg.width * _PIXELS_PER_POINT),
        "slides": bool(figure.sliders),
        "rates": _rates(figure.sliders[0].prevalence if figure.sliders else None),
        "curves": [
            {"group": group, "name": name, "color": svg.colors[group]}
            for group, name in (names or _series_names(style, figure.chart)).items()
        ],
    }


def _rates(prevalence: float | None) -> list[tuple[str, str]]:
    """Name the rates that stand under a slider, with the predictive values at a prevalence."""
    names = {key: _(name) for key, name in SLIDER_RATES.items()}
    for key in () if prevalence is None else ("ppv", "npv"):
        restated = _("{name} at {share} prevalence", name=names[key], share=percent(prevalence))
        names[f"{key}_restated"] = restated
    return list(names.items())


def _series_names(style: Style, chart: Chart) -> dict[int, str]:
    """Name the curves of a figure, if it has several and each has one name in all its panels."""
    renamed = style.names if isinstance(style.names, Mapping) else {}
    named = {
        (series.group, renamed.get(str(series.name), str(series.name)))
        for panel in panels_of(chart)
        if isinstance(panel, Lines)
        for series in panel.series
        if series.group is not None and series.name and series.look == "line"
    }
    names = dict(sorted(named))
    return names if 1 < len(names) == len(named) else {}


def _for_script(drawings: list[_Drawing]) -> dict[str, Any]:
    sliders = {each.key: each for drawing in drawings for each in drawing.figure.sliders}
    places = {key: place for place, key in enumerate(sliders)}
    figures = [
        {
            "id": drawing.id,
            "frame": asdict(drawing.svg.frames[0]),
            "precision": drawing.figure.sliders[0].precision,
            "curves": [places[slider.key] for slider in drawing.figure.sliders],
            "colors": drawing.svg.colors,
        }
        for drawing in drawings
    ]
    return {
        "curves": [
            {"name": printable(each.name), "prevalence": each.prevalence, **each.points()}
            for each in sliders.values()
        ],
        "figures": figures,
        "labels": {"threshold": _("Cut-off")}
        | {key: _(name) for key, name in SLIDER_RATES.items()},
    }


def _formula(block: Calculator) -> str:
    """Give the script a calculator's numbers, and none of its words."""
    fields = [
        {"choices": [amount for _label, amount in field.choices]}
        | {name: getattr(field, name) for name in ("limits", "log", "line", "cubes")}
        for field in block.fields
    ]
    names = ("link", "intercept", "slope")
    readouts = [{name: getattr(each, name) for name in names} for each in block.readouts]
    return json.dumps({"fields": fields, "readouts": readouts})


def _words(text: object) -> Markup:
    pieces = (Markup("<i>{}</i>").format(p) if symbol else p for p, symbol in with_symbols(text))
    return Markup().join(pieces)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["words"] = _words
    environment.filters["printed"] = lambda table: fit(table, _PRINTED_CELLS)
    environment.filters["formula"] = _formula
    environment.tests["wide"] = lambda table: fit(table, _TABLE_CELLS)[0].stacked
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("report.html"), globals={"_": _})
