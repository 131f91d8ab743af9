"""The live page in a browser, as its tests drive it."""

from contextlib import contextmanager
from urllib.parse import urlencode

SETTLED = "body[data-state=usable]:not([data-busy], :has(.waiting))"
DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


class Visit:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.troubles = []
        page.on("console", lambda message: self.troubles.append(message.text))
        page.on("pageerror", lambda error: self.troubles.append(error.stack))
        page.on("dialog", lambda it: (self.troubles.append("a script ran"), it.dismiss()))
        page.on("request", lambda it: it.url.startswith(url) or self.troubles.append(it.url))

    def open(self, corpus="", screen="", **choices):
        fragment = f"{corpus.rpartition('/')[2]}/{screen}?{urlencode(choices, doseq=True)}"
        self.page.goto(f"{self.url}#/{fragment if corpus else ''}")
        return self.settled()

    def settled(self):
        # A new address is acted on in a task of its own.
        self.page.evaluate("() => new Promise((done) => setTimeout(done, 20))")
        self.page.wait_for_selector(SETTLED)
        return self.page

    def press(self, name, role="button", within="body"):
        self.page.locator(within).get_by_role(role, name=name, exact=True).first.click()
        return self.settled()

    def follow(self, name, within="body"):
        return self.press(name, "link", within)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def text(self, selector):
        return self.page.locator(selector).first.inner_text()

    def texts(self, selector):
        return self.page.locator(selector).all_text_contents()

    def saved(self, name):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name, exact=True).click()
        return download.value.path().read_bytes()

    def expect_refusals(self):
        """The browser itself logs each request that failed."""
        self.troubles[:] = [it for it in self.troubles if "Failed to load resource" not in it]


@contextmanager
def visiting(browser, url):
    """Fails if the page complains, or asks for anything that is not on the server."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    context.set_default_timeout(60_000)
    try:
        visit = Visit(context.new_page(), url)
        yield visit
        assert visit.troubles == []
    finally:
        context.close()
