"""Driving the system's Chromium, for tests and benchmarks."""

from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from audit.accounts.callers import terminal_caller
from audit.accounts.members import set_role
from audit.accounts.models import Role
from tests.servers import program

PASSWORD = "correct horse battery"

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
_PATIENCE_MS = 30_000


@contextmanager
def chromium():
    path = program("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=[*_OFFLINE, "--disable-quic"])


class Visitor:
    def __init__(self, browser, url):
        self.page = browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        self.page.on("dialog", lambda dialog: dialog.accept())

    def sign_in(self, role):
        """As a new member named after the role. Gives the page."""
        user = set_role(terminal_caller(), role, Role(role))
        user.set_password(PASSWORD)
        user.save()
        self.page.goto("/sign-in")
        self.page.get_by_label("Username").fill(role)
        self.page.get_by_label("Password").fill(PASSWORD)
        self.page.keyboard.press("Enter")
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()
        return self.page

    def barriers(self):
        """What axe finds serious or critical on the page."""
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(Axe().axe_script)
        found = self.page.evaluate("axe.run({resultTypes: ['violations']}).then(r => r.violations)")
        return [
            (violation["id"], node["html"])
            for violation in found
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
