"""Exact curves from a stream of batches."""

from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from rocwise.analyses.accumulator.batch import Settings, read_batch
from rocwise.analyses.accumulator.contents import Contents
from rocwise.curve import Curve
from rocwise.errors import InputError, UnsupportedError
from rocwise.i18n import Listing, Option, _
from rocwise.io.state import Saveable, State, encode
from rocwise.validation.class_names import given_classes
from rocwise.validation.convert import from_tensor
from rocwise.validation.memory import memory_bytes
from rocwise.validation.multiclass import ABSENT, Absent
from rocwise.validation.options import check_choice, check_flag, check_whole
from rocwise.validation.sample import no_rows

if TYPE_CHECKING:
    from rocwise.analyses.multiclass.result import Multiclass


class Accumulator(Saveable):
    """An exact curve, or one for each class or label, from batches of any shape.

    The result does not depend on how the rows were batched or ordered. An Accumulator pickles,
    so workers can fill their own and `merge` them. Give each thread its own.

    Parameters
    ----------
    positive, negative, lower
        As in `roc`.
    classes, labels
        For a score per class, as in `multiclass`, or per label, as in `multilabel`: their number,
        or the name of each column.
    ignore_index
        A value of the truth, such as 255, -100 or NaN, whose rows (for labels, cells) are left out.
    absent
        As in `multiclass`.
    memory
        Rows that would need more than this, ``"4GB"`` by default, wait in a temporary file and
        are ranked there.

    Attributes
    ----------
    positive, negative, lower
        As they were given.
    n : int
        The number of rows so far.

    Examples
    --------
    >>> total = Accumulator().update([0, 0], [0.1, 0.7]).update([1, 1], [0.6, 0.9])
    >>> total.curve().auc().value
    0.75
    """

    __module__ = "rocwise"  # the name in pickles

    def __init__(
        self,
        *,
        positive: Any = None,
        negative: Any = None,
        lower: bool = False,
        classes: Any = None,
        labels: Any = None,
        ignore_index: Any = None,
        absent: Absent = "raise",
        memory: int | str | None = None,
    ) -> None:
        check_flag("lower", lower)
        check_choice("absent", absent, ABSENT)
        kinds = {"classes": classes, "labels": labels, "positive": positive, "negative": negative}
        given = [name for name, value in kinds.items() if value is not None]
        if len(given) > 1 and given[0] != "positive":
            raise InputError(
                "{options} describe different kinds of outcome. Give only one of them.",
                options=Listing(map(Option, given)),
                about=given[1],
            )
        columns = _names(classes, "classes"), _names(labels, "labels")
        self._start(
            Settings(positive, negative, bool(lower), *columns, ignore_index, absent), memory
        )

    @property
    def n(self) -> int:
        return len(self._contents)

    def update(
        self, truth: Any, score: Any, weight: Any = None, *, mask: Any = None, cluster: Any = None
    ) -> Self:
        """Add a batch of lists, arrays, series or tensors. A refused batch adds nothing.

        Parameters
        ----------
        truth, score
            Of one shape, ``(batch, ...)``. With classes or labels the scores have the shape
            ``(batch, columns, ...)``, as has the truth of labels. Scores are never transformed.
        weight, mask, cluster
            A value for each row, for each item of the batch, or one for all. Only rows whose
            ``mask`` is true count; for labels it may also have a value for each cell.
        cluster
            Rows with the same name, in any batch, are not independent. By default the rows of one
            item, such as the pixels of an image, are a cluster.

        Returns
        -------
        Accumulator
            This one, so that calls chain.
        """
        contents = self._contents
        truth, score = from_tensor(truth), from_tensor(score)
        is_plain = self._plain and weight is None and mask is None and cluster is None
        if not (is_plain and not contents.words and contents.add_plain(truth, score)):
            nested = bool(contents.clusters)
            batch = read_batch(contents.settings, truth, score, weight, mask, cluster, nested)
            if batch is not None:
                contents.add(batch)
        return self

    def merge(self, other: "Accumulator") -> Self:
        """Add the rows of another Accumulator, which is left as it is.

        Returns
        -------
        Accumulator
            This one, so that calls chain.
        """
        if option := self._difference(other):
            raise InputError(
                "Only Accumulators made with the same {option} can be merged.",
                option=Option(option),
            )
        self._contents.merge(other._contents)
        return self

    def reset(self) -> Self:
        """Forget all rows, as at the start of an epoch. Earlier results stay as they are.

        Returns
        -------
        Accumulator
            This one, with the same options.
        """
        self._start(self._contents.settings, self._memory)
        return self

    def curve(self) -> Curve:
        """Rank all rows so far, which have one score each.

        Returns
        -------
        Curve
            Later batches do not change it.
        """
        if self._contents.settings.columns:
            raise UnsupportedError("There is a curve for each class or label. Use result().")
        if not self.n:
            raise no_rows()
        return self._contents.curve()

    def result(self) -> "Curve | Multiclass":
        """Rank all rows so far, whatever their kind.

        Returns
        -------
        Curve or Multiclass
            The latter with ``classes`` or ``labels``. Later batches do not change it.
        """
        if not self.n:
            raise no_rows()
        return self._contents.multiclass() if self._contents.settings.columns else self.curve()

    def state_dict(self) -> dict[str, Any]:
        """Give the rows and options for a checkpoint.

        Returns
        -------
        dict
            Versioned, and of plain values only, so that ``torch.load`` takes it by default.
        """
        return self.__getstate__()

    def load_state_dict(self, state: dict[str, Any]) -> Self:
        """Replace the rows by those of a `state_dict`, made with the same options.

        Returns
        -------
        Accumulator
            This one, so that calls chain.
        """
        if not isinstance(state, dict) or state.get("kind") != "Accumulator":
            raise InputError("This is not the state_dict() of an Accumulator.")
        loaded = object.__new__(Accumulator)
        loaded.__setstate__(state)
        if option := self._difference(loaded):
            raise InputError(
                "This state was made with another {option}. Make the Accumulator as it was then.",
                option=Option(option),
            )
        return self.reset().merge(loaded)

    def __repr__(self) -> str:
        return _("Accumulator of {n:,} rows", n=self.n)

    def _start(self, settings: Settings, memory: int | str | None) -> None:
        self.positive, self.negative, self.lower = settings[:3]
        self._memory, self._contents = memory, Contents(settings, memory_bytes(memory))
        named = settings.positive, settings.negative, settings.ignore_index
        self._plain = not settings.columns and all(value is None for value in named)

    def _difference(self, other: "Accumulator") -> str | None:
        """Name an option that differs. They are compared as they are stored, where NaN is text."""
        if not isinstance(other, Accumulator):
            raise InputError("{value!r} is not an Accumulator.", value=type(other).__name__)
        both = zip(Settings._fields, self._contents.settings, other._contents.settings, strict=True)
        return next((name for name, a, b in both if encode(a) != encode(b)), None)

    def _state(self) -> State:
        positive, negative, lower, *others = self._contents.settings
        options = dict(zip(Settings._fields[3:], others, strict=True))
        sides = {"positive": positive, "negative": negative, "lower": lower}
        return sides | {"options": options, "memory": self._memory} | self._contents.state()

    def _restore(self, state: State) -> None:
        sides = state["positive"], state["negative"], state["lower"]
        self._start(Settings(*sides, **state.get("options", {})), state.get("memory"))
        self._contents.restore(state)


def _names(given: Any, option: str) -> tuple[Any, ...] | None:
    if isinstance(given, Integral):
        check_whole(option, given, 2)
        return tuple(range(given))
    return None if given is None else given_classes(given, option)
