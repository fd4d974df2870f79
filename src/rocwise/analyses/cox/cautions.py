"""What makes a Cox model less than trustworthy."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.analyses.models.cautions import EVENTS_PER_MARKER, MOST_INFLATION
from rocwise.i18n import Listing
from rocwise.results.caution import Caution
from rocwise.results.comparison import significance_level

if TYPE_CHECKING:
    from rocwise.analyses.cox.result import Cox


def non_proportional(model: "Cox") -> dict[str, float]:
    """Give the p-value of each predictor whose hazard ratio changes significantly over time."""
    tests, alpha = (
        model._trends.predictors if model._trends else {},
        significance_level(model.level),
    )
    return {k: t.p_value for k, t in tests.items() if t.p_value is not None and t.p_value < alpha}


def fit_cautions(model: "Cox") -> Iterator[Caution]:
    """Say what to know about the fit and its coefficients."""
    if model.n_events < EVENTS_PER_MARKER * len(model.coefficients):
        yield Caution(
            "few-events",
            "There are {events:,} events for {terms} coefficients, under 10 for each. The "
            "model is likely to be overfitted: trust only its cross-validated performance.",
            events=model.n_events,
            terms=len(model.coefficients),
        )
    plain = [term for term in model.terms if term.non_linearity is None]
    if inflated := [term.name for term in plain if (term.vif or 0) > MOST_INFLATION]:
        yield Caution(
            "correlated",
            "Strongly correlated with the other predictors: {names}. Their separate hazard "
            "ratios are unstable.",
            names=Listing(inflated),
        )
    if names := list(non_proportional(model)):
        yield Caution(
            "non-proportional",
            "The hazard ratio of {names} seems to change over time, so it is an average over "
            "the follow-up. Check the calibration at each horizon; for a skewed predictor a "
            "logarithm often helps.",
            names=Listing(names),
        )
    rival = model._hazards.competing
    if rival is not None and not rival.coefficients.any():
        yield Caution(
            "competing-unmodelled",
            "The {n:,} competing events do not allow a model of their own, so the predicted "
            "risks take their hazard to be the same for everybody.",
            n=model.n_competing,
        )
