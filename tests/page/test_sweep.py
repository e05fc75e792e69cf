"""The reports of sweeps in the browser, against results.csv."""

import csv
import shlex
from statistics import geometric_mean

from harness import PageTest, browser, cover, layers, number
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

INPUTS = ("<script>.yaml", "=1+1.yaml")
FIRST_OF_FRONT = """(canvas => (canvas.scrollIntoView({block: 'center'}), [canvas, ...(({x, y}) =>
    [x - canvas.clientWidth / 2, y - canvas.clientHeight / 2].map(Math.round))(
    Chart.getChart(canvas).getDatasetMeta(0).data[0])]))(
    document.querySelector('[data-chart="pareto area"]'))"""


def click_first_of_front(driver):
    """Whether it hit. A chart that has just been laid out may still move its marks."""
    ActionChains(driver, 0).move_to_element_with_offset(
        *browser().evaluate(FIRST_OF_FRONT)).click().perform()
    return browser().evaluate("document.querySelectorAll('#fronts pre').length === 2")


class SweepPage(PageTest):
    def sweep(self, *arguments, status=0):
        self.write(INPUTS[0], layers())
        self.write(INPUTS[1], layers(draws=[cover("lit", 0, 64, shading="phong")]))
        self.rastrum("sweep", *arguments, status=status)
        self.rastrum("report", "out")
        with open(self.folder / "out/results.csv") as file:
            self.rows = [{**row, "input": row["input"].lstrip("'")} for row in csv.DictReader(file)]
        self.show()

    def mean(self, column, **held):
        return geometric_mean(float(row[column]) for row in self.rows if all(
            row[key.replace("__", ".")] == str(value) for key, value in held.items()))

    def assert_close(self, drawn, expected):
        self.assertEqual(*([[f"{x:.8g}" for x in mark] for mark in marks]
                           for marks in (drawn, expected)))

    def check_curves(self):
        for name in INPUTS:
            expected = [[n, self.mean("fps", input=name, shader__cores=n)] for n in (1, 2, 8)]
            self.assert_close(self.chart("curve shader.cores")["sets"][name], expected)
        self.choose("Measure", "Cycles")
        cells = browser().evaluate("[...document.querySelectorAll('.grid td')].map(c => c.title)")
        self.assertEqual(list(map(number, cells)),
                         [round(self.mean("cycles", shader__cores=n, rop__count=r))
                          for n in (1, 2, 8) for r in (1, 16)])
        self.choose("rop.count", "16")
        self.assert_close(self.chart("curve shader.cores")["sets"][INPUTS[0]],
                          [[n, self.mean("cycles", input=INPUTS[0], shader__cores=n, rop__count=16)]
                           for n in (1, 2, 8)])

    def check_front(self):
        designs = [[self.mean(column, shader__cores=n, rop__count=r)
                    for column in ("area_mm2", "fps")] for n in (1, 2, 8) for r in (1, 16)]
        front = [[area, fps] for area, fps in sorted(designs)
                 if not any(a < area and f >= fps for a, f in designs)]
        self.assertLess(len(front), len(designs))
        self.assert_close(self.chart("pareto area")["sets"]["On the front"], front)
        WebDriverWait(browser().driver, 30).until(click_first_of_front)
        self.assertIn("shader.cores = 1 · rop.count = 1\n", self.text("#fronts"))

    def check_points(self):
        self.click("points", "Cycles")
        shown = self.table("points")
        self.assertEqual([(number(row["Cycles"]), row["input"]) for row in shown], sorted(
            ((int(row["cycles"]), row["input"]) for row in self.rows), key=lambda row: -row[0]))
        self.find("//*[@id='points']//tbody/tr[3]/td").click()
        self.rastrum(*shlex.split(self.text("#points pre"))[1:], "-o", "again")
        self.assertEqual(self.read("again/stats.json")["cycles"], number(shown[2]["Cycles"]))

    def test_a_grid(self):
        self.sweep(*INPUTS, "--vary", "shader.cores=8,1,2", "--vary", "rop.count=1,16")
        self.check_front()
        self.check_curves()
        self.check_points()

    def test_linked_keys_words_and_failed_points(self):
        self.sweep(INPUTS[0], "--vary", "size=64x48,2048x2048", "--vary", "shader.cores=1,2",
                   "--with", "rop.count=2,4", "--max-cycles", 15000, status=1)
        failed = sum(bool(row["error"]) for row in self.rows)
        self.assertIn(f"leave out {failed} points", self.text(".notice"))
        self.assertEqual(sum("failed" in row["Bottleneck"] for row in self.table("points")), failed)
        [drawn] = self.chart("curve shader.cores + rop.count")["sets"].values()
        self.assertEqual([label for label, _ in drawn], ["1, 2", "2, 4"])

    def test_no_gain_passes_for_free_or_for_the_cure_of_another_unit(self):
        self.sweep(INPUTS[0], "--what-would-help", "--set=command_processor.command_cycles=9999")
        self.assertIn("for an area that has no estimate", self.text("#gains"))
        self.assertNotIn("but no doubling", self.text("#gains"))
        self.sweep(INPUTS[0], "--what-would-help", "--set=l2.latency=2000")
        self.assertIn(f"The bottleneck of {INPUTS[0]} is l2, but no doubling", self.text("#gains"))

    def test_what_would_help(self):
        self.sweep(INPUTS[1], "--what-would-help")
        cycles = {row["doubled"]: int(row["cycles"]) for row in self.rows}
        drawn = self.chart("gains")
        [gains] = drawn["sets"].values()
        self.assertEqual(cycles[drawn["labels"][0]], min(cycles.values()))
        self.assertIn(f"The largest gain is {drawn['labels'][0]}", self.text("#gains"))
        self.assert_close([gains], [[100 * (cycles["nothing"] / cycles[resource] - 1)
                                     for resource in drawn["labels"]]])
