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
import xml.etree.ElementTree
from typing import Any

MARKUP = "<img src=x onerror=\"document.title='run'\">&amp;.spv"


class Browser:
    """Just enough of the WebDriver protocol."""

    def __init__(self, port: str, profile: pathlib.Path) -> None:
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        self.address = f"http://127.0.0.1:{port}/session"
        flags = [
            "--headless",
            "--window-size=1200,800",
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

    def find(self, selector: str) -> str:
        (element,) = self.send("/element", {"using": "css selector", "value": selector}).values()
        return f"/element/{element}"

    def click(self, selector: str) -> None:
        self.send(self.find(selector) + "/click", {})

    def type(self, selector: str, text: str) -> None:
        self.send(self.find(selector) + "/value", {"text": text})


def expect(actual: object, expected: object) -> None:
    assert actual == expected, f"the page has {actual!r}, not {expected!r}"


def check_finding(browser: Browser, folder: pathlib.Path) -> None:
    expect(browser.each("#CONFIRMED .verdict", "e.textContent"), ["Wrong result", "Crash"])
    expect(browser.each("#targets td:nth-child(2)", "e.textContent"), ["2", "0"])

    expect(browser.each("#targets tr:nth-child(2) td:nth-child(5)", "e.textContent"), ["2"])
    assert "the target crashed" in browser.evaluate("document.querySelector('#not-judged').innerText")

    expect(browser.each(".body", "e.checkVisibility()"), [False, False])
    browser.click(".finding summary")
    expect(browser.each(".body", "e.checkVisibility()"), [True, False])
    expect(browser.each("[open] img", "e.naturalWidth"), [16, 16, 16])
    # What the compiler changed is level with what it made of it.
    changed = "[open] > .body > .pair :is(del, ins)"
    lines = dict(browser.each(changed, "[e.tagName + e.innerText.split(' ')[2], e.getBoundingClientRect().y]"))
    expect(lines["DELOpFMul"], lines["INSOpFAdd"])
    browser.click("[open] > .body > details summary")
    assert "OpCopyObject" in " ".join(browser.each("[open] [open] ins", "e.innerText"))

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
    browser.send("/window/rect", {"width": 1200, "height": 800})


def check_policy(browser: Browser) -> None:
    """No script but the page's own may run."""
    browser.evaluate("document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))")
    expect(browser.evaluate("typeof ran"), "undefined")


def multiply(folder: pathlib.Path) -> None:
    """Makes 500 findings of the two, and adds a known bug."""
    summary = json.loads((folder / "summary.json").read_text())
    found = sorted(summary["findings"], key=lambda finding: finding["verdict"])
    summary["findings"] = []
    for i in range(500):
        finding = found[i % 2] | {"id": f"copy-{i}", "occurrences": i + 1, "culprit": f"stage {i % 5}"}
        # Rechecking a folder takes time, so most have none.
        if i < 10:
            (folder / "findings" / finding["id"]).symlink_to(found[i % 2]["id"])
        summary["findings"].append(finding)
    summary["found_at"] = {f"copy-{i}": 500 - i for i in range(500)}
    summary["known"] = [{"finding": found[0], "state": "STILL_THERE"}]
    (folder / "summary.json").write_text(json.dumps(summary))


def check_list(browser: Browser) -> None:
    def shown() -> Any:
        return list(filter(None, browser.each(".finding", "e.checkVisibility() && e.id")))

    def choose(name: str, position: int) -> None:
        browser.click(f"[name={name}] option:nth-child({position + 1})")

    expect(len(shown()), 501)
    expect(len(browser.each("#timeline a", "0")), 500)
    choose("status", 1)
    expect([name.split("-")[:2] for name in shown()], [["known", "crash"]])
    choose("status", 2)
    choose("verdict", 2)
    expect(shown(), [f"copy-{i}" for i in range(0, 500, 2)])
    choose("stage", 4)
    expect(shown(), [f"copy-{i}" for i in range(2, 500, 10)])
    browser.click("[value=seen]")
    expect(shown()[:2], ["copy-492", "copy-482"])
    browser.click("[value=seen]")
    expect(shown()[:2], ["copy-2", "copy-12"])
    browser.click("[value=found]")
    expect(shown()[:2], ["copy-492", "copy-482"])
    # The first target has no crash.
    choose("target", 1)
    expect(shown(), [])
    expect(browser.each("output", "e.value"), ["0 of 501 shown"])

    browser.click("#timeline a:last-of-type")
    expect(len(shown()), 501)
    expect(browser.each(".finding[open]", "e.id"), ["copy-0"])
    browser.type("[name=text]", "COPY-499")
    expect(shown(), ["copy-499"])


def check_junit(folder: pathlib.Path) -> None:
    cases = xml.etree.ElementTree.parse(folder / "junit.xml").findall("testsuite/testcase")
    expect(sorted(case[0].tag for case in cases), ["error", "failure", "failure", "system-out"])


def check_reports(browser: Browser, campaign: str, folder: pathlib.Path) -> None:
    check_junit(folder)
    browser.send("/url", {"url": (folder / "report.html").as_uri()})
    check_finding(browser, folder)
    check_policy(browser)

    multiply(folder)
    # A recheck writes the report anew, and runs nothing if the compilers are missing.
    missing = [f"--target=cmd:./missing{i} {{in}} {{out}}" for i in (1, 2)]
    subprocess.run([campaign, f"--out={folder}", "--recheck", *missing], check=False, stdout=subprocess.DEVNULL)
    browser.send("/refresh", {})
    check_list(browser)


def main(campaign: str, planted: str, shader: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = pathlib.Path(name)
        module = scratch / MARKUP
        for suffix in (".spv", ".facts"):
            shutil.copy(pathlib.Path(shader).with_suffix(suffix), module.with_suffix(suffix))
        program = shlex.quote(os.path.abspath(planted))
        crash = "sh -c 'echo \"<b> assertion\"; kill -ABRT $$'"
        targets = [f"--target=cmd:{start} {{in}} {{out}}" for start in (f"{program} wrong", crash)]
        command = [campaign, str(module), f"--out={scratch / 'out'}", "--seed=1", "--variants=2", "--sources=variants"]
        assert subprocess.run(command + targets, check=False).returncode == 1

        with subprocess.Popen(["chromedriver", "--port=0"], stdout=subprocess.PIPE, text=True) as driver:
            try:
                lines = (re.search(r"successfully on port (\d+)", line) for line in driver.stdout or [])
                browser = Browser(next(filter(None, lines))[1], scratch / "profile")
                try:
                    check_reports(browser, campaign, scratch / "out")
                finally:
                    browser.send("", {}, "DELETE")
            finally:
                driver.terminate()
    print("The report works in the browser.")


if __name__ == "__main__":
    main(*sys.argv[1:])
