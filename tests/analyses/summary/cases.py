from tests.contract import ONE, Study

CASES = {
    "one": Study(ONE, "Diagnostic performance"),
}
