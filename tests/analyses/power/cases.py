from tests.contract import Command

CASES = {
    "two-aucs": Command("power --auc 0.85 --versus 0.75 --power 0.8", "have 80% power"),
    "buderer": Command("power --sensitivity 0.9 --width 0.1 --prevalence 0.2", "692 subjects"),
}
