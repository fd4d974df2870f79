"""``python -m benchmarks.coverage TOPIC`` prints a topic's tables; it exits 1 if one misses."""

import argparse
import sys
from importlib import import_module

from benchmarks.coverage.study import WIDTH_RUNS, meets_standard, run, table

parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage")
parser.add_argument("topic", help="a module of benchmarks/coverage, such as areas")
parser.add_argument("--runs", type=int, default=2000, help="simulated studies per cell")
parser.add_argument("--most-runs", type=int, default=0, help="for a cell that is near its limit")
parser.add_argument("--width-runs", type=int, default=WIDTH_RUNS, help="for a mean width")
parser.add_argument("--only", default="", help="run the methods whose name holds this text")
arguments = parser.parse_args()

methods = import_module(f"benchmarks.coverage.{arguments.topic}").METHODS
chosen = [method for method in methods if arguments.only in method.name]
shares = run(chosen, arguments.runs, width_runs=arguments.width_runs, most_runs=arguments.most_runs)
print(table(shares))
sys.exit(any(m.default and not meets_standard(m, cells) for m, cells in shares.items()))
