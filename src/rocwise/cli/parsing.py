"""click's commands and options, with help and errors in the user's language."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import click

from rocwise.document.prose import sentences
from rocwise.errors import InputError
from rocwise.i18n import N_, Listing, _
from rocwise.registry import AnalyzeOptions
from rocwise.study.repeat import flag
from rocwise.study.settings import Setting

GENERAL = N_("General")


class Flag(click.Option):
    """An option made from a `Setting`. click would keep the last of two values; this refuses."""

    def __init__(self, names: Sequence[str], setting: Setting) -> None:
        kind: dict[str, Any] = {"multiple": True} if setting.metavar else {"is_flag": True}
        super().__init__(names, callback=_checked, **kind)
        self.setting = setting

    def help_row(self) -> tuple[str, str]:
        setting = self.setting
        text = [_(setting.help)]
        if setting.choices:
            text.append(_("One of: {choices}.", choices=Listing(setting.choices, most=None)))
        if setting.default is not None:
            text.append(_("Default: {value}.", value=setting.default))
        if setting.many and not setting.commas:
            text.append(_("May be repeated."))
        return f"{', '.join(self.opts)} {setting.metavar}".strip(), sentences(text)


def _checked(context: click.Context, option: click.Parameter, given: Any) -> Any:
    assert isinstance(option, Flag) and option.name is not None
    setting = option.setting
    if not setting.metavar or not given:
        return given or None
    if len(given) > 1 and not setting.many:
        raise InputError("{flag} can be given only once.", flag=option.opts[-1])
    if option.name != "output":  # An ASCII locale leaves other bytes undecoded, as paths need.
        given = [word.encode(errors="surrogateescape").decode(errors="replace") for word in given]
    return setting.value(option.name, given if setting.many else given[0])


def analysis_flags(names: Iterable[str] | None = None) -> list[Flag]:
    """Make the flags of all the options of an analysis, or of some."""
    return [
        Flag([flag(name), name], setting)
        for name, setting in AnalyzeOptions.settings().items()
        if names is None or name in names
    ]


def switch(name: str, help: str) -> Flag:
    """Make a flag that takes no value."""
    return Flag([name], Setting(GENERAL, "", help))


class Command(click.Command):
    """A command with ``--lang`` and ``--help``. ``summary`` is a text of the catalogue."""

    def __init__(
        self,
        name: str,
        summary: str,
        params: Sequence[click.Parameter],
        callback: Callable[..., None],
        *,
        usage: str = "[OPTIONS]",
        examples: Sequence[str] = (),
        **how: Any,
    ) -> None:
        if all(param.name != "lang" for param in params):
            (lang,) = analysis_flags(["lang"])
            params = [*params, Flag(["--lang"], replace(lang.setting, topic=GENERAL))]
        asking = {"help_option_names": ["-h", "--help"]}
        super().__init__(
            name, context_settings=asking, callback=callback, params=list(params), **how
        )
        self.summary, self.usage, self.examples = summary, usage, examples

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        takes_extra, ctx.allow_extra_args = ctx.allow_extra_args, True
        extra = super().parse_args(ctx, args)
        if extra and not takes_extra:
            raise InputError(
                "{words} was not expected. Repeat a flag for each of its values, and put quotes "
                "around patterns and names with spaces.",
                words=Listing(extra, quoted=True),
            )
        return extra

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        """Give the rows of the help under each heading."""
        found: dict[str, list[tuple[str, str]]] = {}
        for param in self.params:
            if isinstance(param, Flag):
                found.setdefault(param.setting.topic, []).append(param.help_row())
        found.setdefault(GENERAL, []).append(("-h, --help", _("Show this help.")))
        return found

    def get_help(self, ctx: click.Context) -> str:
        from rocwise.cli.printing import as_terminal_text
        from rocwise.document.outline import Facts, Paragraph

        usage = Paragraph(f"{ctx.command_path} {self.usage}", "command")
        examples = [Paragraph(line, "command") for line in self.examples]
        sections = {_("Usage"): [usage, Paragraph(_(self.summary)), *examples]}
        flags = {_(topic): [Facts(tuple(rows))] for topic, rows in self.sections().items()}
        return as_terminal_text(sections | flags)


class Commands(Command, click.Group):
    """The command that holds the others."""

    def __init__(
        self,
        summary: str,
        commands: Sequence[Command],
        params: Sequence[click.Parameter],
        callback: Callable[..., None],
    ) -> None:
        how: dict[str, Any] = {"commands": commands, "invoke_without_command": True}
        super().__init__("rocwise", summary, params, callback, usage="COMMAND [OPTIONS]", **how)
        self.rows = [(str(command.name), command.summary) for command in commands]

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in self.commands:
            raise InputError(
                "There is no command {name!r}. The commands are {commands}.",
                name=args[0],
                commands=Listing(self.commands),
            )
        return super().resolve_command(ctx, args)

    def sections(self) -> dict[str, list[tuple[str, str]]]:
        rows = [(name, _(summary)) for name, summary in self.rows]
        return {N_("Commands"): rows} | super().sections()


def explain(error: click.UsageError) -> str:
    """Put one of click's errors in our own words, which have a translation."""
    if isinstance(error, click.NoSuchOption):
        if error.possibilities:
            nearest = error.possibilities[0]
            return _(
                "There is no option {flag}. Did you mean {nearest}?",
                flag=error.option_name,
                nearest=nearest,
            )
        return _("There is no option {flag}. See --help for the options.", flag=error.option_name)
    if isinstance(error, click.BadOptionUsage):
        if "does not take" in error.message:
            return _("{flag} takes no value.", flag=error.option_name)
        return _("{flag} needs a value.", flag=error.option_name)
    return error.format_message()
