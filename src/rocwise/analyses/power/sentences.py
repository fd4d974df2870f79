"""A plan in words: its aim, and the paragraph for a protocol or an ethics committee."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rocwise.document.bibliography import Bibliography
from rocwise.document.prose import percent, sentences
from rocwise.i18n import Message, _

if TYPE_CHECKING:
    from rocwise.analyses.power.result import Power


def _percent(value: float) -> str:
    return percent(round(value, 5))


def target(plan: "Power") -> Message:
    """Say what is estimated or detected."""
    if plan.auc is not None and plan.versus is None:
        found = Message("an AUC of {auc:.3g}", auc=plan.auc)
    elif plan.auc is not None:
        found = Message(
            "the difference between AUCs of {auc:.3g} and {versus:.3g} (correlation {r:.2g})",
            auc=plan.auc,
            versus=plan.versus,
            r=plan.correlation,
        )
    else:
        found = _rates(plan)
    if plan.null is None:
        return found
    null = f"{plan.null:g}" if plan.auc is not None else _percent(plan.null)
    return Message("{target} against {null}", target=found, null=null)


def _rates(plan: "Power") -> Message:
    if plan.sensitivity and plan.specificity:
        return Message(
            "a sensitivity of {first} and a specificity of {second}",
            first=_percent(plan.sensitivity),
            second=_percent(plan.specificity),
        )
    rate = Message("sensitivity") if plan.sensitivity else Message("specificity")
    value = _percent(plan.sensitivity or plan.specificity or 0)
    if plan.versus is None:
        return Message("a {rate} of {value}", rate=rate, value=value)
    return Message(
        "a difference in {rate} between two tests on the same subjects, {value} against {versus} "
        "(correlation {r:.2g})",
        rate=rate,
        value=value,
        versus=_percent(plan.versus),
        r=plan.correlation,
    )


def sides(plan: "Power") -> Message:
    return Message("two-sided") if plan.alternative == "two-sided" else Message("one-sided")


def paragraph(plan: "Power") -> str:
    """Write the paragraph, with its references under it."""
    bibliography = Bibliography()
    text = sentences([_aim(plan), *_sizes(plan, bibliography.named(plan.variance))])
    listed = (f"[{n}] {each}" for n, each in enumerate(bibliography.texts, 1))
    heading = ["", _("References"), "=" * 10] if bibliography.texts else []
    return "\n".join([text, *heading, *listed])


def _aim(plan: "Power") -> str:
    if plan.power is not None:
        return _(
            "The study is designed to have {power} power to detect {target}, at a {sides} "
            "significance level of {alpha:.3g}.",
            power=percent(round(min(plan.power, 0.999), 3)),
            target=target(plan),
            sides=sides(plan),
            alpha=plan.alpha,
        )
    half = (plan.width or 0) / 2
    points = _("{value} percentage points", value=f"{100 * half:.4g}")
    return _(
        "The study is designed to estimate {target} to within ±{margin}, with {level} confidence.",
        target=target(plan),
        margin=points if plan.auc is None else f"{half:.3g}",
        level=_percent(1 - plan.alpha),
    )


def _sizes(plan: "Power", method: str) -> Iterator[str]:
    if not plan.negatives:
        yield _(
            "By {method}, this needs {n:,} subjects with the condition.",
            method=method,
            n=plan.total,
        )
    elif not plan.positives:
        yield _(
            "By {method}, this needs {n:,} subjects without the condition.",
            method=method,
            n=plan.total,
        )
    elif plan.prevalence is None:
        yield _(
            "By {method}, this needs {positives:,} subjects with the condition and {negatives:,} "
            "without it, {total:,} in all.",
            method=method,
            positives=plan.positives,
            negatives=plan.negatives,
            total=plan.total,
        )
    else:
        yield _(
            "By {method}, at an expected prevalence of {prevalence}, this needs {total:,} "
            "subjects, of whom about {positives:,} will have the condition.",
            method=method,
            prevalence=_percent(plan.prevalence),
            total=plan.total,
            positives=plan.positives,
        )
    if plan.dropout:
        yield _(
            "To allow for {share} who drop out or cannot be evaluated, we will enrol {n:,}.",
            share=_percent(plan.dropout),
            n=plan.enrolled,
        )
