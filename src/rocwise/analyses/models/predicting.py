"""``rocwise predict``: a new table, with the risks that saved models give its rows."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import rocwise
from rocwise.analyses.models.fitted import FittedModel
from rocwise.analyses.models.markers import read_fitted_markers
from rocwise.document.prose import bracketed
from rocwise.errors import InputError, RocwiseError
from rocwise.i18n import Listing, Option, _
from rocwise.io.files import Table
from rocwise.io.frames import Columns
from rocwise.io.output.spreadsheet import as_spreadsheet, spreadsheet_format
from rocwise.io.output.writing import check_writable, write_all
from rocwise.io.state import State
from rocwise.results.caution import Caution, with_cautions
from rocwise.study.layouts import free_name, open_rows
from rocwise.study.options import Options
from rocwise.validation.column import Numbers


@dataclass(frozen=True)
class Predictions:
    """The ``risks`` of each row, by the name of their column, and where they were written."""

    risks: Mapping[str, Any]
    rows: Sequence[int]
    path: str | None
    cautions: tuple[Caution, ...]
    table: Table = field(repr=False)

    @property
    def paragraph(self) -> str:
        names = Listing(self.risks, quoted=True)
        return _("The table's {n:,} rows now have {names} added.", n=len(self.rows), names=names)

    def to_bytes(self, format: str) -> bytes:
        """Give the table with its risks, as ``"xlsx"`` or ``"csv"``."""
        return as_spreadsheet(self.table, self.risks, spreadsheet_format(format, len(self.rows)))

    def to_dict(self) -> dict[str, Any]:
        cautions = [{"code": why.code, "message": str(why)} for why in self.cautions]
        return {"rows": self.rows, "risks": self.risks, "output": self.path, "cautions": cautions}

    def __str__(self) -> str:
        fields = {"n": len(self.rows), "names": Listing(self.risks, quoted=True)}
        if self.path is not None:
            text = _("Wrote {path}: {n:,} rows, with {names} added.", path=self.path, **fields)
        else:
            text = _(
                "{names} can be computed for these {n:,} rows. To write them, add {option}.",
                option="-o risks.xlsx",
                **fields,
            )
        return with_cautions(text, self.cautions)


def predict(
    key: str,
    model: str,
    file: str,
    output: str | None = None,
    force: bool = False,
    at: Sequence[Any] = (),
    **reading: Any,
) -> Predictions:
    """Apply the models of a file, which a report holds under ``key``, to a table."""
    models = _models_in(model, key)
    table = open_rows(
        file, Options(covariate=[m for each in models for m in each.markers], **reading)
    )
    inputs = [Path(model).expanduser(), *table.origin.paths]
    if output is not None:
        target, format = Path(output).expanduser(), spreadsheet_format(output, table.height)
        check_writable([target], inputs, force)
    risks = {
        free_name(bracketed(name, each.name if len(models) > 1 else ""), table): values
        for each in models
        for name, values in each._risks(table, at).items()
    }
    if output is not None:
        write_all({target: as_spreadsheet(table, risks, format)}, inputs, force)
    cautions = dict.fromkeys(why for each in models for why in _cautions(each, table))
    return Predictions(risks, table.row_numbers.tolist(), output, tuple(cautions), table)


def _models_in(path: str, key: str) -> list[FittedModel]:
    """Give the model that was saved, or those of a JSON report. A pickle is never opened."""
    found = rocwise.load(path) if path.lower().endswith(".json") else None
    if isinstance(found, FittedModel):
        return [found]
    if isinstance(found, dict) and (records := found.get(key)):
        try:
            return [_restored(record) for record in records]
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, RocwiseError):
                raise
            raise InputError("The models in {path} are damaged.", path=path) from error
    raise InputError(
        "{path} holds no model. Fit one with {combine} or {model}, and keep it with {output}.",
        path=path,
        combine=Option("combine"),
        model=Option("model"),
        output="-o model.json",
    )


def _restored(record: State) -> FittedModel:
    if not issubclass(kind := getattr(rocwise, record["kind"]), FittedModel):
        raise TypeError(kind)
    model: FittedModel = object.__new__(kind)
    model.__setstate__(record)
    return model


def _cautions(model: FittedModel, table: Table) -> Iterator[Caution]:
    markers = read_fitted_markers(model.markers, Columns(table), (), model.predictors.codings)
    for coding, marker in zip(model.predictors, markers, strict=True):
        present = np.ones(len(marker), bool) if marker.missing is None else ~marker.missing
        lacking = len(marker) - int(present.sum())
        if lacking and model._moments is not None:
            yield Caution(
                "filled",
                "{name} is missing in {n:,} of the rows, and was estimated from the rest of each.",
                name=marker.name,
                n=lacking,
            )
        elif lacking:
            yield Caution(
                "no-risk",
                "{name} is missing in {n:,} of the rows, which get no risk.",
                name=marker.name,
                n=lacking,
            )
        if not isinstance(marker, Numbers):
            continue
        low, *_quartiles, high = coding.quantiles
        if beyond := int((present & ((marker.values < low) | (marker.values > high))).sum()):
            yield Caution(
                "extrapolated",
                "In {n:,} of the rows, {name} lies outside the range that the model was fitted to, "
                "{low:g} to {high:g}. Their risks are extrapolated; check the unit.",
                name=marker.name,
                n=beyond,
                low=low,
                high=high,
            )
