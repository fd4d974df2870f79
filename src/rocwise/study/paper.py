"""The statistical methods, one sentence for each thing that was done."""

from collections.abc import Iterable, Iterator

import rocwise
from rocwise.analyses.comparison.report import hypothesis
from rocwise.analyses.labels.references import PROVOST_2001
from rocwise.analyses.models.report import categories, fitted_model, non_linearity, reference_levels
from rocwise.analyses.multiclass.references import HAND_2001
from rocwise.analyses.participants.report import label
from rocwise.analyses.reclassification.references import PENCINA_2008
from rocwise.analyses.survival.references import BLANCHE_2013, HARRELL_1982
from rocwise.analyses.survival.report import follow_up_methods
from rocwise.document.bibliography import Bibliography
from rocwise.document.prose import bracketed, percent, sentences, series
from rocwise.i18n import Listing, Message, _
from rocwise.inference.references import HOLM_1979, OBUCHOWSKI_1997
from rocwise.measures.areas.references import DAVIS_2006, HANLEY_1982, KEILWAGEN_2014, MCCLISH_1989
from rocwise.measures.calibration.references import VAN_CALSTER
from rocwise.measures.cutoffs.report import MAIN_RATES
from rocwise.measures.decision.references import VICKERS_2006
from rocwise.results.estimate import Estimate
from rocwise.study.wording import Report

_MOST_NAMED = 6
_MEASURE_SOURCES = {"partial": MCCLISH_1989, "integral": KEILWAGEN_2014, "davis": DAVIS_2006}


def methods(report: Report, sources: Bibliography) -> Iterator[str]:
    """Give the paragraphs."""
    steps = _Methods(report, sources)
    yield sentences([*steps.design(), *steps.data(), *steps.areas(), *steps.other_measures()])
    yield sentences([*steps.cutoffs(), *steps.tests(), *steps.groups()])
    software = _(
        "Analyses were performed with rocwise {version} (random seed {seed}).",
        version=rocwise.__version__,
        seed=report.options.seed,
    )
    yield sentences([*steps.combination(), *steps.risks(), software])


