"""Charts of a reader study: each reader's curve with the means, and a forest of their AUCs."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rocwise.analyses.readers.layout import Key
from rocwise.charts.forest import forest_of, row
from rocwise.charts.items import Builder, PlotItem, apart, faint, side_by_side, text_of
from rocwise.charts.roc import roc_space
from rocwise.i18n import Message
from rocwise.points.mean_curves import exact_mean
from rocwise.results.chart import Chart, Forest, Lines, Row, Series, Text
from rocwise.results.estimate import Estimate

_MOST_POINTS = 20_000


class Drawing:
    """A study with the estimates to print, and a name for each modality."""

    def __init__(
        self,
        study: Any,
        means: Mapping[Any, Estimate],
        by_reader: Mapping[Key, Estimate],
        names: Mapping[Any, Text],
    ) -> None:
        self.study, self.means, self.by_reader, self.names = study, means, by_reader, names
        self.ratings, self.algorithm = study.panels.ratings, study.panels.algorithm

    @classmethod
    def of(cls, item: PlotItem) -> "Drawing":
        study, ratings = item.subject, item.subject.panels.ratings
        return cls(
            study,
            {m: study.mean(m, level=item.level) for m in study.modalities},
            {key: each.curve.auc(level=item.level) for key, each in ratings.items()},
            {m: Message("Readers' mean") if m is None else text_of(m) for m in study.modalities},
        )

    def roc(self) -> Lines:
        """Draw each reader faintly in the colour of the modality, under the mean curves."""
        means, readers = [], []
        for group, modality in enumerate(self.means):
            mean, name = self.study.mean_curve(modality), self.names[modality]
            means.append(
                Series(mean.fpr, mean.sensitivity, name, group, estimate=self.means[modality])
            )
            own = [self._line(key, "", group) for key in self._readers(modality)]
            readers += faint(own, "", group)
        own_keys = [key for key in self.ratings if key.reader == self.algorithm]
        for group, key in enumerate(own_keys, len(means)):
            means.append(self._line(key, self._algorithm_name(key, len(own_keys)), group))
        return roc_space([*means, *readers])

    def panels(self) -> Chart:
        """Draw each reader in a panel, with a curve for each modality."""
        charts = []
        for reader in self.study.readers:
            keys = {group: Key(modality, reader) for group, modality in enumerate(self.means)}
            lines = [
                self._line(key, "" if key.modality is None else self.names[key.modality], group)
                for group, key in keys.items()
                if key in self.ratings
            ]
            charts.append(replace(roc_space(lines), title=_reader_name(reader)))
        return side_by_side(charts)

    def forest(self) -> Forest:
        rows: list[Row] = []
        for group, (modality, mean) in enumerate(self.means.items()):
            rows += [] if modality is None else [Row(self.names[modality], look="heading")]
            rows += (
                self._row(key, _reader_name(key.reader), group) for key in self._readers(modality)
            )
            rows.append(Row(Message("Readers' mean"), mean, look="whole", group=group))
        own = [key for key in self.ratings if key.reader == self.algorithm]
        rows += (
            self._row(key, self._algorithm_name(key, len(own)), len(self.means)) for key in own
        )
        return forest_of(rows)

    def _readers(self, modality: Any) -> list[Key]:
        return [Key(modality, reader) for reader in self.study.panels.by_modality[modality]]

    def _algorithm_name(self, key: Key, n_modalities: int) -> Text:
        name = key.reader if isinstance(key.reader, str) else Message("Algorithm")
        if n_modalities == 1:
            return name
        return Message(
            "{whole}: {part}", whole=name, part=self.names.get(key.modality, key.modality)
        )

    def _line(self, key: Key, name: Text, group: int) -> Series:
        points = exact_mean([(1.0, self.ratings[key].curve.source)], _MOST_POINTS)
        return Series(points.fpr, points.sensitivity, name, group, estimate=self.by_reader[key])

    def _row(self, key: Key, name: Text, group: int) -> Row:
        return row(name, self.ratings[key].curve, self.by_reader[key], group)


def _reader_name(reader: Any) -> Text:
    return reader if isinstance(reader, str) else Message("Reader {reader}", reader=reader)


READERS: dict[str, Builder] = {
    "roc": apart(lambda item: Drawing.of(item).roc()),
    "panels": apart(lambda item: Drawing.of(item).panels()),
    "forest": apart(lambda item: Drawing.of(item).forest()),
}
