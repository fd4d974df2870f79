"""Time every study, every function, and the growth along each axis.

A table that is run whole is written to its section of docs/performance-table.md.
"""

import argparse
import os
import time

from benchmarks import functions, growth, studies, table
from rocwise.ranking import jit_policy

TABLES = {
    "studies": ("Every study", studies),
    "growth": ("Ten times the size", growth),
    "functions": ("Every function", functions),
}
MOST = 1e7


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the rows that match it")
    parser.add_argument("--most", type=float, default=MOST, help="the most rows, such as 1e4")
    parser.add_argument("--table", choices=TABLES, help="only this one")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # for the cold commands
    jit_policy.WAIT = True  # the kernels are loaded, as in a long process
    jit_policy.worth_compiling(jit_policy.REPAID_AFTER)
    for name in [options.table] if options.table else TABLES:
        (title, module), lines, started = TABLES[name], [], time.perf_counter()
        for text in module.lines(options.pattern, options.most):
            lines.append(text)
            print(text, flush=True)
        print(f"\n{title}: {time.perf_counter() - started:.0f} s\n")
        if not options.pattern and options.most == MOST:
            command = f"`python -m benchmarks.wide --table {name}` on {table.machine()}"
            text = "\n".join([command, "", module.METHOD, "", *lines])
            table.write_section("performance-table.md", title, text)


if __name__ == "__main__":
    main()
