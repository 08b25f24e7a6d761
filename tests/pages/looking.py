"""What a reader of a page would see."""

from html.parser import HTMLParser

from hypothesis import strategies as st

PHONE = (360, 700)
MARKUP = [
    "<script>window.hit=1</script>",
    '"><img/src="picture.png"/onerror="window.hit=1">',
    "</style></article><!--",
    "&amp;",
    "'onfocus='window.hit=1",
]
ANY_TEXT = st.text(st.characters(), min_size=1) | st.sampled_from([*MARKUP, "\ud800"])


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, [a for a, _ in attributes]))
    parser.feed(html)
    return found


def shown(page, selector):
    return page.locator(selector).all_text_contents()


def in_view(page, selector):
    """Whether the start of the first match is on the screen, with nothing over it."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(selector).first.evaluate(
        """node => { const box = node.getClientRects()[0];
        const x = box.left + Math.min(box.width / 2, 12);
        const y = box.top + Math.min(box.height / 2, 12);
        return node.contains(document.elementFromPoint(x, y)) }"""
    )


def scrolls_sideways(page, selector="html"):
    return page.eval_on_selector(selector, "node => node.scrollWidth > node.clientWidth")


def brightness(page, selector, colour):
    """From 0 for black to 1 for white."""
    value = page.eval_on_selector(selector, f"node => getComputedStyle(node).{colour}")
    return sum(map(float, value.removeprefix("rgb(").removesuffix(")").split(","))) / 765


def ran_markup(page):
    return page.evaluate("window.hit || document.images.length || document.scripts.length > 1")
