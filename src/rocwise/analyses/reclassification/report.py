"""The table and sentences of the NRI and IDI."""

from collections.abc import Iterator

from rocwise.analyses.reclassification.references import PENCINA_2008
from rocwise.analyses.reclassification.spec import CHANGES, ReclassificationOptions
from rocwise.document import cells
from rocwise.document.outline import Block, Column
from rocwise.document.prose import percent, sentences
from rocwise.i18n import N_, Listing, _
from rocwise.study.chapter import Chapter, Heading, Topic
from rocwise.study.findings import Group
from rocwise.study.wording import Report, estimates_of, interval_sentences, measured, table

_MEASURES = ("nri_events", "nri_non_events", "nri", "idi")


def reclassification(report: Report) -> Iterator[Block]:
    rows, used = [], []
    for change in report.findings.get(CHANGES) or ():
        (old, new), found = change.about, change.found
        pair = _("{first} vs {second}", first=report.name(new), second=report.name(old))
        for key, estimate in estimates_of(found, _MEASURES).items():
            stub = {Column(_("Comparison")): pair, Column(_("Measure")): _(estimate.name)}
            row = {Column(_("Estimate"), report.ci): cells.estimate(estimate)}
            if found.p_values[key] is not None:
                row[Column(_("p"))] = cells.p_value(found.p_values[key])
            rows.append((report.group_stub(new) | stub, row))
            used.append({key: estimate})
    notes = [
        _("NRI, net reclassification improvement; IDI, integrated discrimination improvement."),
        categories(report),
        report.methods_note(used),
    ]
    yield table(_("Reclassification"), _("Reclassification"), rows, [sentences(notes)], paper=True)


def categories(report: Report) -> str:
    """Say which kind of NRI was computed."""
    if risks := report.options.of(ReclassificationOptions).risks:
        limits = Listing(map(percent, risks))
        return _("Risk categories were cut at {limits}.", limits=limits)
    return _("The NRI is the category-free form.")


def _methods(report: Report) -> Iterator[str]:
    if report.findings.get(CHANGES):
        yield _(
            "Models were also compared by the net reclassification improvement (NRI) and the "
            "integrated discrimination improvement (IDI) {cited}.",
            cited=report.cite(PENCINA_2008),
        )
        yield categories(report)
        changes = report.findings.get(CHANGES) or ()
        yield from interval_sentences(
            report, (estimates_of(c.found, _MEASURES[2:]) for c in changes)
        )


def _told(report: Report, group: Group) -> Iterator[str]:
    for change in report.findings.get(CHANGES) or ():
        old, new = change.about
        if new.group == group:
            pair = _("{first} vs {second}", first=report.spoken(new), second=report.spoken(old))
            text = measured(report, pair, estimates_of(change.found, _MEASURES[2:]), {})
            yield report.citing(text, _("Reclassification"))


CHAPTER = Chapter(
    sections={
        Heading("reclassification", N_("Reclassification"), topic=Topic.RISKS): reclassification
    },
    methods={Topic.RISKS: _methods},
    about_set={Topic.RISKS: _told},
)
