"""The errors that rocwise raises. Each names the cause and the fix, in the user's language."""

from rocwise.i18n import N_, Message


class RocwiseError(Exception):
    """Base of all our errors.

    It is made from an English template and its fields. ``about`` names the option whose value
    is at fault, so that a form can show the message beside it.
    """

    def __init__(self, template: str, /, *, about: str | None = None, **fields: object) -> None:
        super().__init__(template)
        self.message, self.about = Message(template, **fields), about

    def __str__(self) -> str:
        return str(self.message)


class InputError(RocwiseError, ValueError):
    """The data or an option cannot be used as given."""


class UndefinedError(InputError):
    """The statistic has no value on these rows, such as an AUC with one class."""


class UnsupportedError(InputError):
    """The method cannot honour this kind or size of input, and will not approximate it."""


class MissingExtraError(RocwiseError, ImportError):
    """An optional part of rocwise is not installed."""


def missing_extra(name: str) -> MissingExtraError:
    return MissingExtraError(
        N_('This needs the {name} extra. In the rocwise folder, run: pip install ".[{name}]"'),
        name=name,
    )
