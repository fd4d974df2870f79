"""The text for a paper: the sentences of every analysis, gathered into Methods and Results."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import rocwise
from rocwise.document.outline import Block, Items, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import _
from rocwise.study.chapter import Topic
from rocwise.study.findings import Group, Result
from rocwise.study.wording import Report, best

# The topics of each paragraph of the Methods.
_PARAGRAPHS = (
    (Topic.DESIGN, Topic.DATA, Topic.AREAS, Topic.MEASURES),
    (Topic.CUTOFFS, Topic.TESTS, Topic.GROUPS),
    (Topic.MODELS, Topic.RISKS),
)


def paper(report: Report) -> Iterator[Block]:
    for title, texts in ((_("Methods"), _methods(report)), (_("Results"), _results(report))):
        yield Paragraph(title, "heading")
        yield from map(Paragraph, filter(None, texts))
    if report.bibliography.texts:
        yield Paragraph(_("References"), "heading")
        yield Items(report.bibliography.texts, "references")


def _methods(report: Report) -> Iterator[str]:
    hooks = [chapter.methods for chapter in report.chapters]
    paragraphs = [_gather(hooks, topics, report) for topics in _PARAGRAPHS]
    software = _(
        "Analyses were performed with rocwise {version} (random seed {seed}).",
        version=rocwise.__version__,
        seed=report.options.seed,
    )
    paragraphs[-1].append(software)
    return map(sentences, paragraphs)


def _results(report: Report) -> Iterator[str]:
    of_scores = [chapter.about_score for chapter in report.chapters]
    of_study = [chapter.about_study for chapter in report.chapters]

    def told(results: Sequence[Result], *topics: Topic) -> list[str]:
        return [text for r in best(results) for text in _gather(of_scores, topics, report, r)]

    opening = _gather(of_study, [Topic.DESIGN, Topic.DATA], report)
    for group, results in report.findings.sets.items():
        scores = told(results, Topic.AREAS, Topic.MEASURES, Topic.CUTOFFS)
        yield sentences([*opening, _lead_in(report, group), *scores])
        opening = []
        yield sentences(text for each in report.chapters for text in each.about_set(report, group))
    yield sentences(opening)
    for topic in (Topic.AREAS, Topic.MEASURES, Topic.CUTOFFS, Topic.TESTS, Topic.GROUPS):
        yield sentences(_gather(of_study, [topic], report))
    models = _gather(of_study, [Topic.MODELS], report)
    risks = told(report.findings.leading, Topic.MODELS, Topic.RISKS)
    yield sentences([*models, *risks, *_gather(of_study, [Topic.RISKS], report)])


def _gather(
    hooks: Sequence[Mapping[Topic, Callable[..., Iterable[str]]]],
    topics: Iterable[Topic],
    *arguments: object,
) -> list[str]:
    """Give the sentences on some topics, topic by topic and then in the order of the analyses."""
    writers = (each[topic] for topic in topics for each in hooks if topic in each)
    return [text for write in writers for text in write(*arguments)]


def _lead_in(report: Report, group: Group) -> str:
    if not group:
        return ""
    n = report.findings.groups[group][0].n
    if group.split is None:
        return _("At time {at:g}, the results were as follows.", at=group.at)
    return _("In the set “{group}” (n = {n:,}), the results were as follows.", group=group, n=n)
