"""Word must find no reason to break a number across two lines."""

from io import BytesIO

import docx

from rocwise.document.outline import Column, Outline, Paragraph, Section, Table
from rocwise.document.word import as_word


def written(block):
    return docx.Document(BytesIO(as_word(Outline("", [Section("a", "", [block])]), None)))


def test_a_minus_sign_stays_with_its_number():
    text = "差值-0.19（95% CI -0.29～-0.08）, IL-6, 2020-01"
    paragraph = written(Paragraph(text)).paragraphs[-1]
    assert paragraph.text == text
    assert len(paragraph._p.xpath(".//w:noBreakHyphen")) == 3


def test_a_command_keeps_its_plain_hyphens():
    paragraph = written(Paragraph("rocwise --positive -1", look="command")).paragraphs[-1]
    assert not paragraph._p.xpath(".//w:noBreakHyphen")


def test_the_columns_of_a_wide_table_have_room_for_their_numbers():
    columns = [Column(chr(65 + at)) for at in range(15)]
    document = written(Table("wide", "Wide", columns, [["1532200"] * 15], paper=True))
    digit, margins = 0.636 * 6.5, 2 * 57 / 20  # DejaVu Serif in the smallest type, in points
    widths = [column.width.pt for table in document.tables for column in table.columns]
    assert min(widths) >= 7 * digit + margins
