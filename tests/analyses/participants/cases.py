from tests.contract import ONE, Study

CASES = {
    "filtered": Study(ONE | {"where": "g=1"}, "50 subjects", cautions="few-events"),
    "clustered": Study(ONE | {"cluster": "ward"}, "observations ("),
}
