"""A plan is made before there is a table, so it has no part in the report of one."""

from rocwise.study.chapter import Chapter

CHAPTER = Chapter()
