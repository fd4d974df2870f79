"""``python -m benchmarks.coverage TOPIC`` prints a topic's tables; it exits 1 if one misses."""

import argparse
import sys
from importlib import import_module

from benchmarks.coverage.study import meets_standard, run, table

parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage")
parser.add_argument("topic", help="a module of benchmarks/coverage, such as areas")
parser.add_argument("--runs", type=int, default=2000, help="simulated studies per cell")
parser.add_argument("--only", default="", help="run the methods whose name holds this text")
arguments = parser.parse_args()

methods = import_module(f"benchmarks.coverage.{arguments.topic}").METHODS
shares = run([method for method in methods if arguments.only in method.name], arguments.runs)
print(table(shares))
sys.exit(not all(meets_standard(method, cells) for method, cells in shares.items()))
