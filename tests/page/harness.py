"""What the tests of reports share: a scratch folder, the program, and one browser."""

import atexit
import functools
import json
import os
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

from peer.browser import LAPTOP, PHONE, Browser

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ["RASTRUM_PROGRAM"]).resolve()

TABLE = """(table => [...table.tBodies[0].rows].map(row => Object.fromEntries([...row.cells].map(
    (cell, i) => [table.tHead.rows[0].cells[i].textContent, cell.textContent]))))(
    document.querySelector(`#${arguments[0]} table.sortable`))"""
CHART = """(({labels, datasets}) => ({labels, sets: Object.fromEntries(datasets.map(set => [
    set.label, set.data.map(at => (at && at.x !== undefined ? [at.x, at.y] : at))]))}))(
    Chart.getChart(document.querySelector(`[data-chart="${arguments[0]}"]`)).data)"""
TOO_WIDE = """[...document.querySelectorAll('body *:not(.scroll *, svg *)')].filter(element =>
    element.getBoundingClientRect().right > innerWidth + 1).map(element => element.outerHTML)"""


@functools.cache
def browser():
    made = Browser()
    atexit.register(made.close)
    return made


def cover(name, left, right, **more):
    """A draw of one triangle, which covers all of the picture between two of its columns."""
    return {"name": name, "positions": [[-1, -1, 0], [3, -1, 0], [-1, 3, 0]], "shading": "unlit",
            "depth_test": "none", "viewport": [left, 0, right - left, 48], **more}


def layers(**more):
    """64 x 48 pixels. All are drawn once, the left half twice, and the left quarter 3 times."""
    return {"size": [64, 48], "camera": "none",
            "draws": [cover("half", 0, 32), cover("all", 0, 64), cover("quarter", 0, 16)], **more}


def number(text):
    return int(text.replace(",", "").replace("−", "-"))


class PageTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(TemporaryDirectory()))
        self.environment = dict(os.environ)

    def rastrum(self, *arguments, status=0, cwd="."):
        result = subprocess.run([PROGRAM, *map(str, arguments)], cwd=self.folder / cwd,
                                env=self.environment, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return " ".join((result.stdout + result.stderr).split())

    def write(self, name, contents):
        (self.folder / name).write_text(json.dumps(contents))
        return name

    def read(self, name):
        return json.loads((self.folder / name).read_text())

    def page_data(self, folder="out"):
        page = (self.folder / folder / "report.html").read_text()
        return json.loads(page.split('id="data">')[1].split("</script>")[0])

    def show(self, folder="out"):
        """Opens it at a phone's width, which it must fit, and then widens the window."""
        page = self.folder / folder / "report.html"
        browser().resize(PHONE)
        browser().open(page)
        self.assertEqual(browser().evaluate(TOO_WIDE), [])
        browser().resize(LAPTOP)
        self.assertEqual(browser().requests(), [page.resolve().as_uri()])
        self.assert_quiet()
        self.addCleanup(self.assert_quiet)

    def assert_quiet(self):
        self.assertEqual(browser().messages(), [])
        self.assertEqual(browser().requests(), [])

    def find(self, path):
        return browser().driver.find_element("xpath", path)

    def click(self, section, text):
        self.find(f"//*[@id='{section}']//button[.='{text}']").click()

    def choose(self, label, option):
        self.find(f"//label[text()='{label}']//option[starts-with(., '{option}')]").click()

    def text(self, selector):
        return browser().evaluate("document.querySelector(arguments[0]).innerText", selector)

    def picture_widths(self):
        return browser().evaluate("[...document.images].map(image => image.naturalWidth)")

    def table(self, section):
        return browser().evaluate(TABLE, section)

    def chart(self, name):
        return browser().evaluate(CHART, name)
