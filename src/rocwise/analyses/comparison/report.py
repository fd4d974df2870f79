"""What the tests add to a report."""

from functools import partial

from rocwise.analyses.comparison import sentences, tables
from rocwise.analyses.comparison.spec import ComparisonOptions
from rocwise.analyses.comparison.tests import AtRate
from rocwise.document.prose import percent
from rocwise.i18n import N_, _
from rocwise.study.chapter import Chapter, Heading, MeasureWords, Topic
from rocwise.study.wording import Report


def _measures(report: Report) -> dict[str, MeasureWords]:
    def named(at: AtRate, name: str) -> str:
        rate = _("sensitivity") if at.fixed == "sensitivity" else _("specificity")
        return _("{name} at {share} {rate}", name=name, share=percent(at.value), rate=rate)

    rates = filter(None, map(AtRate.of, report.options.of(ComparisonOptions).compare))
    words = {at.key: MeasureWords(partial(named, at)) for at in rates}
    return words | {"venkatraman": MeasureWords(lambda name: _("the whole ROC curve"))}


CHAPTER = Chapter(
    sections={Heading("comparisons", N_("Comparisons"), topic=Topic.TESTS): tables.section},
    measures=_measures,
    methods={Topic.TESTS: sentences.methods},
    about_set={Topic.TESTS: sentences.about_set},
    about_study={Topic.GROUPS: sentences.about_subgroups},
)
