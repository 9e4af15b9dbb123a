"""The review screen in a browser, as a reviewer handles it."""

from playwright.sync_api import expect

from documents.models import Document
from scoring.measures.touches import count_touches
from tests.servers import wait_for
from workflow.runner import run_next_job


def sure(value, confidence=0.99, **more):
    return {"value": value, "confidence": confidence, **more}


def row(description, amount, confidence=0.99):
    return {"description": sure(description), "amount": sure(amount, confidence)}


def points(name):
    document = Document.objects.get(name=name)
    return count_touches(
        document.machine.record, document.final.record, document.final.schema
    ).points


def states():
    return list(Document.objects.order_by("pk").values_list("state", flat=True))


class Screen:
    def __init__(self, page, url, client):
        self.page, self.url, self.client = page, url, client
        page.set_default_timeout(20_000)
        expect.set_options(timeout=20_000)
        self.sign_in()

    def sign_in(self):
        self.client.force_login(self.client.user)
        session = self.client.cookies["sessionid"].value
        self.page.context.add_cookies([{"name": "sessionid", "value": session, "url": self.url}])

    def visit(self, path, client=None):
        if client:
            self.client = client
            self.sign_in()
        self.page.goto(f"{self.url}/{path}")
        return self.page

    def works_until_it_shows(self, file):
        """Stand in for the workers, which a part or a joined file waits for."""
        wait_for(lambda: not run_next_job() and self.page.text_content("#file") == file, seconds=20)
        self.shows(file)

    def stop_clock(self):
        self.page.clock.install(time=0)
        self.page.clock.pause_at(3600)

    def button(self, name, within="body"):
        return self.page.locator(within).get_by_role("button", name=name)

    def answer(self, text):
        expect(self.page.locator("#answer")).to_be_focused()
        self.type(text, "Enter")

    def open(self, file, query=""):
        self.page.goto(f"{self.url}/review/{query}")
        self.shows(file)

    def shows(self, file):
        """Wait for a document, or with None for the empty queue."""
        if file:
            expect(self.page.locator("#file")).to_have_text(file)
        showing = "document" if file else "nothing"
        expect(self.page.locator(f"body[data-showing={showing}]:not(.busy)")).to_be_attached()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text, *keys):
        self.page.keyboard.type(text)
        self.press(*keys)

    def field(self, name):
        return self.page.locator(f"[name={name}]")

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved")

    def rows(self):
        """The table's text, without its blank last row."""
        self.saved()
        rows = self.page.locator("#grid-rows [role=row]").all()[:-1]
        return [row.locator("[role=cell]").all_text_contents() for row in rows]

    def paste(self, text):
        """Through a real copy, since Firefox has no permission that opens its clipboard."""
        on_copy = """text => addEventListener("copy", (event) => {
            event.clipboardData.setData("text/plain", text);
            event.preventDefault();
        }, { once: true })"""
        self.page.evaluate(on_copy, text)
        self.press("Control+c", "Control+v")

    def click(self, word):
        left, top, right, bottom = self._on_screen(self._box(word))
        self.page.mouse.click((left + right) / 2, (top + bottom) / 2)

    def drag(self, first, last):
        self.drag_box([*self._box(first)[:2], *self._box(last)[2:]])

    def drag_box(self, box):
        left, top, right, bottom = self._on_screen(box)
        self.page.mouse.move(left - 3, top - 3)
        self.page.mouse.down()
        self.page.mouse.move(right + 3, bottom + 3, steps=2)
        self.page.mouse.up()

    def _box(self, text):
        pk = self.page.locator("body").get_attribute("data-document")
        words = self.client.get(f"/api/v1/documents/{pk}/pages/1/words/").json()["words"]
        return next(word["box"] for word in words if word["text"] == text)

    def _on_screen(self, box):
        sheet = self.page.locator(".sheet[data-page='1']").bounding_box()
        sides = [("x", "width"), ("y", "height")] * 2
        return [sheet[at] + share * sheet[by] for share, (at, by) in zip(box, sides, strict=True)]
