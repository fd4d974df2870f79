"""From the options of `Curve.cutoff` to a Cutoff."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, get_args

from rocwise.errors import InputError, UndefinedError, UnsupportedError
from rocwise.i18n import Listing, Message, Option
from rocwise.inference.bootstrap import Bootstrap
from rocwise.inference.influence import too_few
from rocwise.inference.regression.model_source import ModelSource
from rocwise.measures.areas.auc import AUC
from rocwise.measures.areas.estimates import below_chance
from rocwise.measures.choices import CutoffInterval
from rocwise.measures.cutoffs.bootstrap import Choices, choices
from rocwise.measures.cutoffs.criteria import CRITERIA, Floor, Rule, as_typed, own_criterion
from rocwise.measures.cutoffs.guarantee import check_guaranteed, guaranteed
from rocwise.measures.cutoffs.large_bootstrap import is_large
from rocwise.measures.cutoffs.result import Cutoff, Evidence
from rocwise.points.operating_points import OperatingPoints, last_called, pick, tables_at
from rocwise.points.point import (
    Point,
    are_ratings,
    as_boundary,
    between_two_values,
    point_at,
)
from rocwise.points.rate_intervals import check_exact
from rocwise.points.rates import RATES
from rocwise.ranking.source import EVERY_SCORE
from rocwise.results.caution import Caution
from rocwise.results.lazy import Lazy
from rocwise.results.rates import own_name
from rocwise.validation.options import check_choice, check_positive, check_proportion, check_whole

if TYPE_CHECKING:
    from rocwise.curve import Curve

_TAKES = {"cost": ("youden", "top-left", "cost"), "prevalence": ("youden", "top-left")}


@dataclass(frozen=True, slots=True)
class Request:
    """A curve, and how the rates at its cut-off are to be reported."""

    curve: "Curve"
    beta: float
    ci: CutoffInterval | None
    level: float
    bootstrap: Bootstrap

    def __post_init__(self) -> None:
        check_positive("beta", self.beta)
        check_choice("ci", self.ci, (*get_args(CutoffInterval), None))
        check_proportion("level", self.level)
        if self.ci == "exact":
            source = self.curve.source
            check_exact(source.weighted or source.sizes.clusters is not None, source.sizes.n)

    def answer(
        self, ways: dict[str, Any], weights: dict[str, Any], confidence: float | None
    ) -> Cutoff:
        """Give the cut-off for the one of ``ways`` that is not ``None``."""
        given = {name: value for name, value in ways.items() if value is not None}
        if len(given) > 1:
            raise InputError(
                "A cut-off is set in one way, but several were given: {options}.",
                options=Listing(Option(name) for name in given),
                about="cutoff",
            )
        ((way, value),) = given.items() or [("criterion", "youden")]
        way = own_name(way)
        weights = {name: weight for name, weight in weights.items() if weight is not None}
        for name in weights:
            if way != "criterion" or value not in _TAKES[name]:
                raise InputError(
                    "{option} moves the cut-off of the criteria {criteria} only. To restate "
                    "predictive values, use the cut-off's at_prevalence().",
                    option=Option(name),
                    criteria=Listing(_TAKES[name], quoted=True),
                    about=name,
                )
        if confidence is not None:
            check_guaranteed(way)
        if way == "threshold":
            return self._at(value)
        if way == "criterion":
            return self._chosen(*_criterion(value, self.beta, **weights))
        if way == "top":
            return self._chosen(*self._top(value))
        floor, label = _floor(way, value)
        if confidence is not None:
            floor, label = guaranteed(self.curve.source, floor, label, confidence)
        return self._chosen(floor, label)

    def _top(self, most: Any) -> tuple[Floor, Message]:
        check_whole("top", most, 1)
        if self.curve.source.weighted:
            raise UnsupportedError(
                "Weighted rows have no number to count to. Give a share of them, as in {option}.",
                option=Option("cutoff", "budget=0.01"),
                about="cutoff",
            )
        label = Message("at most {n:,} called positive", n=int(most))
        return Floor("positive_rate", min(1, most / self.curve.n), EVERY_SCORE), label

    def _at(self, threshold: Any) -> Cutoff:
        curve, words = self.curve, self.curve.reading.words
        rule, digits = "<=" if curve.lower else ">=", None
        if self.ci == "bootstrap":
            check_choice("ci", self.ci, ("auto", "exact", None))
        if isinstance(threshold, Point):
            if threshold.rule[0] != rule[0]:
                raise InputError(
                    "The cut-off {text} points the other way than this curve. Give both curves "
                    "the same {option}.",
                    text=threshold.text,
                    option=Option("lower"),
                    about="lower",
                )
            rule, digits = threshold.rule, threshold.digits
        boundary = as_boundary(threshold, words)
        points = pick(curve.source, partial(last_called, boundary, rule), EVERY_SCORE)
        points = points.take([-1])
        point = point_at(points, 0, curve.lower, words).given(boundary, rule, words, digits)
        by_name = are_ratings(words) or getattr(threshold, "category", None) is not None
        only = between_two_values(curve.source) if by_name else None
        if only is not None and only.cells() == point.cells:
            point = point.as_category()
        return self._cutoff(point, Message("given threshold"), points, None)

    def _chosen(self, rule: Rule, criterion: Message) -> Cutoff:
        curve, source = self.curve, self.curve.source
        found = pick(source, rule.shortlist, rule.need)
        optima = rule.settle(found)
        if (only := self._nothing_to_choose(rule, optima, found.observed[0])) is not None:
            point = point_at(only, 0, curve.lower, curve.reading.words).as_category()
            return self._cutoff(point, Message("the score has only two values"), only, None)
        point = point_at(optima, 0, curve.lower, curve.reading.words)
        if not rule.holds(*point.cells):
            raise UndefinedError(
                "No cut-off meets the criterion ({criterion}): it is out of reach, or NaN at "
                "every point. See what each cut-off gives with points().",
                criterion=criterion,
                about="cutoff",
            )
        return self._cutoff(point, criterion, optima, rule)

    def _nothing_to_choose(
        self, rule: Rule, optima: OperatingPoints, top: Any
    ) -> OperatingPoints | None:
        """Give the point of a two-valued score, unless a cost or a floor rules that point out."""
        # Checking takes a pass, so it is spared where an optimum lies deeper in the ranking.
        if ((optima.observed != top) & (optima.observed != optima.following)).any():
            return None
        only = between_two_values(self.curve.source)
        if only is None or rule == CRITERIA["youden"]:
            return only
        return only if len(optima) == 1 and optima.cells() == only.cells() else None

    def _choices(self, rule: Rule | None, point: Point) -> dict[bool, Lazy[Choices]]:
        source = self.curve.source
        if rule is None or self.ci is None or too_few(source.sizes):
            return {}
        grouped = self.ci != "bootstrap" and is_large(source)
        resample: Callable[..., Choices] = choices
        if isinstance(source, ModelSource) and source.subjects is not None:
            from rocwise.measures.cutoffs.refitted_bootstrap import refitted_choices

            resample = partial(refitted_choices, source.subjects)
        run = partial(resample, source, rule, point.cells, self.bootstrap, self.level, grouped)
        free = Lazy(partial(run, stratified=False))
        alike = grouped or rule.mixed or source.sizes.clusters is not None
        return {True: free, False: free if alike else Lazy(partial(run, stratified=True))}

    def _cutoff(
        self, point: Point, criterion: Message, points: OperatingPoints, rule: Rule | None
    ) -> Cutoff:
        curve = self.curve
        optima, need = (None, EVERY_SCORE) if rule is None else (points, rule.need)
        resampled = self._choices(rule, point)
        not_resampled = rule is not None and self.ci is not None and not resampled
        evidence = Evidence(
            optima,
            curve.reading.words,
            Lazy(lambda: tables_at(curve.source, points.take([0]), need)[0]),
            resampled,
            Lazy(partial(_cautions, curve, point, optima, not_resampled)),
            self.ci,
            curve.frame_kind,
        )
        return Cutoff(
            **vars(point),
            name=curve.name,
            criterion=criterion,
            level=self.level,
            beta=self.beta,
            _evidence=evidence,
        )


def _criterion(
    given: Any, beta: float, cost: float = 1, prevalence: float = 0.5
) -> tuple[Rule, Message]:
    if callable(given):
        rule = own_criterion(given)
        return rule, rule.label
    if isinstance(given, Real):
        raise InputError(
            "To measure a given cut-off, write {option}.",
            option=Option("threshold", given),
            about="cutoff",
        )
    check_choice("criterion", given, CRITERIA)
    check_positive("cost", cost)
    check_proportion("prevalence", prevalence)
    rule = CRITERIA[given]
    label = rule.label
    if given == "f_score":
        label = Message("{criterion}, β = {beta:g}", criterion=label, beta=beta)
        return replace(rule, weight=as_typed(beta)), label
    if given == "cost":
        label = Message(
            "{criterion}, a miss costing {cost:g} false alarms", criterion=label, cost=cost
        )
        return replace(rule, weight=as_typed(cost)), label
    if (cost, prevalence) != (1, 0.5):
        label = Message(
            "{criterion}, weighted for cost {cost:g} and prevalence {prevalence:g}",
            criterion=label,
            cost=cost,
            prevalence=prevalence,
        )
    return replace(rule, weight=(1 / as_typed(prevalence) - 1) / as_typed(cost)), label


def _floor(name: str, target: Any) -> tuple[Floor, Message]:
    if name == "budget" and isinstance(target, Integral) and int(target) > 1:
        raise InputError(
            "A budget is a share of the rows, such as 0.01. For a number of them, give {option}.",
            option=Option("top", target),
            about="cutoff",
        )
    check_proportion(name, target, ends=True)
    floor = Floor(name, float(target))
    if name == "budget":
        floor = Floor("positive_rate", float(target), EVERY_SCORE)
    label = Message(
        "{rate} {sign} {target:.15g}",
        rate=Message(RATES[floor.rate].label),
        sign="≤" if floor.is_ceiling else "≥",
        target=float(target),
    )
    return floor, label


def _cautions(
    curve: "Curve", point: Point, optima: OperatingPoints | None, not_resampled: bool
) -> tuple[Caution, ...]:
    found = list(curve.cautions)
    if AUC.value(curve.source) < 0.5:
        found.append(below_chance())
    if not_resampled:
        why = Caution(
            "choice-not-resampled",
            "A class has only one subject or cluster, so the intervals cannot allow for the "
            "choice of the cut-off.",
        )
        found.append(why)
    if optima is not None and len(optima) > 1:
        why = Caution(
            "tied-cutoffs",
            "{n:,} cut-offs are equally good by this criterion. The most sensitive is reported.",
            n=len(optima),
        )
        found.append(why)
    if not (point.tp or point.fp):
        found.append(Caution("nobody-positive", "This cut-off calls nobody positive."))
    if not (point.tn or point.fn):
        found.append(Caution("everybody-positive", "This cut-off calls everybody positive."))
    return tuple(found)
