"""Reader studies against MRMCaov, on the studies of Van Dyke and Franken."""

import rocwise as rw
from rocwise.analyses.readers.accuracy import Request
from rocwise.analyses.readers.compute import Variance
from tests.reference import cases, check, rows

COLUMNS = {"reader": "reader", "case": "case", "modality": "modality"}


def opened(case):
    given = case["given"]
    study = rw.readers(
        "truth", "rating", **COLUMNS, data=rows(case), algorithm=given.get("algorithm")
    )
    how = {name: given[name] for name in ("metric", "threshold", "covariance") if name in given}
    return study, how | ({} if given["fixed"] == "nothing" else {given["fixed"]: "fixed"})


def limits(estimate, df):
    names = {"estimate": "value", "standard_error": "se", "lower": "low", "upper": "high"}
    return {key: getattr(estimate, name) for key, name in names.items()} | {"df": df}


def mean(study, modality, how):
    request = Request(**how)
    panel = study.panels.of_readers(modality, study.readers, request)
    df = Variance.of([panel], request.fixed).standard_error.df
    return limits(study.mean(modality, ci="standard", **how), df)


def values(by_reader):
    return {str(reader): each.value for reader, each in by_reader.items()}


@cases("readers", "reader_study")
def test_two_modalities(case):
    study, how = opened(case)
    found = study.compare(1, 2, **how)
    squared = found.statistic**2
    check(
        case,
        by_reader={str(m): values(study.by_reader(m, **how)) for m in (1, 2)},
        modalities={str(m): mean(study, m, how) for m in (1, 2)},
        difference=limits(found.difference, found.df),
        test={
            "f": squared,
            "chi_square": squared,
            "df": 1,
            "df1": 1,
            "df2": found.df,
            "p_value": found.p_value,
        },
        variance_components=study.variance_components(**how),
    )


@cases("readers", "standalone_vs_readers")
def test_an_algorithm_against_the_mean_reader(case):
    study, how = opened(case)
    found = study.compare_algorithm(ci="standard", **how)
    check(
        case,
        algorithm=found.first.value,
        by_reader=values(study.by_reader(**how)),
        readers=mean(study, study.modalities[0], how),
        difference=limits(found.difference, found.df),
        p_value=found.p_value,
    )
    if len(study.readers) > 3:
        assert study.compare_algorithm(**how).p_value == found.p_value
