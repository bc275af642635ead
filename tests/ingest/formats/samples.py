"""One text in every format."""

import io

import docx
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import ListFlowable, Paragraph, SimpleDocTemplate, Table

TITLE, HEADING = "Village crafts", "Kitchen rules"
FIRST = (
    "The chef sliced the bread with a knife, and the farmer cut the wheat with a scythe. The baker kneaded the dough "
    "in a wooden bowl. A well-known smith hammered the iron on an anvil, and his apprentice opened the café."
)
LAST = "The cook washes the pans. It is 48213."
ITEMS = ["Painted the fence", "Replaced the lock"]
ROWS = [["The miller", "The flour"], ["The tailor", "The linen"]]

PROSE = "\n\n".join(
    [TITLE, FIRST, HEADING, "\n".join(f"- {item}" for item in ITEMS), *ROWS[0], *ROWS[1], LAST]
)
MARKDOWN = f"""# {TITLE}
{FIRST.replace("bread", "**bread**").replace("wheat", "[wheat](crops.md)").replace("knife", "`knife`")}

## {HEADING}
* {ITEMS[0]}
* {ITEMS[1]}

| {" | ".join(ROWS[0])} |
|---|---|
| {" | ".join(ROWS[1])} |

{LAST}
"""
RST = f"""{TITLE}
==============

{FIRST.replace("bread", "**bread**").replace("wheat", ":term:`wheat <crops>`").replace("knife", "``knife``")}

{HEADING}
-------------

.. a comment

* {ITEMS[0]}
* {ITEMS[1]}

========== =========
{ROWS[0][0]} {ROWS[0][1]}
{ROWS[1][0]} {ROWS[1][1]}
========== =========

.. seealso::

   {LAST}
"""
HTML = f"""<!DOCTYPE html><html><head><title>{TITLE}</title><style>p {{ margin: auto }}</style></head><body>
<nav><a href="/">Home page</a></nav><h1>{TITLE}</h1><script>var spoon = 1</script>
<p>{FIRST.replace("bread", "<b>br</b>ead").replace("é", "&eacute;").replace("bowl.", "bowl.<sup>1</sup>")}
<h2>{HEADING}<a href="#rules">¶</a></h2><ul><li>{ITEMS[0]}<li><p>{ITEMS[1]}</p></ul>
<table>{"".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in ROWS)}</table><div>{LAST}</div></body></html>"""


def word():
    document = docx.Document()
    document.add_heading(TITLE, 0)
    document.add_paragraph(FIRST)
    document.add_heading(HEADING, 2)
    for item in ITEMS:
        document.add_paragraph(item, "List Bullet")
    for row, texts in zip(document.add_table(2, 2).rows, ROWS, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.add_paragraph(LAST)
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(story=None, **options):
    styles = getSampleStyleSheet()
    plain = styles["BodyText"]
    story = story or [
        Paragraph(TITLE, styles["Title"]),
        Paragraph(FIRST.replace("bowl.", "bowl.<super>1</super>"), plain),
        Paragraph(HEADING, styles["Heading2"]),
        ListFlowable([Paragraph(item, plain) for item in ITEMS], bulletType="bullet"),
        Table(ROWS, colWidths=150),
        Paragraph(LAST, plain),
    ]

    def margins(canvas, document):
        canvas.drawString(72, 20, f"Page {document.page}")
        if document.page > 1:
            canvas.drawString(72, 810, "Gazette of the parish")

    SimpleDocTemplate(file := io.BytesIO(), **options).build(story, onFirstPage=margins, onLaterPages=margins)
    return file.getvalue()
