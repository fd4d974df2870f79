from tests.contract import ONE, Study

CASES = {
    "simultaneous": Study(ONE | {"band": "simultaneous"}, "simultaneous"),
}
