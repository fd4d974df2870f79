"""A band is drawn with its curve, and has no table."""

from rocwise.study.chapter import Chapter

CHAPTER = Chapter()
