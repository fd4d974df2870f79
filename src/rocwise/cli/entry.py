"""Starting the command in the user's language, and ending it with the right exit code."""

import atexit
import gc
import sys
from collections.abc import Sequence
from itertools import pairwise

import click

from rocwise import __version__
from rocwise.cli import analyze, app, demo, subcommands
from rocwise.cli.parsing import Command, Commands, explain, switch
from rocwise.cli.printing import keep_every_character, whole_output
from rocwise.errors import RocwiseError
from rocwise.i18n import LANGUAGES, N_, _, interface, language

BAD_INPUT = 2
INTERRUPTED = 130
CLOSED_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``rocwise`` and give its exit code. Only results go to standard output."""
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        _spare_the_collector()
    keep_every_character()
    with interface("command"), language(_language_among(words)):
        try:
            with whole_output(), _rocwise().make_context("rocwise", words) as context:
                context.meta[analyze.OWN_PROCESS] = argv is None
                context.command.invoke(context)
        except click.exceptions.Exit as done:
            return done.exit_code
        except (RocwiseError, click.UsageError) as error:
            text = explain(error) if isinstance(error, click.UsageError) else error
            click.echo(_("Error: {error}", error=text), err=True)
            return BAD_INPUT
        except KeyboardInterrupt:
            click.echo("\n" + _("Stopped."), err=True)
            return INTERRUPTED
        except BrokenPipeError:
            return CLOSED_PIPE
        except OSError as error:
            click.echo(_("Error: {error}", error=_failure(error)), err=True)
            return BAD_INPUT
    return 0


def _spare_the_collector() -> None:
    """Look for cycles seldom, and not at exit: that search took a sixth of a report's time."""
    gc.set_threshold(30_000)
    atexit.register(gc.freeze)


def _failure(error: OSError) -> str:
    return _(
        "Reading or writing failed, so the output is not complete ({reason}). "
        "Check that the files are still there and that the disk has room.",
        reason=error,
    )


def _language_among(words: list[str]) -> str | None:
    """Find ``--lang`` before parsing, since help and errors in parsing need it."""
    named = [value for flag, value in pairwise(words) if flag == "--lang"]
    named += [word.removeprefix("--lang=") for word in words if word.startswith("--lang=")]
    return next((code for code in named if code in LANGUAGES), None)


def commands() -> list[Command]:
    """Make every command, in the order of the help."""
    return [analyze.command(), demo.command(), *subcommands.commands(), app.command()]


def _rocwise() -> click.Command:
    def start(version: bool, lang: str | None) -> None:
        context = click.get_current_context()
        if version:  # as bytes, so that a script finds no byte-order mark before it
            sys.stdout.buffer.write(f"rocwise {__version__}\n".encode())
            context.exit()
        if context.invoked_subcommand is None:
            click.echo(context.get_help())
            context.exit()

    return Commands(
        N_("ROC, precision-recall and cut-off analysis, from a table to a report."),
        commands(),
        [switch("--version", N_("Show the version."))],
        start,
    )
