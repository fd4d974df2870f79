from tests.analyses.meta.test_meta import COLUMNS, EXPECTED, ORDINARY
from tests.contract import Study

SECTIONS = {"adds": "meta", "lacks": "subjects distributions areas cutoffs"}
FIGURES = "paired-forest sroc funnel"
CASES = {
    "binomial": Study(COLUMNS, "We included 14 studies", ORDINARY, **SECTIONS, figures=FIGURES),
    "normal": Study(
        COLUMNS | {"pooling": "normal", "methods": "standard", "study": "name"},
        "restricted maximum likelihood",
        EXPECTED["five_studies"]["counts"] | {"name": list("ABCDE")},
        **SECTIONS,
        figures=FIGURES,
        cautions="few-studies",
    ),
}
