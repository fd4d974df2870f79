from tests.analyses.readers.simulated import COLUMNS, long_table, wide_table
from tests.contract import Study

LONG = {"truth": "truth", "scores": "rating", **COLUMNS}
OWN = {"lacks": "areas distributions cutoffs", "figures": "roc forest"}

CASES = {
    "long": Study(
        LONG | {"cutoff": 3, "plan": 0.05},
        "Obuchowski-Rockette",
        long_table(),
        adds="readers reader-plan",
        cautions="small-pilot",
        **OWN,
    ),
    "wide": Study(
        {"truth": "truth", "scores": "R*", "modalities": "CT,MRI,US", "margin": 0.05},
        "non-inferior",
        wide_table(long_table(3, ("CT", "MRI", "US")).slice(7)),
        adds="readers",
        cautions="incomplete-design",
        **OWN,
    ),
    "algorithm": Study(
        {"truth": "truth", "scores": "rating", "reader": "reader", "case": "case"}
        | {"algorithm": "R1", "fixed": "readers", "cutoff": 3},
        "To compare R1 with the readers' mean",
        long_table(modalities=("CT",)),
        adds="readers",
        **OWN,
    ),
}
