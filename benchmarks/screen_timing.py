"""Timing a review screen from inside the browser."""

from playwright.sync_api import Page

# A reviewer's time on each document. It is when the next page is fetched.
LOOK_SECONDS = 1.0
# The id of the document on the screen, once its page is drawn.
OURS_SHOWN = 'document.querySelector(".sheet canvas")?.width && document.body.dataset.document'
TIME_TO_NEXT = """() => {
  const shown = () => SHOWN, before = shown();
  window.timed = new Promise((resolve) => addEventListener("keydown", function start(event) {
    if (["Control", "Alt"].includes(event.key)) return;
    removeEventListener("keydown", start, true);
    const finish = () => resolve((performance.now() - event.timeStamp) / 1000);
    const look = () => requestAnimationFrame(shown() && shown() !== before ? finish : look);
    requestAnimationFrame(look);
  }, true));
}"""


def seconds_to_next(page: Page, keys: str, shown: str = OURS_SHOWN) -> float:
    """From pressing the keys to the frame after the one that shows another document."""
    page.wait_for_timeout(LOOK_SECONDS * 1000)
    page.evaluate(TIME_TO_NEXT.replace("SHOWN", shown))
    page.keyboard.press(keys)
    return float(page.evaluate("window.timed"))
