"""Times large reports: writing each, and opening it in headless Chromium until it is painted."""

import json
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from peer.browser import Browser
from peer.measure import Plan, Table, best, cost

COLUMNS = {"run CPU s": Table.HUNDREDTHS, "CPU s": Table.HUNDREDTHS, "peak MB": Table.WHOLE,
           "file MB": Table.TENTHS, "opens, s": Table.HUNDREDTHS, "tab CPU s": Table.HUNDREDTHS}
SPACE = ("shader.cores=1..10", "rop.count=1,2,4,8,16", "dram.channels=1,2,4,8",
         "l2.size_kb=64..1024:x2", "shader.warps=2..32:x2")
PAINTED = """new Promise(painted => requestAnimationFrame(
    () => setTimeout(() => painted(performance.now() / 1000))))"""


def workloads(folder: Path) -> dict[str, list[str | Path]]:
    small, many = folder / "small.yaml", folder / "many.yaml"
    corners = [[-0.5, -0.5, 0], [0.5, -0.5, 0], [0, 0.5, 0]]
    small.write_text(json.dumps({"size": [64, 64], "draws": [{"positions": corners}]}))
    many.write_text(json.dumps({"size": [256, 256], "frames": 100, "draws": [
        {"positions": corners, "translate": [i % 40, i // 40, 0]} for i in range(1000)]}))
    return {"a sweep of 5,000 points": ["sweep", small, *(f"--vary={key}" for key in SPACE)],
            "the built-in scene": ["run", "--no-images"],
            "100 frames of it": ["run", "--no-images", "--frames", "100"],
            "a run of 100,000 draws": ["run", "--no-images", many]}


def seconds_to_open(page: Path) -> tuple[float, float]:
    """By the clock, and in CPU time of the tab's process, which a busy host does not stretch."""
    browser = Browser()  # a new one, which has compiled no script yet
    try:
        browser.open(page)
        seconds = browser.evaluate(PAINTED)
        browser.driver.execute_cdp_cmd("Performance.enable", {})
        metrics = browser.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return seconds, next(item["value"] for item in metrics if item["name"] == "ProcessTime")
    finally:
        browser.close()


def report(plan: Plan) -> int:
    table = Table("report of", COLUMNS, 26)
    with TemporaryDirectory() as scratch:
        for name, arguments in workloads(Path(scratch)).items():
            folder = Path(scratch, name)
            run = cost(*arguments, "-o", folder, *plan.options)
            writing = best({name: partial(cost, "report", folder)}, plan.repeats)[name]
            page = folder / "report.html"
            table.add(name, run.seconds, writing.seconds, writing.peak_mb,
                      page.stat().st_size / 1e6,
                      *min(seconds_to_open(page) for _ in range(plan.repeats)))
    return 0
