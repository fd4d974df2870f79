"""The options of ``rocwise predict``."""

from dataclasses import replace
from typing import Any

from rocwise.i18n import N_
from rocwise.study.findings import Part
from rocwise.study.options import Options
from rocwise.study.settings import MODELS, Form, Setting, path
from rocwise.study.spec import Subcommand

# Each model of a study as `save` writes it, so that a JSON report serves as a model.
SAVED_MODELS = Part[list[Any]]("saved_models")


def _predict(**given: Any) -> Any:
    from rocwise.analyses.models.predicting import predict

    return predict(SAVED_MODELS.key, **given)


_READING = ("sheet", "header_row", "rows", "encoding", "decimal", "missing_code")
PREDICT = Subcommand(
    name="predict",
    summary=N_("Add to a table the risks that a saved model gives its rows."),
    settings={
        "model": Setting(
            MODELS,
            "MODEL",
            N_("A saved model or a JSON report."),
            path,
            form=Form(N_("Saved model (JSON)"), "file"),
        ),
        "file": Setting(MODELS, "FILE", N_("The table of new subjects."), path),
        "at": Setting(
            MODELS,
            "TIME",
            N_("A horizon, for a Cox model."),
            many=True,
            commas=True,
            form=Form(N_("Time points, for a Cox model"), "text", example=N_("1y, 3y, 5y")),
        ),
    }
    | {name: replace(Options.settings()[name], excludes=()) for name in _READING},
    run=_predict,
    examples=["rocwise predict model.json new.xlsx -o risks.xlsx"],
    arguments=("model", "file"),
    table="file",
    writes=N_("Write the table with its risks, as .xlsx or .csv."),
)
