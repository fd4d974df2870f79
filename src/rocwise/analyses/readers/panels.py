"""Who read what in a reader study, and the panels of readers that each estimate rests on."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from rocwise.analyses.readers.accuracy import Request, levels_of, value_and_influence
from rocwise.analyses.readers.compute import Panel
from rocwise.analyses.readers.layout import Arranged, Key
from rocwise.analyses.readers.names import find
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Listing, Option
from rocwise.results.caution import Caution

_REVERSED = 0.4  # an AUC under this suggests that a reader's scale runs the other way


class Panels:
    """The ratings of a study. The ``algorithm`` is a reader who is kept out of the means."""

    def __init__(self, arranged: Arranged, algorithm: Any) -> None:
        self.ratings, self.n_cases = arranged.ratings, len(arranged.is_positive)
        self.is_positive = arranged.is_positive
        self.n_positive = int(arranged.is_positive.sum())
        everybody = list(dict.fromkeys(key.reader for key in self.ratings))
        self.algorithm = None if algorithm is None else find(algorithm, everybody, "algorithm")
        self.readers = tuple(each for each in everybody if each != self.algorithm)
        self.by_modality: dict[Any, list[Any]] = {}
        for key in self.ratings:
            if key.reader != self.algorithm:
                self.by_modality.setdefault(key.modality, []).append(key.reader)
        if len(self.readers) < 2:
            raise InputError(
                "A reader study needs at least 2 readers besides any algorithm, but the table has "
                "only {found}. Analyse the ratings of one reader as ordinary scores.",
                found=Listing(everybody, quoted=True),
                about="reader",
            )
        self._known: dict[tuple[Any, ...], tuple[float, Any]] = {}

    @cached_property
    def is_complete(self) -> bool:
        """Whether every reader rated every case in every modality."""
        own = (each for key, each in self.ratings.items() if key.reader != self.algorithm)
        expected = len(self.readers) * len(self.by_modality) * self.n_cases
        return sum(len(each.cases) for each in own) == expected

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        found = []
        if not self.is_complete:
            sizes = [len(each.cases) for each in self.ratings.values()]
            why = Caution(
                "incomplete-design",
                "Not every reader rated every case in every modality: a reader rated from "
                "{least:,} to {most:,} of the {n:,} cases. The analysis allows for that, provided "
                "that the gaps do not depend on how hard the cases were.",
                least=min(sizes),
                most=max(sizes),
                n=self.n_cases,
            )
            found.append(why)
        keys = list(self.ratings)
        aucs = self.of(keys, Request()).values
        if below := [key.text for key, auc in zip(keys, aucs, strict=True) if auc < _REVERSED]:
            why = Caution(
                "reader-below-chance",
                "The AUC is well below 0.5 for {keys}. Check that the scale was not reversed.",
                keys=Listing(below, most=4),
            )
            found.append(why)
        return tuple(found)

    @cached_property
    def scale(self) -> set[Any]:
        """The ratings that the readers gave."""
        own = (each for key, each in self.ratings.items() if key.reader != self.algorithm)
        return {level for each in own for level in levels_of(each.curve)}

    def modality(self, given: Any) -> Any:
        """Give the modality that a value names. It may be left out if there is only one."""
        known = list(self.by_modality)
        if given is None and len(known) > 1:
            raise InputError(
                "Name one of the modalities {known}.",
                known=Listing(known, quoted=True),
                about="modality",
            )
        return known[0] if given is None else find(given, known, "modality")

    def algorithm_in(self, modality: Any) -> Key:
        """Give the algorithm's ratings in a modality, or its only ones."""
        own = [key for key in self.ratings if key.reader == self.algorithm]
        if not own:
            raise InputError(
                "Name the reader that is an algorithm in {option}.",
                option=Option("algorithm"),
                about="algorithm",
            )
        if len(own) > 1 and Key(modality, self.algorithm) not in own:
            raise UndefinedError(
                "The algorithm rated no case in the modality {modality!r}.", modality=modality
            )
        return own[0] if len(own) == 1 else Key(modality, self.algorithm)

    def request_for(self, key: Key, request: Request) -> Request:
        """Give the algorithm its own threshold, unless it rates on the readers' scale."""
        if key.reader != self.algorithm or request.threshold is None:
            return request
        if request.algorithm_threshold is not None:
            return replace(request, threshold=request.algorithm_threshold)
        if not self.scale.issuperset(levels_of(self.ratings[key].curve)):
            raise UndefinedError(
                "The algorithm's scores are not on the readers' scale, so its sensitivity and "
                "specificity need a threshold of their own. Give it in {option}.",
                option=Option("algorithm_threshold"),
                about="algorithm_threshold",
            )
        return request

    def of(self, keys: Sequence[Key], request: Request) -> Panel:
        """Give the panel of some ratings. Each one's influences are worked out once."""
        rows = []
        for key in keys:
            own = self.request_for(key, request)
            name = key, own.metric, own.threshold, own.covariance
            if name not in self._known:
                self._known[name] = value_and_influence(self.ratings[key], own, self.n_cases)
            rows.append(self._known[name])
        return Panel(*map(np.array, zip(*rows, strict=True)))

    def of_readers(self, modality: Any, readers: Sequence[Any], request: Request) -> Panel:
        if len(readers) < 2 and request.readers == "random":
            raise UndefinedError(
                "Only the reader {reader!r} rated the modality {modality!r}, so it is unknown how "
                "readers differ there. If that reader is an algorithm, name it in {option}.",
                reader=readers[0],
                modality=modality,
                option=Option("algorithm", readers[0]),
                about="algorithm",
            )
        return self.of([Key(modality, reader) for reader in readers], request)

    def shared_readers(self, modalities: Sequence[Any]) -> list[Any]:
        """List the readers of all these modalities, or none if the modalities have their own.

        That is so unless they share at least two, and most of those of the smallest panel.
        """
        panels = [self.by_modality[each] for each in modalities]
        shared = [reader for reader in panels[0] if all(reader in each for each in panels)]
        return shared if len(shared) >= 2 and 2 * len(shared) > min(map(len, panels)) else []

    def cases_of(self, modalities: Sequence[Any]) -> tuple[int, int]:
        """Count the positives and the negatives that were rated in any of these modalities."""
        is_rated = np.zeros(self.n_cases, bool)
        for key in (key for key in self.ratings if key.modality in modalities):
            is_rated[self.ratings[key].cases] = True
        return int(is_rated[self.is_positive].sum()), int(is_rated[~self.is_positive].sum())
