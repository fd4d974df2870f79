"""A study from end to end: a table and options in, findings out."""

from dataclasses import replace
from typing import Any

from rocwise.analyses.comparison.tests import Tests, check_metrics
from rocwise.analyses.curves.spec import score_result
from rocwise.errors import InputError, UndefinedError
from rocwise.i18n import Option, _
from rocwise.io.files import Origin
from rocwise.io.out_of_core.opening import open_large
from rocwise.measures.calibration.spec import check_risks_found, reclassifications
from rocwise.measures.cutoffs.spec import check_rules
from rocwise.study.applicable import check_applicable, check_options
from rocwise.study.cohort import MOST_SUBGROUPS, Cohort, Predictor
from rocwise.study.complete import check_gaps, complete_rows
from rocwise.study.conditions import filter_rows
from rocwise.study.derived import derive_outcome
from rocwise.study.findings import Findings, Group, Result, RowCounts
from rocwise.study.grouping import check_sets_left, make_groups
from rocwise.study.identity import cluster_cautions, id_cautions, shares_clusters
from rocwise.study.job import Job
from rocwise.study.layouts import open_rows, with_stacked_names
from rocwise.study.options import Options
from rocwise.study.predictors import real_names
from rocwise.study.reading import needed_columns, read_cohort
from rocwise.study.subjects import check_subjects


def run(data: Any, options: Options) -> Findings:
    """Analyse anything that `rocwise.io.files.open_table` opens, or a table larger than memory."""
    options = with_stacked_names(options)
    check_options(options)
    origin, cohort, rows = _read(data, options)
    check_applicable(options, cohort)
    general = [*check_gaps(rows, options.missing), *cluster_cautions(cohort), *id_cautions(cohort)]
    options = replace(options, names=real_names(options, cohort))
    cohort, planned = _complete_plan(cohort, options)
    groups = make_groups(cohort, planned)
    findings = Findings(
        design=cohort.design,
        options=options,
        origin=origin,
        rows=rows,
        columns={"truth": cohort.truth.name} | {role: c.name for role, c in cohort.roles.items()},
        positive=cohort.positive,
        negative=cohort.negative,
        classes=cohort.classes,
        results=_results(groups, planned),
    )
    check_risks_found(options, findings.results)
    tests = _tests(findings, separate=not shares_clusters(cohort, "by"))
    return replace(
        findings,
        general=(*general, *tests.cautions),
        comparisons=tuple(tests.contrasts),
        overall=tuple(tests.overall),
        **_across_scores(findings, groups),
    )


def _read(data: Any, options: Options) -> tuple[Origin, Cohort, RowCounts]:
    """Give the complete rows, with an account of the others."""
    needs = needed_columns(options)
    if dataset := open_large(data, needs, options.memory, options.encoding):
        from rocwise.study.large import read_large

        return dataset.origin, *read_large(dataset, options)
    whole = open_rows(data, options)
    table = derive_outcome(filter_rows(whole, options.where), options)
    read = read_cohort(table, options)
    cohort, rows = complete_rows(read, table, whole.height, options.missing)
    check_sets_left(read, cohort, rows)
    check_subjects(table, read, options)
    return whole.origin, cohort, rows


def _complete_plan(cohort: Cohort, options: Options) -> tuple[Cohort, Options]:
    """Add what the options imply, and check the rules and metrics against the predictors."""
    scores = [each for each in cohort.predictors if each.kind in ("score", "category")]
    if options.combine:
        both = Predictor(_("Combination"), "combination", tuple(each.columns[0] for each in scores))
        ranked = (each for each in cohort.predictors if each.kind != "category")
        cohort = replace(cohort, predictors=(*ranked, both))
    check_rules(options, [each.name for each in cohort.predictors])
    check_metrics(options, {each.kind for each in cohort.predictors} - {"combination"})
    if cohort.n_subgroups() > MOST_SUBGROUPS:
        if cohort.design in ("survival", "detections") or options.predicted:
            raise InputError(
                "{option} makes over {n} subgroups, too many to report one by one.",
                option=Option("by"),
                n=MOST_SUBGROUPS,
                about="by",
            )
        options = replace(options, gauc=options.gauc or "size")
    return cohort, options


def _results(groups: dict[Group, Cohort], options: Options) -> tuple[Result, ...]:
    """Work through the training rows first, since the other sets use what is learnt there."""
    if options.total_positives is not None:
        from rocwise.analyses.detections.spec import detector_results

        return detector_results(groups, options)
    found: dict[Group, list[Result]] = {group: [] for group in groups}
    training = next((group.split for group in groups if group.training), None)
    fitted = None
    for group in sorted(groups, key=lambda group: group.held_out):
        taught = (
            found.get(replace(group, split=training, training=True), []) if group.held_out else []
        )
        for place, predictor in enumerate(groups[group].predictors):
            job = Job(predictor, groups[group], group, options, taught[place] if taught else None)
            try:
                result = _result(job, fitted)
            except UndefinedError as error:
                if group.by is None:
                    raise _in_group(error, group) from None
                result = job.result(None, reason=error.message)
            fitted = result if result.combination is not None else fitted
            found[group].append(result)
    return tuple(result for results in found.values() for result in results)


def _result(job: Job, fitted: Result | None) -> Result:
    """Do one job. Each kind of study is imported only when it is met."""
    kind, design = job.predictor.kind, job.cohort.design
    if kind == "combination":
        from rocwise.analyses.models.spec import combination_result

        return combination_result(job, fitted)
    if kind != "score":
        from rocwise.analyses.multiclass.spec import labels_result, model_result

        return labels_result(job) if kind == "labels" else model_result(job)
    if design == "survival":
        from rocwise.analyses.survival.spec import timed_result

        return timed_result(job)
    return score_result(job)


def _in_group(error: UndefinedError, group: Group) -> UndefinedError:
    if group.split is None:
        return error
    return UndefinedError(
        "In the set {split!r}: {error}", split=group.split, error=error.message, about="split"
    )


def _tests(findings: Findings, *, separate: bool) -> Tests:
    """Compare the scores in each set of rows, and subgroups that are ``separate`` samples."""
    tests = Tests(findings.options)
    if findings.design == "detections":
        return tests
    subgroups: dict[tuple[Any, ...], list[Result]] = {}
    for group, results in findings.groups.items():
        if group.by is None:
            tests.add(results, paired=True)
            continue
        for result in results:
            subgroups.setdefault((group.split, group.at, result.name), []).append(result)
    for family in subgroups.values() if separate else ():
        tests.add(family, paired=False)
    return tests


def _across_scores(findings: Findings, groups: dict[Group, Cohort]) -> dict[str, Any]:
    """Give the hull across classifiers and the reclassification, in each set of rows."""
    options = findings.options
    sets = {group: results for group, results in findings.groups.items() if group.by is None}
    found: dict[str, Any] = {}
    if options.predicted and findings.design == "binary":
        from rocwise.analyses.multiclass.spec import classifier_hull

        found["hulls"] = {group: classifier_hull(groups[group]) for group in sets}
    if options.nri:
        changes = (reclassifications(options, results) for results in sets.values())
        found["reclassifications"] = tuple(change for each in changes for change in each)
    return found
