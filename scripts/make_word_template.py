"""Write the template of the Word report: an empty A4 page, its page number, and the styles."""

from pathlib import Path

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

TEMPLATE = Path(__file__).parents[1] / "src" / "rocwise" / "document" / "assets" / "report.docx"
W = nsdecls("w")
# Each style's size, the space before and after it, and whether it is a heading.
STYLES = {
    "Normal": (10.5, 0, 6, False),
    "Title": (18, 0, 10, True),
    "Heading 1": (13, 16, 6, True),
    "Heading 2": (11, 10, 4, True),
    "Caption": (9.5, 10, 4, True),
    "List Bullet": (10.5, 0, 4, False),
    "Table Text": (9, 2, 2, False),
    "Table Note": (8.5, 3, 0, False),
    "Figure": (10.5, 0, 6, False),
    "Figure Legend": (9.5, 2, 12, False),
    "Fact": (10.5, 0, 2, False),
    "Reference": (9.5, 0, 2, False),
    "Command": (9, 4, 6, False),
}


def define(style, size, before, after, heading):
    """Replace all that python-docx's own template says of a style."""
    for old in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
        old.getparent().remove(old)
    style.font.name, style.font.size, style.font.bold = "Times New Roman", Pt(size), heading
    style.font.color.rgb = RGBColor(0, 0, 0)
    style.element.rPr.rFonts.set(qn("w:eastAsia"), "宋体")
    style.element.rPr.append(parse_xml(f'<w:lang {W} w:val="en-GB" w:eastAsia="zh-CN"/>'))
    spacing = style.paragraph_format
    spacing.space_before, spacing.space_after = Pt(before), Pt(after)
    spacing.line_spacing, spacing.keep_with_next = (1.15 if size > 10 else 1), heading


document = docx.Document()
document.core_properties.author = document.core_properties.comments = ""

# Word opens a file of an earlier mode as a "Compatibility Mode" document.
for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
    setting.set(qn("w:val"), "15")

page = document.sections[0]
page.page_width, page.page_height = Mm(210), Mm(297)
page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(22)
footer = page.footer.paragraphs[0]
footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
footer._p.append(parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r/></w:fldSimple>'))

styles = document.styles
for name, look in STYLES.items():
    if name not in styles:
        styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
    define(styles[name], *look)
styles["Command"].font.name = "Consolas"
reference, figure, legend = (
    styles[name].paragraph_format for name in ("Reference", "Figure", "Figure Legend")
)
reference.left_indent, reference.first_line_indent = Mm(8), -Mm(8)
figure.alignment = legend.alignment = WD_ALIGN_PARAGRAPH.CENTER
figure.keep_with_next, figure.line_spacing = True, 1

document.save(str(TEMPLATE))
