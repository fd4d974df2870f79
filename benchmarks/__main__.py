"""Time rocwise beside its peers, and print each ratio with its target.

Unless groups are named or --quick is given, the table is written to docs/performance-table.md.
"""

import argparse
import importlib
import os
import pkgutil
import re
import subprocess
import sys

import numpy as np

from benchmarks import speed, table
from benchmarks.headline import HEADLINE, IN_FULL

GROUPS = [module.name for module in pkgutil.iter_modules(speed.__path__)]
QUICK_GROUPS = ["loop", "binary", "uncertainty", "start"]


def print_rows(group, options):
    waiting = set(HEADLINE.get(group, ()))
    quick = group not in IN_FULL if options.headline else options.quick
    for row in importlib.import_module(f"benchmarks.speed.{group}").rows(quick):
        matched = {pattern for pattern in waiting if re.search(pattern, row.work)}
        if matched or not options.headline:
            print(table.row_line(row), flush=True)
        waiting -= matched
        if options.headline and not waiting:
            return


def run_group(group, options, lines):
    """Time a group in a process of its own, so that a crash takes no other row with it."""
    flags = ["--here", *["--quick"] * options.quick, *["--headline"] * options.headline]
    command, env = [sys.executable, "-m", "benchmarks", *flags], os.environ | {"PYTHONUTF8": "1"}
    found = []
    with subprocess.Popen(
        [*command, group], env=env, stdout=subprocess.PIPE, encoding="utf-8"
    ) as run:
        for text in run.stdout:
            if text.startswith("| "):
                found.append(text.rstrip())
                print(found[-1], flush=True)
    for pattern in HEADLINE[group] if options.headline else ():
        if not any(re.search(pattern, text.split("|")[1].strip()) for text in found):
            found.append(table.absent_line(pattern))
            print(found[-1], flush=True)
    lines += found
    return run.returncode


def use_other_sort():
    """Make NumPy in the groups' processes do without AVX-512 or, lacking that, all its extras."""
    found = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    widest = [name for name in found if name.startswith(("AVX512", "X86_V4"))]
    os.environ["NPY_DISABLE_CPU_FEATURES"] = " ".join(widest or found)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", help=f"any of {', '.join(GROUPS)}; all by default")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--headline", action="store_true", help="the rows of docs/performance.md")
    part.add_argument("--quick", action="store_true", help="a few rows, in about a minute")
    parser.add_argument("--other-sort", action="store_true", help="with NumPy's slower sort")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return print_rows(options.groups[0], options)
    known = list(HEADLINE) if options.headline else GROUPS
    if unknown := set(options.groups) - set(known):
        parser.error(f"{', '.join(unknown)}: choose from {', '.join(known)}")
    if options.other_sort:
        use_other_sort()
    print(table.machine(), "", table.HEAD, sep="\n", flush=True)
    groups, lines = options.groups or (QUICK_GROUPS if options.quick else known), []
    failed = [group for group in groups if run_group(group, options, lines)]
    if not (options.groups or options.quick):
        title = "Headline rows" if options.headline else "Every row"
        title += ", with NumPy's other sort" * options.other_sort
        text = "\n".join([table.machine(), "", table.HEAD, *lines])
        table.write_section("performance-table.md", title, text)
        if options.headline and not options.other_sort:
            table.write_summary(lines)
    return f"failed: {', '.join(failed)}" if failed else None


if __name__ == "__main__":
    sys.exit(main())
