"""The summary has no options, and computes nothing."""

from rocwise.study.spec import AnalysisSpec

SPEC = AnalysisSpec(package=__package__)
