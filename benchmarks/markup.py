"""The corpus as Markdown and as HTML, beside the same text as plain prose."""

import html
import re

from benchmarks.timing import command, duration, row, timed


def marked_up(paragraphs, heading, strong, link, paragraph):
    """A heading every twenty paragraphs; in each, the first long word is bold and the second a link."""
    for number, text in enumerate(paragraphs):
        styles = iter((strong, link))
        text = re.sub(
            r"(?<= )[a-z]{6,}(?= )", lambda word, styles=styles: next(styles).format(word[0]), text, count=2
        )
        yield heading.format(number) * (number % 20 == 0) + paragraph.format(text)


def write(source, folder, suffix):
    folder.mkdir()
    for path in source.iterdir():
        paragraphs = [" ".join(text.split()) for text in path.read_text("utf-8").split("\n\n")]
        if suffix == ".md":
            escaped = (re.sub(r"([`<*_\[]|^[#>+~=-])", r"\\\1", text) for text in paragraphs)
            pieces = marked_up(escaped, "## Part {}\n\n", "**{}**", "[{}](other.md)", "{}\n\n")
        else:
            tags = "<h2>Part {}</h2>\n", "<b>{}</b>", '<a href="other.html">{}</a>', "<p>{}</p>\n"
            pieces = marked_up(map(html.escape, paragraphs), *tags)
        (folder / path.name).with_suffix(suffix).write_text("".join(pieces), "utf-8")


def measure(text, scratch):
    prose = timed(command, "ingest", text, "--db", scratch / "prose.db")
    for name, suffix in (("Markdown", ".md"), ("HTML", ".html")):
        write(text, scratch / name, suffix)
        seconds = timed(command, "ingest", scratch / name, "--db", scratch / f"{name}.db")
        row(
            f"The same text as {name}",
            duration(seconds),
            f"as prose: {duration(prose)} ({seconds / prose - 1:+.0%})",
        )
