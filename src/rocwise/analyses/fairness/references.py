"""The sources of the measures of fairness."""

from rocwise.results.method import Reference

BORKAN_2019 = Reference(
    "borkan2019",
    "Borkan D, Dixon L, Sorensen J, Thain N, Vasserman L. Nuanced metrics for measuring unintended "
    "bias with real data for text classification. In: Companion Proceedings of the 2019 World Wide "
    "Web Conference. 2019:491-500.",
)
