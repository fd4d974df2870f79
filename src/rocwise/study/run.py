"""A study from end to end: a table and options in, findings out."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from rocwise.errors import UndefinedError
from rocwise.i18n import N_
from rocwise.io.files import Origin
from rocwise.io.out_of_core.opening import open_large
from rocwise.ranking.progress import progress
from rocwise.study.applicable import check_applicable, check_options
from rocwise.study.cohort import Cohort
from rocwise.study.complete import check_gaps, complete_rows
from rocwise.study.conditions import filter_rows
from rocwise.study.derived import derive_outcome
from rocwise.study.design import read_cohort
from rocwise.study.findings import Findings, Group, Result, RowCounts
from rocwise.study.grouping import check_sets_left
from rocwise.study.identity import cluster_cautions, id_cautions
from rocwise.study.job import Job
from rocwise.study.layouts import open_rows, with_stacked_names
from rocwise.study.options import Options
from rocwise.study.predictors import real_names
from rocwise.study.reading import needed_columns
from rocwise.study.spec import TypedStudy, subjects_of
from rocwise.study.subjects import check_subjects
from rocwise.study.value_names import with_value_names


def run(data: Any, options: Options) -> Findings:
    """Analyse anything that `rocwise.io.files.open_table` opens, or a table larger than memory."""
    if isinstance(data, TypedStudy):
        typed = run(data.columns, options.replace(**data.options))
        return replace(typed, origin=Origin(name=data.line, format="typed"))
    options = with_stacked_names(options)
    check_options(options)
    with progress(N_("Analysing")):
        with progress(N_("Reading the table")):
            origin, cohort, rows = _read(data, options)
        check_applicable(options, cohort)
        findings = run_cohort(cohort, rows, origin, options)
    if "data" in cohort.sampling:
        is_path = isinstance(data, str | PathLike)
        findings.large_data = Path(data).expanduser().absolute() if is_path else data
    return findings


def run_cohort(read: Cohort, rows: RowCounts, origin: Origin, options: Options) -> Findings:
    """Analyse columns that have been read and checked."""
    general = [*check_gaps(rows, options.missing), *read.cautions]
    general += [*cluster_cautions(read), *id_cautions(read)]
    cohort, planned = _prepare(read, options)
    groups = cohort.design.groups(cohort, planned)
    findings = Findings(
        design=cohort.design,
        options=options.replace(names=real_names(options, cohort)),
        origin=origin,
        rows=rows,
        cohort=read,
        columns={"truth": cohort.truth.name} | {role: c.name for role, c in cohort.roles.items()},
        positive=cohort.positive,
        negative=cohort.negative,
        classes=cohort.classes,
        results=_results(groups, planned),
        general=general,
    )
    for spec in options.analyses:
        if spec.conclude:
            spec.conclude(findings, cohort, dict(groups))
    return findings


def _read(data: Any, options: Options) -> tuple[Origin, Cohort, RowCounts]:
    """Give the complete rows, with an account of the others."""
    needs = needed_columns(options)
    if dataset := open_large(data, needs, options.memory, options.encoding):
        from rocwise.study.large import read_large

        return dataset.origin, *read_large(dataset, options)
    whole = open_rows(data, options)
    for spec in options.analyses:
        whole = spec.extend(whole, options) if spec.extend else whole
    table = derive_outcome(filter_rows(whole, options.where), options)
    read = with_value_names(read_cohort(table, options), options.value_names)
    cohort, rows = complete_rows(read, table, whole.height, options.missing)
    check_sets_left(read, cohort, rows)
    check_subjects(table, read, options)
    return whole.origin, cohort, replace(rows, unmatched=whole.unmatched)


def _prepare(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    for spec in options.analyses:
        if spec.prepare:
            cohort, options = spec.prepare(cohort, options)
    for spec in options.analyses:
        if spec.check:
            spec.check(cohort, options)
    return cohort, options


def _results(groups: Sequence[tuple[Group, Cohort]], options: Options) -> tuple[Result, ...]:
    """Work through the training rows first, since the other sets use what is learnt there."""
    found: list[list[Result]] = [[] for _ in groups]
    earlier: dict[int, list[Result]] = defaultdict(list)
    total = sum(len(rows.predictors) for _group, rows in groups)
    with progress(N_("Measuring each score"), total) as advance:
        for at, (group, rows) in sorted(enumerate(groups), key=lambda item: item[1][0].held_out):
            for place, predictor in enumerate(rows.predictors):
                result = _result(Job(predictor, rows, group, options, earlier[place]))
                earlier[place].append(result)
                found[at].append(result)
                advance()
    return tuple(result for results in found for result in results)


def _result(job: Job) -> Result:
    """Build a result and let every analysis add to it. Only a subgroup's may be undefined."""
    subject = subjects_of(job.options)[job.cohort.design.subject_of(job.predictor.kind)]
    try:
        result = subject.build(job)
        for spec in job.options.analyses:
            if spec.measure:
                spec.measure(job, result)
    except UndefinedError as error:
        if job.group.by is None:
            raise _in_group(error, job.group) from None
        result = job.result(None, reason=error.message)
    result.cautions = tuple(job.cautions)
    return result


def _in_group(error: UndefinedError, group: Group) -> UndefinedError:
    if group.split is None:
        return error
    return UndefinedError(
        "In the set {split!r}: {error}", split=group.split, error=error.message, about="split"
    )
