"""Reading tables as people save them."""

from rocwise.io.files.describe import Column
from rocwise.io.files.opening import open_table
from rocwise.io.files.origin import Origin
from rocwise.io.files.source import Upload
from rocwise.io.files.table import Table

__all__ = ["Column", "Origin", "Table", "Upload", "open_table"]
