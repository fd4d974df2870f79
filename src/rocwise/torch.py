"""An exact Metric for torchmetrics and Lightning, on any number of processes."""

import math
import warnings
from inspect import signature
from typing import TYPE_CHECKING, Any

from rocwise.analyses.accumulator.accumulator import Accumulator
from rocwise.analyses.scoring.metric import MetricName, NamedMetric
from rocwise.curve import Curve
from rocwise.errors import MissingExtraError, UndefinedError
from rocwise.i18n import N_, _
from rocwise.validation.sample import no_rows

try:
    import torch
    import torchmetrics
except ImportError as error:
    raise MissingExtraError(
        N_("This needs PyTorch and torchmetrics. Run: pip install torchmetrics")
    ) from error

if TYPE_CHECKING:
    from rocwise.analyses.multiclass.result import Multiclass

__all__ = ["Metric"]

_OF_ACCUMULATOR = tuple(signature(Accumulator).parameters)
_STATE = "accumulator"  # its key in a state_dict
_LOGITS = N_(
    "These scores of classes look like logits, which are ranked as they are. Pass "
    "logits.softmax(1) to get the value that torchmetrics gives."
)


class Metric(torchmetrics.Metric):
    """An `Accumulator` as a torchmetrics Metric. Scores are never binned or transformed.

    The rows wait on the CPU, whatever the device. Every process must call `compute` or `result`,
    which gather the rows of all of them.

    Parameters
    ----------
    metric, options
        As in `rocwise.scorer`; and the options of `Accumulator`, such as ``classes=10``.
        ``average=None`` or ``"none"`` gives a value for each class or label, NaN if it is absent.
    sync_on_compute, dist_sync_on_step, process_group
        As in torchmetrics.

    Attributes
    ----------
    accumulator : Accumulator
        The rows of this process.
    """

    is_differentiable = False
    higher_is_better = True
    full_state_update = False

    def __init__(
        self,
        metric: MetricName = "auc",
        *,
        sync_on_compute: bool = True,
        dist_sync_on_step: bool = False,
        process_group: Any = None,
        **options: Any,
    ) -> None:
        super().__init__(
            sync_on_compute=sync_on_compute,
            dist_sync_on_step=dist_sync_on_step,
            process_group=process_group,
        )
        self._options = {name: options.pop(name) for name in _OF_ACCUMULATOR if name in options}
        self._per_class = options.get("average", "macro") in (None, "none")
        if self._per_class:
            options["average"] = "macro"
            self._options.setdefault("absent", "skip")
        self.accumulator = Accumulator(**self._options)
        self._settings = self.accumulator._contents.settings
        self._metric = NamedMetric(metric, options, _OF_ACCUMULATOR)
        self._metric.check_for(many=bool(self._settings.columns))
        self._in_checkpoints = False

    def update(
        self, preds: Any, target: Any, weight: Any = None, mask: Any = None, cluster: Any = None
    ) -> None:
        """Add a batch, as `Accumulator.update` does. The scores come first, as in torchmetrics."""
        is_first = not self.accumulator.n
        self.accumulator.update(target, preds, weight, mask=mask, cluster=cluster)
        if is_first and self._settings.classes and _are_logits(preds):
            warnings.warn(_(_LOGITS), stacklevel=3)

    def forward(
        self, preds: Any, target: Any, weight: Any = None, mask: Any = None, cluster: Any = None
    ) -> "torch.Tensor":
        """Add a batch, and give its own value: NaN if it lacks a class."""
        self.update(preds, target, weight, mask, cluster)
        batch = Accumulator(**self._options).update(
            target, preds, weight, mask=mask, cluster=cluster
        )
        value = self._value(self._gathered(batch, self.dist_sync_on_step))[0]
        self._forward_cache = value  # where Lightning looks for it
        return value

    def compute(self) -> "torch.Tensor":
        """Give the value on all rows as a float64 on the CPU, or else NaN and a warning."""
        value, reason = self._value(self._gathered(self.accumulator, self.sync_on_compute))
        if reason:
            warnings.warn(reason, stacklevel=3)
        return value

    def result(self) -> "Curve | Multiclass":
        """Give the ranking of all rows, for intervals, cut-offs and figures."""
        return self._gathered(self.accumulator, self.sync_on_compute).result()

    def reset(self) -> None:
        super().reset()
        self.accumulator.reset()

    def merge_state(self, incoming_state: Any) -> None:
        """Add the rows of another Metric."""
        self.accumulator.merge(getattr(incoming_state, "accumulator", incoming_state))
        self._computed = None
        self._update_count += 1

    def persistent(self, mode: bool = False) -> None:
        """Say whether the rows are part of a ``state_dict``. By default they are not."""
        self._in_checkpoints = mode

    def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
        if self._in_checkpoints:
            destination[prefix + _STATE] = self.accumulator.state_dict()

    def _load_from_state_dict(self, state_dict: Any, prefix: str, *others: Any) -> None:
        if prefix + _STATE in state_dict:
            self.accumulator.load_state_dict(state_dict.pop(prefix + _STATE))
            self._computed = None
            self._update_count += 1
        super()._load_from_state_dict(state_dict, prefix, *others)

    def _gathered(self, own: Accumulator, sync: bool) -> Accumulator:
        """Merge the rows of all processes in the order of their ranks, the same for each."""
        distributed = torch.distributed
        if not (sync and distributed.is_available() and distributed.is_initialized()):
            return own
        every: list[Any] = [None] * distributed.get_world_size(self.process_group)
        distributed.all_gather_object(every, own, group=self.process_group)
        for other in every[1:]:
            every[0].merge(other)
        return every[0]

    def _value(self, rows: Accumulator) -> tuple["torch.Tensor", str]:
        """Give the value, or NaN with the reason. An error would end a long training run."""
        value: Any = [math.nan] * len(self._settings.columns) if self._per_class else math.nan
        reason = "" if rows.n else str(no_rows())
        try:
            value = self._of(rows.result()) if rows.n else value
        except UndefinedError as error:
            reason = str(error)
        return torch.tensor(value, dtype=torch.float64), reason

    def _of(self, result: Any) -> float | list[float]:
        if not self._per_class:
            return self._metric.of(result)
        alone = NamedMetric(self._metric.name, {})
        values = {label: alone.of(curve) for label, curve in result.curves.items()}
        return [values.get(label, math.nan) for label in self._settings.columns]


def _are_logits(preds: Any) -> bool:
    """Tell scores of classes that are neither probabilities nor their logarithms."""
    if not (isinstance(preds, torch.Tensor) and preds.ndim > 1):
        return False
    are_probabilities = ((preds >= 0) & (preds <= 1)).all()
    return not (are_probabilities or (preds.detach().float().logsumexp(1).abs() < 0.05).all())
