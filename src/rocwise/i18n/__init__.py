"""Every word that a user reads, in English or Chinese.

A message is written in English where it is used, with ``str.format`` fields. Its Chinese stands
in the gettext catalogue ``zh.po`` of the same analysis, measure or package, or in this folder's
if several use it. ``python run.py translate`` files the texts and compiles each ``zh.mo``.
"""

from rocwise.i18n.catalogue import LANGUAGES, N_, _, current_language, language
from rocwise.i18n.message import Listing, Message, Option, interface

__all__ = [
    "LANGUAGES",
    "N_",
    "Listing",
    "Message",
    "Option",
    "_",
    "current_language",
    "interface",
    "language",
]
