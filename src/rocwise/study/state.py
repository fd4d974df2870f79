"""The stored form of a study: its options, its checked columns and the facts of its input.

Findings are never stored, but worked out again from these. The keys are a file format.
"""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

import polars as pl

from rocwise.errors import InputError, UnsupportedError
from rocwise.forks import needs_polars
from rocwise.i18n import language
from rocwise.io.files import Origin
from rocwise.io.state import State
from rocwise.study.cohort import Cohort, Predictor
from rocwise.study.findings import Findings, LeftOut, RowCounts
from rocwise.study.options import Options
from rocwise.study.record import to_dict
from rocwise.study.run import run, run_cohort
from rocwise.validation.column import Labels, Numbers


def study_state(findings: Findings) -> State:
    """Give the state. Outside memory it holds where the rows are, and the JSON report."""
    options, origin, data = findings.options, findings.origin, findings.large_data
    # Defaults are kept too, since a later release may have others.
    unset = (None, ())
    state: State = {
        "options": {k: v for k, v in vars(options).items() if v not in unset and v is not False}
    }
    if data is None:
        state |= {"cohort": _cohort_state(findings.cohort), "rows": asdict(findings.rows)}
    elif isinstance(data, Path | pl.LazyFrame):
        with language(options.lang):
            state |= {"data": str(data) if origin.paths else data, "report": to_dict(findings)}
    else:
        raise UnsupportedError(
            "An Analysis on Spark or DuckDB cannot be pickled, since its rows stay there. "
            "Save its report instead."
        )
    return state | {"origin": vars(origin) | {"paths": [str(path) for path in origin.paths]}}


def findings_from(state: State, options: Options) -> Findings:
    """Run a stored study again."""
    origin = object.__new__(Origin)  # its files may be gone, so they are not looked at
    vars(origin).update(state["origin"], paths=tuple(map(Path, state["origin"]["paths"])))
    if "data" in state:
        return _run_large(state["data"], origin, options)
    left_out = tuple(LeftOut(**each) for each in state["rows"]["left_out"])
    rows = RowCounts(**state["rows"] | {"left_out": left_out})
    return run_cohort(_cohort(state["cohort"], options), rows, origin, options)


@needs_polars
def _run_large(data: Any, stored: Origin, options: Options) -> Findings:
    if all(map(os.path.exists, stored.paths)):
        findings = run(data, options)
        found = findings.origin
        if found.stamps == stored.stamps or found.sha256 == stored.sha256:
            return findings
    raise InputError(
        "This Analysis holds no rows, since they were too many, and {path} has changed or gone. "
        "Put it back, or run the analysis again.",
        path=data,
    )


def _cohort_state(cohort: Cohort) -> State:
    return {
        "design": cohort.design.key,
        "truth": _column_state(cohort.truth),
        "predictors": [
            {"name": each.name, "kind": each.kind, "lower": each.lower}
            | {"columns": list(map(_column_state, each.columns))}
            for each in cohort.predictors
        ],
        "roles": {role: _column_state(column) for role, column in cohort.roles.items()},
        "incomplete": {role: _column_state(column) for role, column in cohort.incomplete.items()},
        "covariates": list(map(_column_state, cohort.covariates)),
        "positive": cohort.positive,
        "negative": cohort.negative,
        "classes": cohort.classes,
        "cautions": cohort.cautions,
    }


def _cohort(state: State, options: Options) -> Cohort:
    designs = {spec.design.key: spec.design for spec in options.analyses if spec.design}
    predictors = (
        Predictor(each["name"], each["kind"], tuple(map(_column, each["columns"])), each["lower"])
        for each in state["predictors"]
    )
    return Cohort(
        designs[state["design"]],
        _column(state["truth"]),
        tuple(predictors),
        {role: _column(column) for role, column in state["roles"].items()},
        positive=state["positive"],
        negative=state["negative"],
        classes=state["classes"],
        covariates=tuple(map(_column, state["covariates"])),
        roles_with_gaps=options.roles_with_gaps,
        incomplete={role: _column(column) for role, column in state.get("incomplete", {}).items()},
        cautions=state["cautions"],
    )


def _column_state(column: Labels | Numbers) -> State:
    if isinstance(column, Labels):
        return {"name": column.name, "codes": column.codes, "values": column.values}
    return {key: getattr(column, key) for key in ("name", "values", "missing", "words", "cautions")}


def _column(state: State) -> Labels | Numbers:
    return Labels(**state) if "codes" in state else Numbers(**state)
