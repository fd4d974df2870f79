from tests.contract import ONE, Study

CASES = {
    "hull": Study(ONE | {"hull": True, "smooth": "binormal"}, "convex hull"),
}
