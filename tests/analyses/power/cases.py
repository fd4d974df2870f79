from tests.contract import Command

CASES = {
    "two-aucs": Command("power --auc 0.85 --versus 0.75 --power 0.8", "give 80.0% power"),
}
