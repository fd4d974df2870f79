"""Fill in what nobody should copy by hand: the navigation, the public names and the changelog."""

import re
from inspect import isclass, isfunction
from pathlib import Path

from jinja2 import Template

import rocwise

CHANGELOG = Path(__file__).parents[2] / "CHANGELOG.md"


def public(test):
    return sorted(name for name in rocwise.__all__ if test(getattr(rocwise, name)))


def with_navigation(contents):
    """Make each section of a page of contents a part of the sidebar, with the pages it lists."""
    trees = []
    for section in contents.split("\n## ")[1:]:
        caption = section.partition("\n")[0]
        pages = re.findall(r"^(?:-|\|) \[(.+?)\]\(([^)#]+)\.(?:md|rst)\)", section, re.MULTILINE)
        entries = "".join(f"{title} <{page}>\n" for title, page in pages)
        if entries:
            trees.append(f"```{{toctree}}\n:hidden:\n:caption: {caption}\n{entries}```")
    return "\n\n".join([contents, *trees])


def fill_in(app, page, source):
    text = source[0]
    if page == "changelog":
        app.env.note_dependency(CHANGELOG)
        text = CHANGELOG.read_text("utf-8").replace("](docs/", "](")
    elif page.startswith("reference/"):
        names = {"functions": public(isfunction), "classes": public(isclass)}
        text = Template(text).render(names, metrics=rocwise.metrics._OWN)
    elif page in ("methods/README", "coverage/README"):
        text += "\n\n```{toctree}\n:hidden:\n:glob:\n*\n```"
    elif page in ("index", "api", "studies/README", "studies/README.zh"):
        text = with_navigation(text)
    source[0] = text.replace("](../CHANGELOG.md", "](changelog.md")


def mark_language(app, page, template, context, doctree):
    """Tell the browser which pages are Chinese, so that it chooses their fonts."""
    if page.endswith(".zh"):
        context["language"] = "zh-CN"


def setup(app):
    app.connect("source-read", fill_in)
    app.connect("html-page-context", mark_language)