class _Methods:
    def __init__(self, report: Report, sources: Bibliography) -> None:
        self.report, self.sources, self.cite = report, sources, sources.cite
        self.findings, self.results = report.findings, report.overall
        self.scored = [r for r in self.findings.leading if r.kind not in ("labels", "combination")]

    def design(self) -> Iterator[str]:
        findings, names = self.findings, list(map(self.report.spoken, self.scored))
        if not names:
            return
        named = series(names) if len(names) <= _MOST_NAMED else _("{n} scores", n=len(names))
        if findings.design == "survival":
            yield _(
                "Discrimination by {names} was assessed with cumulative/dynamic time-dependent "
                "receiver operating characteristic (ROC) curves at a follow-up of {times}, "
                "using inverse probability of censoring weights {cited}.",
                names=named,
                times=series(dict.fromkeys(f"{group.at:g}" for group in findings.groups)),
                cited=self.cite(BLANCHE_2013),
            )
            yield from follow_up_methods(self.report, self.sources)
        elif findings.design == "detections":
            yield _(
                "The detections of {names} were ranked by score and judged against all {n:,} "
                "objects, so that an object never detected counts as missed at every threshold.",
                names=named,
                n=self.report.options.total_positives,
            )
        else:
            classes = str(Listing(map(label, findings.classes)))
            yield _(
                "Receiver operating characteristic (ROC) curves were used to assess how well "
                "{names} predicted {outcome}.",
                names=named,
                outcome=bracketed(self.report.outcome, classes * (len(findings.classes) > 2)),
            )

    def data(self) -> Iterator[str]:
        findings, columns = self.findings, self.findings.columns
        if findings.positive is not None and findings.design == "binary":
            yield _("The positive outcome was “{positive}”.", positive=label(findings.positive))
        if lower := [self.report.spoken(result) for result in self.scored if result.lower]:
            yield _("For {names}, lower values indicated a positive result.", names=series(lower))
        if findings.rows.left_out and findings.options.missing == "each":
            yield _("Each score was analysed in the subjects for whom it was available.")
        elif findings.rows.left_out:
            yield _("Subjects with a missing value were excluded (complete-case analysis).")
        if any(note.caution.code == "detection-limit" for note in findings.notes):
            yield _("Values beyond a detection limit were kept, and ranked just beyond that limit.")
        if "weight" in columns:
            yield _("Subjects were weighted by {name} (sampling weights).", name=columns["weight"])
        if "cluster" in columns:
            yield _(
                "Intervals and tests allowed for the clustering of observations by {name} {cited}.",
                name=columns["cluster"],
                cited=self.cite(OBUCHOWSKI_1997),
            )

    def areas(self) -> Iterator[str]:
        kinds = {result.kind for result in self.scored}
        if "model" in kinds:
            yield _(
                "The area under the curve (AUC) was computed for each class against the rest. "
                "Its macro average was the main measure; we also report the weighted and micro "
                "averages and the one-vs-one average of Hand and Till {cited}.",
                cited=self.cite(HAND_2001),
            )
        elif "marker" in kinds:
            yield _(
                "The area under the curve (AUC) was averaged over all pairs of classes {cited}.",
                cited=self.cite(HAND_2001),
            )
        elif kinds and self.findings.design == "binary":
            yield _(
                "The area under the curve (AUC) was estimated nonparametrically {cited}.",
                cited=self.cite(HANLEY_1982),
            )
        if named := self._intervals(r.auc for r in self.results if r.kind in kinds):
            yield _(
                "For the AUC, {level} confidence intervals (CI) were obtained with {methods}.",
                level=self.report.level,
                methods=named,
            )

    def other_measures(self) -> Iterator[str]:
        found = {k: e for r in self.results if r.kind != "labels" for k, e in r.measures.items()}
        others = [key for key in found if not key.startswith(("auc", "c_index", "gauc"))]
        if others:
            names = series(self._measure(key, found[key]) for key in others)
            yield _("We also calculated the {measures}.", measures=names)
        areas = (found[key] for key in others if key.startswith(("pr_auc", "partial_auc")))
        if named := self._intervals(areas):
            yield _("Intervals for these areas were obtained with {methods}.", methods=named)
        if "c_index" in found:
            yield _(
                "Concordance over the whole follow-up was measured by Harrell's C {cited}.",
                cited=self.cite(HARRELL_1982),
            )
        if any(result.kind == "labels" for result in self.results):
            yield _(
                "Classifiers that give only a label were assessed from their confusion matrices, "
                "with {level} confidence intervals.",
                level=self.report.level,
            )
        if self.findings.hulls:
            yield _(
                "The ROC convex hull identified the best classifier at each cost ratio {cited}.",
                cited=self.cite(PROVOST_2001),
            )

    def cutoffs(self) -> Iterator[str]:
        every = [operating for result in self.results for operating in result.cutoffs]
        chosen = [each.cutoff for each in every if each.origin == "chosen"]
        if chosen:
            criteria = self._named(cutoff.criterion for cutoff in chosen)
            yield _("Cut-offs were chosen by {criteria}.", criteria=criteria)
        if learnt := [each.learnt_on.split for each in every if each.learnt_on]:
            yield _(
                "They were chosen in the set “{group}” and applied unchanged to the other data.",
                group=learnt[0],
            )
        if given := dict.fromkeys(each.cutoff.text for each in every if each.origin == "given"):
            yield _("Some cut-offs were specified in advance ({given}).", given=Listing(given))
        if any(each.origin == "two-valued" for each in every):
            yield _("For scores with only two values, no cut-off was chosen.")
        if any(cutoff.corrected is not None for cutoff in chosen):
            yield _(
                "To allow for the data-driven choice, intervals for sensitivity and specificity "
                "were obtained with {methods}, and optimism-corrected estimates were calculated.",
                methods=self._intervals(c.rates[key] for c in chosen for key in MAIN_RATES[:2]),
            )
        if named := self._intervals(each.cutoff.fixed["sensitivity"] for each in every):
            yield _("Intervals that treat the cut-off as fixed used {methods}.", methods=named)
        if every and (prevalence := self.report.options.prevalence):
            share = percent(prevalence)
            yield _("Predictive values were restated at a prevalence of {share}.", share=share)

    def tests(self) -> Iterator[str]:
        contrasts = self.findings.comparisons
        tests: dict[tuple[str, Message], dict[str, None]] = {}
        for each in contrasts:
            measure = self.report.measure(each.metric, each.comparison.first)
            tests.setdefault((each.between, each.comparison.test), {})[measure] = None
        for (between, test), measures in tests.items():
            fields = {"measure": series(measures), "test": self.sources.named(test)}
            if between == "scores":
                yield _("Differences in {measure} were assessed with {test}.", **fields)
            else:
                yield _("Subgroup differences in {measure} were assessed with {test}.", **fields)
        if self.findings.overall:
            yield _("A Wald test assessed the overall difference.")
        if any(each.p_holm is not None for each in contrasts):
            cited = self.cite(HOLM_1979)
            yield _("Pairwise p values were adjusted by Holm's method {cited}.", cited=cited)
            yield _("Each adjusted interval has the level of the step that decided its pair.")
        if contrasts:
            usual = _(
                "Tests were two-sided, and p < {alpha:g} was considered significant.",
                alpha=contrasts[0].comparison.alpha,
            )
            yield hypothesis(contrasts[0]) or usual

    def groups(self) -> Iterator[str]:
        by = self.findings.columns.get("by")
        if any(result.folds is not None for result in self.results):
            yield _("The AUC was computed in each cross-validation fold and in all folds pooled.")
        if self.report.subgroups:
            yield _("The analysis was repeated in the subgroups of {name}.", name=by)
        if any(result.by_group is not None for result in self.results):
            yield _("The AUC within each level of {name} was averaged (GAUC).", name=by)

    def combination(self) -> Iterator[str]:
        if (model := fitted_model(self.report)) is None:
            return
        fit = self.sources.named(model.fit)
        yield _("The scores were combined by logistic regression, fitted by {fit}.", fit=fit)
        if "split" in self.findings.columns:
            yield _("The model was fitted to the training set only.")
        yield _(
            "Its AUC was estimated by stratified {folds}-fold cross-validation repeated "
            "{repeats} times, with an interval that allows for refitting. Its fit was compared "
            "with that of each score alone by {test}.",
            folds=model.folds,
            repeats=model.repeats,
            test=self.sources.named(model.test.test),
        )
        if any(r.combination is not None and r.calibration is not None for r in self.results):
            yield _("Its calibration and net benefit used out-of-fold predictions.")
            yield _("The intervals of its slope and Brier score were widened for the refitting.")
        yield reference_levels(self.report)
        yield non_linearity(self.report)

    def risks(self) -> Iterator[str]:
        if any(result.calibration is not None for result in self.results):
            yield _(
                "Calibration was assessed with the calibration curve, its slope and intercept, "
                "the observed-to-expected ratio and the Brier score {cited}.",
                cited=self.cite(VAN_CALSTER),
            )
        if any(result.net_benefit is not None for result in self.results):
            yield _(
                "Clinical usefulness was assessed by decision curve analysis {cited}.",
                cited=self.cite(VICKERS_2006),
            )
        if self.findings.reclassifications:
            yield _(
                "Models were also compared by the net reclassification improvement (NRI) and the "
                "integrated discrimination improvement (IDI) {cited}.",
                cited=self.cite(PENCINA_2008),
            )
            yield categories(self.report)

    def _measure(self, key: str, found: Estimate) -> str:
        cited = [self.cite(source) for word, source in _MEASURE_SOURCES.items() if word in key]
        return " ".join([self.report.measure(key, found), *cited])

    def _intervals(self, estimates: Iterable[Estimate | None]) -> str:
        used = (found.interval.method for found in estimates if found is not None)
        return self._named(filter(None, used))

    def _named(self, used: Iterable[Message]) -> str:
        return series(map(self.sources.named, dict.fromkeys(used)))
