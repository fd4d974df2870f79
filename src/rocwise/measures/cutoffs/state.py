"""The stored form of a Cutoff. Its keys are a file format, and never change."""

from typing import TYPE_CHECKING, Any

from rocwise.io.state import State
from rocwise.measures.cutoffs.bootstrap import Choices
from rocwise.points.operating_points import OperatingPoints
from rocwise.points.two_by_two import Table
from rocwise.ranking.source import Sizes
from rocwise.results.lazy import Lazy

if TYPE_CHECKING:
    from rocwise.measures.cutoffs.result import Evidence

FIELDS = (
    *("name", "rule", "threshold", "observed", "boundary", "digits", "category"),
    *("tp", "fp", "tn", "fn", "criterion", "level", "beta"),
)
# The keys of each class inside the evidence, in the order of its fields.
POINTS = ("tp", "fp", "observed", "following", "positives", "negatives")
TABLE = ("cells", "products", "sizes")
SIZES = (
    *("n", "n_positive", "n_negative", "effective_positive", "effective_negative"),
    *("clusters", "most_df"),
)
REPLICATES = ("cells", "loosest", "optimism", "limits", "sets", "coverage", "method")


def evidence_state(evidence: "Evidence") -> State:
    """Finish the resampling, and give all that the intervals are worked out from."""
    table = _by_key(evidence.table(), TABLE)
    # Unstratified, and then stratified if that differs.
    runs = dict.fromkeys(evidence.choices[mixed]() for mixed in sorted(evidence.choices)[::-1])
    return {
        "ci": evidence.ci,
        "frame_kind": evidence.frame_kind,
        "words": evidence.words,
        "cautions": evidence.cautions(),
        "optima": _by_key(evidence.optima, POINTS),
        "table": table | {"sizes": _by_key(table["sizes"], SIZES)},
        "replicates": [
            _by_key(run, REPLICATES) | {"limits": _by_key(run.limits, POINTS)} for run in runs
        ],
    }


def evidence_fields(state: State) -> State:
    """Give the fields of the `Evidence` that a state stands for."""
    sizes = _from_keys(Sizes, state["table"]["sizes"], SIZES)
    runs = [
        run | {"limits": _from_keys(OperatingPoints, run["limits"], POINTS)}
        for run in state["replicates"]
    ]
    choices = [Lazy(_from_keys(Choices, run, REPLICATES)) for run in runs]
    return {
        "ci": state["ci"],
        "frame_kind": state["frame_kind"],
        "words": state["words"],
        "cautions": Lazy(state["cautions"]),
        "optima": _from_keys(OperatingPoints, state["optima"], POINTS),
        "table": Lazy(_from_keys(Table, state["table"] | {"sizes": sizes}, TABLE)),
        "choices": {True: choices[0], False: choices[-1]} if choices else {},
    }


def _by_key(value: Any, keys: tuple[str, ...]) -> Any:
    if value is None:
        return None
    return dict(zip(keys, (getattr(value, name) for name in value.__match_args__), strict=True))


def _from_keys(cls: type, state: State | None, keys: tuple[str, ...]) -> Any:
    return None if state is None else cls(*(state[key] for key in keys))
