"""The text of the paper: the sentences of every analysis, gathered into Methods and Results."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

import rocwise
from rocwise.document.outline import Block, Items, Paragraph
from rocwise.document.prose import sentences
from rocwise.i18n import _
from rocwise.study.chapter import Topic
from rocwise.study.findings import Group
from rocwise.study.wording import Report, best

Hook = TypeVar("Hook", bound=Callable[..., Iterable[str]])

_ACCURACY = (Topic.AREAS, Topic.MEASURES, Topic.CUTOFFS, Topic.TESTS)
_ALONE = (Topic.AGREEMENT, Topic.READERS, Topic.POOLING, Topic.OTHER)
# The topics of each paragraph.
_METHODS = (
    (Topic.BASELINE, Topic.FOLLOW_UP, Topic.REGRESSION),
    (Topic.DESIGN, Topic.DATA, Topic.AREAS, Topic.MEASURES, Topic.CUTOFFS),
    (Topic.TESTS, Topic.GROUPS),
    (Topic.MODELS, Topic.VALIDATION, Topic.RISKS),
    *((topic,) for topic in _ALONE),
)
_RESULTS = (
    (Topic.DESIGN, Topic.DATA, Topic.BASELINE),
    (Topic.FOLLOW_UP,),
    (Topic.REGRESSION,),
    _ACCURACY,
    (Topic.GROUPS,),
    (Topic.MODELS, Topic.VALIDATION),
    (Topic.RISKS,),
    *((topic,) for topic in _ALONE),
)


def methods(report: Report) -> Iterator[Block]:
    hooks = [chapter.methods for chapter in report.chapters]
    written = (
        [t for write in _on(hooks, topics) for t in write(report) if t] for topics in _METHODS
    )
    paragraphs = list(filter(None, written)) or [[]]
    software = _(
        "Analyses were performed with rocwise {version} (random seed {seed}).",
        version=rocwise.__version__,
        seed=report.options.seed,
    )
    paragraphs[-1].append(software)
    return (Paragraph(sentences(each)) for each in paragraphs)


def results(report: Report) -> Iterator[Block]:
    """Tell each subject for the study as a whole, and then set by set, training first."""
    hooks = [chapter.about_study for chapter in report.chapters]
    for topics in _RESULTS:
        whole = [text for write in _on(hooks, topics) for text in write(report)]
        by_set = [sentences(_about_set(report, group, topics)) for group in report.sets]
        texts = [sentences(whole), *by_set]
        # Accuracy has a paragraph for each set; the other subjects are short enough for one.
        texts = texts if topics == _ACCURACY else [sentences(texts)]
        yield from map(Paragraph, filter(None, texts))


def references(report: Report) -> Iterator[Block]:
    """List what has been cited so far."""
    if report.bibliography.texts:
        yield Items(report.bibliography.texts, "references")


def _about_set(report: Report, group: Group, topics: Sequence[Topic]) -> list[str]:
    """Give the sentences on one set of rows. Each gets its scope here, so none can lack it."""
    of_set = [chapter.about_set for chapter in report.chapters]
    of_score = [chapter.about_score for chapter in report.chapters]
    texts: list[str] = []
    for topic in topics:
        texts += (text for write in _on(of_set, [topic]) for text in write(report, group))
        for result in best(report.findings.groups[group]):
            texts += (text for write in _on(of_score, [topic]) for text in write(report, result))
    return [report.scoped(group, text) for text in texts]


def _on(hooks: Sequence[Mapping[Topic, Hook]], topics: Iterable[Topic]) -> list[Hook]:
    """Give the writers on some topics, topic by topic and then in the order of the analyses."""
    return [each[topic] for topic in topics for each in hooks if topic in each]
