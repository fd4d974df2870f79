"""Areas, and comparisons of them."""

import rocwise as rw
from benchmarks.coverage.study import Method, covers, rejects

METHODS = [
    Method("AUC", lambda s: covers(s.curve().auc(), s.scenario.population().auc)),
    Method(
        "DeLong, paired", lambda s: rejects(rw.compare(s.curve(), s.curve(1), paired=True)), True
    ),
    Method(
        "DeLong, unpaired",
        lambda s: rejects(rw.compare(s.curve(), s.another().curve(), paired=False)),
        True,
    ),
]
