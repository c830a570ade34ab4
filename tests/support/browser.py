"""The page in headless Chromium, at the size of a phone."""

import shutil

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from support.waiting import TIMEOUT

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
OFFLINE = [
    "--disable-quic",
    "--no-pings",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
PHONE = {"width": 360, "height": 700}
TELEVISION = {"width": 1280, "height": 720}
AXE = """axe.run({rules: {"target-size": {enabled: true}}, resultTypes: ["violations"]})
    .then(found => found.violations.map(v => [v.id, v.nodes.map(node => node.html)]))"""

expect.set_options(timeout=1000 * TIMEOUT)


def launch_browser(playwright):
    return playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


class BrowserPage:
    """One device. `frames` is every WebSocket frame that it has received."""

    def __init__(self, browser, url, size=PHONE, **options):
        self.context = browser.new_context(viewport=size, reduced_motion="reduce", **options)
        self.context.set_default_timeout(1000 * TIMEOUT)
        self.page = self.context.new_page()
        self.frames, self.requests, self.page_errors = [], [], []
        self.page.on("websocket", lambda s: s.on("framereceived", lambda f: self.frames.append(f)))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.page_errors.append(error))
        self.page.goto(url)

    def __getitem__(self, selector):
        return self.page.locator(selector)

    def get_button(self, name):
        return self.page.get_by_role("button", name=name).first

    def get_field(self, label):
        return self.page.get_by_role("textbox", name=label)

    def tap(self, name):
        self.page.wait_for_selector("body:not(.busy)")
        self.get_button(name).click()

    def sit(self, name):
        self.get_field("Your name").fill(name)
        self.tap("Join")
        expect(self["#me"]).to_contain_text(name)

    def expect_status(self, text):
        expect(self["#status"]).to_contain_text(text)

    def has_received(self, text):
        self.page.evaluate("0")  # frames are handed over only during a call
        return any(text.casefold() in frame.casefold() for frame in self.frames)

    def audit_accessibility(self):
        """No axe-core violation, light or dark, and no sideways scrolling at 200% text."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        for scheme in "dark", "light":
            self.page.emulate_media(color_scheme=scheme)
            assert self.page.evaluate(AXE) == []
        size = self.page.viewport_size
        self.page.set_viewport_size({"width": 320, "height": 568})
        self.scale_text("200%")
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 320
        self.page.set_viewport_size(size)
        self.scale_text("")

    def scale_text(self, size):
        self.page.evaluate(
            """size => {
                document.documentElement.style.fontSize = size;
                dispatchEvent(new Event("resize"));
            }""",
            size,
        )
