"""Read and handle the page."""

from urllib.parse import parse_qs, urlsplit

from playwright.sync_api import expect


def query(page):
    return {name: value for name, (value,) in parse_qs(urlsplit(page.url).query).items()}


def drawn(page):
    """Each node of the first drawing, and where it is in the window."""
    page.wait_for_function("() => document.querySelector('.canvas')?._cyreg")
    return page.locator(".canvas").first.evaluate(
        """canvas => {
            canvas.scrollIntoView();
            const { left, top } = canvas.getBoundingClientRect();
            const place = ({ x, y }) => [left + x, top + y];
            return Object.fromEntries(canvas._cyreg.cy.nodes().map(n => [n.data("full"), place(n.renderedPosition())]));
        }"""
    )


def drop(page, files):
    page.evaluate(
        """files => {
            const dataTransfer = new DataTransfer();
            for (const name in files) dataTransfer.items.add(new File([new Uint8Array(files[name])], name));
            document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
        }""",
        {name: list(content) for name, content in files.items()},
    )


def answered(page):
    """Wait until the view has its answer."""
    expect(page.locator("#result")).to_have_attribute("aria-busy", "false")
    return page.locator("#result")
