"""The account of the subjects has no options; the study counts them as it reads the table."""

from rocwise.study.spec import AnalysisSpec

SPEC = AnalysisSpec(package=__package__, figures=("flow",))
