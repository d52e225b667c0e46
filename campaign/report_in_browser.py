"""Opens a campaign's report in Chromium, and checks what a reader would see and click.

    report_in_browser.py CAMPAIGN PLANTED_TARGET FRAGMENT_SHADER

The shader must draw something with the inputs that its facts file gives. It needs chromedriver on
the PATH.
"""

import json
import os
import pathlib
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import urllib.parse
import urllib.request
from typing import Any

MARKUP = "<img src=x onerror=\"document.title='run'\">&amp;.spv"


class Browser:
    """Just enough of the WebDriver protocol."""

    def __init__(self, port: str, profile: pathlib.Path) -> None:
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.address = f"http://127.0.0.1:{port}/session"
        flags = [
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            f"--user-data-dir={profile}",
        ]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        wanted = {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}
        self.address += "/" + self.send("", {"capabilities": wanted})["sessionId"]

    def send(self, path: str, body: object, method: str = "POST") -> Any:
        request = urllib.request.Request(self.address + path, json.dumps(body).encode(), method=method)
        with self.opener.open(request, timeout=120) as response:
            return json.load(response)["value"]

    def evaluate(self, expression: str) -> Any:
        return self.send("/execute/sync", {"script": f"return {expression}", "args": []})

    def each(self, selector: str, expression: str) -> Any:
        return self.evaluate(f"[...document.querySelectorAll({selector!r})].map(e => {expression})")

    def click(self, selector: str) -> None:
        (element,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        self.send(f"/element/{element}/click", {})


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"the page has {actual!r}, not {expected!r}"


def check_report(browser: Browser, folder: pathlib.Path) -> None:
    browser.send("/url", {"url": (folder / "report.html").as_uri()})
    expect(browser.each("#CONFIRMED .verdict", "e.textContent"), ["Wrong result", "Crash"])
    expect(browser.each("#targets td:nth-child(2)", "e.textContent"), ["2", "2"])

    expect(browser.each("#targets tr:nth-child(2) td:nth-child(5)", "e.textContent"), ["2"])
    assert "the target crashed" in browser.evaluate("document.querySelector('#not-judged').innerText")

    expect(browser.each(".diff", "e.checkVisibility()"), [False, False])
    browser.click("details summary")
    expect(browser.each(".diff", "e.checkVisibility()"), [True, False])
    assert "OpCopyObject" in " ".join(browser.each("details[open] .added", "e.innerText"))
    expect(browser.each("details[open] img", "e.naturalWidth"), [16, 16, 16])

    text = browser.evaluate("document.body.textContent")
    assert MARKUP in text and "<b>" in text
    expect(browser.evaluate("document.title"), "spirv-morph campaign")
    expect(browser.each("img", "e.alt"), ["expected", "actual", "difference"])

    links = browser.each("a", "e.getAttribute('href')")
    assert any(link.startswith("#") for link in links)
    for link in links:
        if link.startswith("#"):
            expect(browser.each(link, "e.tagName"), ["DETAILS"])
        else:
            assert (folder / urllib.parse.unquote(link)).exists(), link

    browser.send("/window/rect", {"width": 500, "height": 800})
    assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth")


def main(campaign: str, planted: str, shader: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = pathlib.Path(name)
        module = scratch / MARKUP
        for suffix in (".spv", ".facts"):
            shutil.copy(pathlib.Path(shader).with_suffix(suffix), module.with_suffix(suffix))
        program = shlex.quote(os.path.abspath(planted))
        targets = [f"--target=cmd:{program} {fault} {{in}} {{out}}" for fault in ("wrong", "crash")]
        command = [campaign, str(module), f"--out={scratch / 'out'}", "--seed=1", "--variants=2", "--sources=variants"]
        assert subprocess.run(command + targets, check=False).returncode == 1

        with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
            try:
                lines = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
                browser = Browser(next(filter(None, lines))[1], scratch / "profile")
                try:
                    check_report(browser, scratch / "out")
                finally:
                    browser.send("", {}, "DELETE")
            finally:
                driver.terminate()
    print("The report works in the browser.")


if __name__ == "__main__":
    main(*sys.argv[1:])
