"""The error for rows that do not fit in the temporary folder."""

import tempfile

from rocwise.errors import RocwiseError


def temporary_folder_full(error: OSError) -> RocwiseError:
    return RocwiseError(
        "The temporary folder {folder} cannot hold the rows while they are sorted "
        "({reason}). Free some space there, or name another in the variable TMPDIR.",
        folder=tempfile.gettempdir(),
        reason=error.strerror,
    )
