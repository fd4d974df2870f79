"""`analyze`, and the `Analysis` that it returns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rocwise.analyses.comparison.result import Contrast
from rocwise.analyses.comparison.spec import COMPARISONS
from rocwise.analyses.gate.spec import GATE
from rocwise.document.outline import Detail, Figure, Outline
from rocwise.document.saving import DOCUMENTS, PICTURE_IN, STEM, check_outputs, format_of
from rocwise.document.terminal import as_text, terminal_width
from rocwise.errors import InputError
from rocwise.forks import needs_polars
from rocwise.i18n import N_, Listing, current_language, language
from rocwise.io.output.fingerprint import with_fingerprint
from rocwise.io.output.writing import PathLike, write_all
from rocwise.io.state import State, Stored
from rocwise.plot.formats import PICTURES
from rocwise.ranking.progress import in_turn_with_progress, progress
from rocwise.registry import AnalyzeOptions
from rocwise.results.caution import Caution
from rocwise.results.lazy import Lazy
from rocwise.study.compose import compose
from rocwise.study.findings import Findings, Result
from rocwise.study.settings import LOOK
from rocwise.validation.options import check_choice, check_flag

if TYPE_CHECKING:
    from rocwise.plot.export import Drawing
    from rocwise.plot.workers import Workers

_HASHED_AT_ONCE = 50_000_000  # bytes; a larger input is read again only if a report needs it


@needs_polars
def analyze(data: Any, **options: Any) -> "Analysis":
    """Analyse a table: areas, cut-offs, comparisons and cautions, ready to print or save.

    Parameters
    ----------
    data
        The path of a table (Excel, CSV, SPSS, Parquet and others), or a data frame of any kind.
    **options
        ``truth`` names the outcome column and ``scores`` the markers. Every flag of
        ``rocwise analyze`` is a keyword of the same name; ``rocwise analyze --help``
        lists them.

    Returns
    -------
    Analysis

    Examples
    --------
    >>> table = {"ill": [0, 0, 0, 1, 1, 1], "crp": [2, 5, 9, 7, 12, 30]}
    >>> analysis = analyze(table, truth="ill", scores=["crp"])
    >>> round(analysis.results[0].auc, 3)  # 8 of the 9 pairs are in order
    0.889
    """
    from rocwise.study.run import run

    chosen = AnalyzeOptions(**options)
    with language(chosen.lang):
        findings = run(data, chosen)
    if findings.origin.size < _HASHED_AT_ONCE:
        findings.origin.sha256  # noqa: B018 (kept from now on: the file may be edited before a save)
    return Analysis(findings)


class Analysis(Stored):
    """The findings of `analyze`. Print it, read its numbers, or `save` it in any format.

    Attributes
    ----------
    findings
        The results, with the rows used and the options.
    """

    __module__ = "rocwise"  # the name in pickles
    _workers: "Workers | None" = None

    def __init__(self, findings: Findings) -> None:
        self._findings: Lazy[Findings] = Lazy(findings)
        self._drawn: dict[tuple[str, str], Drawing] = {}
        self._stored: State = {}  # what it was unpickled from

    @property
    def findings(self) -> Findings:
        return self._findings()

    @property
    def results(self) -> tuple[Result, ...]:
        """A result for each score and group, with its ``auc``, ``cutoffs`` and ``measures``."""
        return self.findings.results

    @property
    def comparisons(self) -> tuple[Contrast, ...]:
        """The tests between scores and between groups."""
        return self.findings.get(COMPARISONS) or ()

    @property
    def passed(self) -> bool | None:
        """Whether every requirement in ``require`` is met; ``None`` if there is none."""
        gate = self.findings.get(GATE)
        return None if gate is None else gate.passed

    @property
    def cautions(self) -> tuple[Caution, ...]:
        """What to know before trusting the results. Each has a stable ``code``."""
        return tuple(note.caution for note in self.findings.notes)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The figures of the report, by name, the leading one first."""
        from rocwise.study.figures import figures

        return {figure.name: figure for figure in figures(self.findings)} | self._asked_for

    def to_dict(self) -> dict[str, Any]:
        """Give every number at full precision, as ``--json`` prints it.

        Returns
        -------
        dict
        """
        from rocwise.study.record import to_dict

        if "report" in self._stored:  # the rows are not in memory, and may be gone
            return deepcopy(self._stored["report"])
        with self._writing():
            return to_dict(self.findings)

    def to_text(self, width: int = 80) -> str:
        """Give what was understood, the results and the cautions, as the command prints them.

        Returns
        -------
        str
        """
        with self._writing():
            return as_text(self._outline(Detail.TERMINAL), width)

    def to_bytes(self, format: str, *, figure: str | None = None) -> bytes:
        """Give the content of one file. For a picture, ``figure`` is one of `figures`.

        Returns
        -------
        bytes
        """
        check_choice("format", format, DOCUMENTS + PICTURES)
        with self._writing():
            if format in DOCUMENTS:
                return with_fingerprint(self._document(format), format)
            name = self._main_figures()[0] if figure is None else figure
            check_choice("figure", name, tuple(self.figures))
            return self._drawing(self.figures[name]).file(format)

    def files(self) -> dict[str, bytes]:
        """Give the name and content of every file that `save` puts in a folder.

        Returns
        -------
        dict of str to bytes
        """
        with self._writing():
            # Those without figures come first, since workers may be drawing meanwhile.
            made = {
                format: self.to_bytes(format) for format in DOCUMENTS if format not in PICTURE_IN
            }
            self._draw(PICTURES)
            made |= {format: self.to_bytes(format) for format in PICTURE_IN}
            return {f"{STEM}.{format}": made[format] for format in DOCUMENTS} | {
                f"{name}.{format}": self._drawing(figure).file(format)
                for name, figure in self.figures.items()
                for format in PICTURES
            }

    def save(self, path: PathLike, *more: PathLike, force: bool = False) -> list[Path]:
        """Write the report or a figure, by the path's ending.

        ``.html``, ``.docx``, ``.xlsx`` and ``.json`` hold the whole analysis. ``.png``, ``.tiff``,
        ``.svg``, ``.pdf`` and ``.csv`` (coordinates) hold the leading figure, or those asked for
        with ``figure=``. A folder gets everything. If anything fails, nothing is written.

        Only our own outputs are replaced, and only while they are unchanged. ``force`` replaces
        any file but the input.

        Returns
        -------
        list of Path
            The files written.
        """
        check_flag("force", force)
        inputs = self.findings.origin.paths
        files: dict[Path, bytes] = {}
        with self._writing():
            check_outputs((path, *more), inputs, force)
            for given in (path, *more):
                files |= self._files_at(Path(given).expanduser(), format_of(given))
            write_all(files, inputs, force)
        return list(files)

    def restyle(self, **look: Any) -> "Analysis":
        """Give the same findings with another ``title``, ``names``, ``colors``, ``lang``, etc.

        Returns
        -------
        Analysis
        """
        options = self.findings.options
        allowed = [name for name, setting in options.settings().items() if setting.topic == LOOK]
        if refused := [name for name in look if name not in allowed]:
            raise InputError(
                "{refused} cannot be changed without a new analysis. These can: {allowed}.",
                refused=Listing(refused),
                allowed=Listing(allowed),
            )
        return Analysis(replace(self.findings, options=options.replace(**look)))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Speak the study's language, and show progress: intervals are computed when first read."""
        code = self.findings.options.lang or current_language()  # not the locale's for each text
        with language(code), progress(N_("Writing the report")):
            yield

    @cached_property
    def _asked_for(self) -> dict[str, Figure]:
        from rocwise.study.figures import figures

        kinds = self.findings.options.figure
        return {figure.name: figure for figure in figures(self.findings, kinds)} if kinds else {}

    def _main_figures(self) -> list[str]:
        return list(self._asked_for) or list(self.figures)[:1]

    def _files_at(self, path: Path, format: str | None) -> dict[Path, bytes]:
        if format is None:
            return {path / name: content for name, content in self.files().items()}
        if format in DOCUMENTS:
            return {path: self.to_bytes(format)}
        first, *others = self._main_figures()
        places = {first: path} | {name: path.with_stem(f"{path.stem}-{name}") for name in others}
        return {place: self.to_bytes(format, figure=name) for name, place in places.items()}

    def _outline(self, detail: Detail) -> Outline:
        shown = list(self.figures.values()) if detail == Detail.DOCUMENT else []
        return compose(self.findings, detail, shown)

    def _document(self, format: str) -> bytes:
        if format == "json":
            from rocwise.study.record import as_json

            return as_json(self.to_dict())
        if format == "xlsx":
            from rocwise.document.workbook import as_workbook

            return as_workbook(self._outline(Detail.WORKBOOK))
        outline = self._outline(Detail.DOCUMENT)
        self._draw([PICTURE_IN[format]])
        if format == "docx":
            from rocwise.document.word import as_word

            return as_word(outline, lambda figure: self._drawing(figure).file("png"))
        from rocwise.document.page import as_page

        return as_page(outline, self.findings.options.style, self._drawing).encode()

    def _draw_with(self, workers: "Workers") -> None:
        """Let other processes begin on the figures."""
        with self._writing():
            charts = {name: figure.chart for name, figure in self.figures.items()}
            workers.order(charts, self.findings.options.style)
        self._workers = workers

    def _draw(self, formats: Sequence[str]) -> None:
        in_turn_with_progress(
            lambda figure: self._drawing(figure).make(formats),
            list(self.figures.values()),
            N_("Drawing the figures"),
        )

    def _drawing(self, figure: Figure) -> "Drawing":
        from rocwise.plot.export import Drawing

        key = figure.name, current_language()
        if key not in self._drawn:
            drawn = self._workers.collect(figure.name) if self._workers else None
            self._drawn[key] = Drawing(figure.chart, self.findings.options.style, drawn)
        return self._drawn[key]

    def __repr__(self) -> str:
        return self.to_text(terminal_width())

    def _repr_html_(self) -> str:
        from html import escape

        # A frame keeps the report's styles and script apart from the notebook's.
        page = escape(self.to_bytes("html").decode())
        look = "width:100%;height:46rem;border:0;resize:vertical"
        attributes = f'title="rocwise" sandbox="allow-scripts allow-downloads" style="{look}"'
        return f'<iframe {attributes} srcdoc="{page}"></iframe>'

    def _state(self) -> State:
        from rocwise.study.state import study_state

        return self._stored or study_state(self.findings)

    def _restore(self, state: State) -> None:
        # Unpickling must read no rows: an error there ends a Pool's worker, and its caller waits.
        self._findings = Lazy(lambda: _run_again(state))
        self._drawn, self._stored = {}, state


def _run_again(state: State) -> Findings:
    from rocwise.study.state import findings_from

    options = AnalyzeOptions(**state["options"])
    with language(options.lang):
        return findings_from(state, options)
