"""Names and paths that a shell may change, and a program that records what it was given."""

import json

WORDS = [
    "fit$prob",
    "$(1)",
    "D:\\data\\",
    "D:\\my data\\",
    "\\\\server\\病例 2024\\a.xlsx",
    "NEUT%",
    "%TEMP%",
    "10%TEMP%x",
    '5" disc',
    'a\\"b',
    '"quoted"',
    "“阳性”",
    "‘a’",
    "Crohn's",
    "`a b`",
    "age>=65",
    "<0.01",
    "≥3",
    "R&D",
    "a|b",
    "a^2",
    "a,b",
    "a;b",
    "IL-6 (pg/mL)",
    "{a}",
    "@a",
    "#1",
    "p_*",
    "~",
    "yes!",
    "-0.5",
    "-a.b",
    "-a:b",
    "007",
    "1e3",
    "",
]
# Each alone, and all in one line, where those that are safe alone follow those that are not.
LINES = [["--score", word, "-o", "a.docx"] for word in WORDS] + [WORDS]

ECHO = "import json, sys\nprint(json.dumps(sys.argv[1:]), file=open('received.txt', 'a'))\n"


def received(folder):
    return [json.loads(line) for line in (folder / "received.txt").read_text().splitlines()]
