"""An outline as one HTML file that needs no network, with a slider on its curves."""

import base64
import hashlib
from dataclasses import asdict, dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from jinja2 import Environment, Template
from markupsafe import Markup

from rocwise.analyses.curves.figures import drawn_name
from rocwise.document.outline import Detail, Outline, Picture, printable, with_symbols
from rocwise.document.typeset import fit
from rocwise.i18n import _, current_language
from rocwise.measures.cutoffs.slider import RATES, slider_points
from rocwise.plot.inline import InlineSvg, inline_svg
from rocwise.results.chart import Chart, Lines, panels_of
from rocwise.study.figures import Figure
from rocwise.study.findings import Findings
from rocwise.study.wording import Report

_TABLE_CELLS = 104  # digits that fit across a table
_PIXELS_PER_POINT = 1.85  # figures are drawn for print, and are shown larger


@dataclass(frozen=True, slots=True)
class _Drawing:
    id: str
    figure: Figure
    svg: InlineSvg


def as_page(outline: Outline, findings: Findings) -> str:
    report, style = Report(findings, Detail.DOCUMENT), findings.options.style
    blocks = (block for section in outline.sections for block in section.blocks)
    figures = [block.figure for block in blocks if isinstance(block, Picture)]
    drawings = [
        _Drawing(f"figure{n}", figure, inline_svg(figure.chart, style, prefix=f"figure{n}"))
        for n, figure in enumerate(figures, 1)
    ]
    script = _asset("report.js")
    return _template().render(
        lang={"zh": "zh-Hans"}.get(current_language(), "en"),
        title=printable(outline.title),
        sections=outline.sections,
        drawings={drawing.figure.name: _for_template(report, drawing) for drawing in drawings},
        rates=[(key, _(name)) for key, name in RATES.items()],
        points=_for_script(report, [drawing for drawing in drawings if drawing.figure.curves]),
        style=_asset("report.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _for_template(report: Report, drawing: _Drawing) -> dict[str, Any]:
    svg, figure = drawing.svg, drawing.figure
    names = dict(enumerate(_name(report, curve) for curve in figure.curves))
    return {
        "id": drawing.id,
        "markup": svg.markup,
        "width": round(svg.width * _PIXELS_PER_POINT),
        "slides": bool(figure.curves),
        "curves": [
            {"group": group, "name": name, "color": svg.colors[group]}
            for group, name in (names or _series_names(report, figure.chart)).items()
        ],
    }


def _series_names(report: Report, chart: Chart) -> dict[int, str]:
    """Name the curves of a figure, if it has several and each has one name in all its panels."""
    named = {
        (series.group, report.renamed(series.name))
        for panel in panels_of(chart)
        if isinstance(panel, Lines)
        for series in panel.series
        if series.group is not None and series.name and series.look == "line"
    }
    names = dict(sorted(named))
    return names if 1 < len(names) == len(named) else {}


def _for_script(report: Report, drawings: list[_Drawing]) -> dict[str, Any]:
    curves = list({id(c): c for drawing in drawings for c in drawing.figure.curves}.values())
    places = {id(curve): place for place, curve in enumerate(curves)}
    figures = [
        {
            "id": drawing.id,
            "frame": asdict(drawing.svg.frames[0]),
            "precision": drawing.figure.name.startswith("pr"),
            "curves": [places[id(curve)] for curve in drawing.figure.curves],
            "colors": drawing.svg.colors,
        }
        for drawing in drawings
    ]
    return {
        "curves": [
            {"name": _name(report, c), **slider_points(c, _cutoffs(report, c))} for c in curves
        ],
        "figures": figures,
        "labels": {"threshold": _("Cut-off")} | {key: _(name) for key, name in RATES.items()},
    }


def _result(report: Report, curve: Any) -> Any:
    results = (each for result in report.findings.results for each in (result, *result.classes))
    return next((result for result in results if result.subject is curve), None)


def _name(report: Report, curve: Any) -> str:
    result = _result(report, curve)
    name = report.renamed(curve.name) if result is None else drawn_name(result, report.name(result))
    return printable(str(name))


def _cutoffs(report: Report, curve: Any) -> list[Any]:
    result = _result(report, curve)
    return [] if result is None else [operating.cutoff for operating in result.cutoffs]


def _words(text: object) -> Markup:
    pieces = (Markup("<i>{}</i>").format(p) if symbol else p for p, symbol in with_symbols(text))
    return Markup().join(pieces)


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


@cache
def _template() -> Template:
    environment = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["words"] = _words
    environment.tests["wide"] = lambda table: fit(table, _TABLE_CELLS)[0].stacked
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.from_string(_asset("report.html"), globals={"_": _})
