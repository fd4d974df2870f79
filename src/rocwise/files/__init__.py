"""Reading tables as people save them."""

from rocwise.files.describe import Column
from rocwise.files.opening import open_table
from rocwise.files.origin import Origin
from rocwise.files.source import Upload
from rocwise.files.table import Table

__all__ = ["Column", "Origin", "Table", "Upload", "open_table"]
