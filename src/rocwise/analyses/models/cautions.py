"""What makes a logistic model, or the markers of any model, less than trustworthy."""

from collections.abc import Iterator, Sequence
from itertools import compress

from rocwise.analyses.models.coding import Coding, Marker
from rocwise.analyses.models.logistic import Regression, variance_inflation
from rocwise.i18n import Listing
from rocwise.results.caution import Caution
from rocwise.validation.column import Numbers

MOST_INFLATION = 10
EVENTS_PER_MARKER = 10


def marker_cautions(markers: Sequence[Marker]) -> Iterator[Caution]:
    """Say how the markers were read, and which number stood for a text such as ``<0.01``."""
    for marker in markers:
        yield from getattr(marker, "cautions", ())
        if isinstance(marker, Numbers) and marker.words:
            yield Caution(
                "stand-in",
                "In the model, numbers stand in for the text in {name}: {pairs}.",
                name=marker.name,
                pairs=Listing(f"{text} → {value:.12g}" for value, text in marker.words.items()),
            )


def non_linear_cautions(names: Sequence[str]) -> Iterator[Caution]:
    """Say which markers a straight line does not fit."""
    if names:
        yield Caution(
            "non-linear",
            "The log-odds of the outcome do not seem to follow a straight line in {names}. The "
            "tests of fit allow for that; the equation does not, so another marker's odds ratio "
            "may only make up for the bend. A logarithm often straightens a skewed marker.",
            names=Listing(names),
        )


def fit_cautions(model: Regression, codings: Sequence[Coding]) -> Iterator[Caution]:
    """Say what makes a fit, or its coefficients, less than trustworthy."""
    used = [name for coding in codings for name in coding.term_names()]
    # The pieces of a spline are correlated by design, so only its first is looked at.
    plain = [True, *(not (c.knots and k) for c in codings for k in range(c.size))]
    factors = variance_inflation(model.design[plain])
    named = zip(compress(used, plain[1:]), factors, strict=True)
    if inflated := [name for name, factor in named if factor > MOST_INFLATION]:
        yield Caution(
            "correlated",
            "Strongly correlated with the other markers: {names} (variance inflation up to "
            "{factor:,.0f}). Their separate odds ratios are unstable; the AUC is little affected.",
            names=Listing(inflated),
            factor=factors.max(),
        )
    if model.penalised:
        yield Caution(
            "separation",
            "The markers separate the classes, or part of them, perfectly, so ordinary odds "
            "ratios would be infinite. Firth's penalised likelihood was used instead.",
        )
    sizes = model.rows.sizes
    if (smaller := min(sizes.n_positive, sizes.n_negative)) < EVENTS_PER_MARKER * len(used):
        yield Caution(
            "few-events",
            "The smaller class has {n:,} subjects for {markers} coefficients, under 10 for each. "
            "The model is likely to be overfitted: trust the cross-validated AUC only.",
            n=smaller,
            markers=len(used),
        )


def auc_cautions(auc: float) -> tuple[Caution, ...]:
    if auc >= 0.5:
        return ()
    why = Caution(
        "no-better-than-chance",
        "The combination's AUC is below 0.5 on rows that it was not fitted to: it shows no sign "
        "of working. Reversing it would be no remedy.",
    )
    return (why,)
