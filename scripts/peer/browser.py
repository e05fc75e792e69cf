"""Debian's headless Chromium, for the tests and the benchmark of reports."""

import json
from pathlib import Path
from typing import Any

from selenium.webdriver import Chrome, ChromeOptions
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.wait import WebDriverWait

LAPTOP, PHONE = (1366, 768), (360, 740)

FLAGS = ("--headless=new", "--disable-gpu", "--disable-dev-shm-usage", "--hide-scrollbars",
         "--no-sandbox",  # which root cannot have; the pages are our own
         "--disable-component-update", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")


class Browser:
    def __init__(self) -> None:
        options: Any = ChromeOptions()
        for flag in FLAGS:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver: Any = Chrome(service=Service("/usr/bin/chromedriver"), options=options)
        self.resize(LAPTOP)

    def close(self) -> None:
        self.driver.quit()

    def resize(self, size: tuple[int, int]) -> None:
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", {
            "width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False})

    def evaluate(self, expression: str, *arguments: object) -> Any:
        return self.driver.execute_script(f"return {expression}", *arguments)

    def wait_for(self, condition: str, *arguments: object) -> None:
        WebDriverWait(self.driver, 60, 0.02).until(lambda _: self.evaluate(condition, *arguments))

    def open(self, report: Path) -> None:
        """Returns once the whole report is shown."""
        self.messages(), self.requests()
        self.driver.get(report.resolve().as_uri())
        self.wait_for("document.body.dataset.shown")

    def messages(self) -> list[str]:
        """What the console has shown since the last call."""
        return [entry["message"] for entry in self.driver.get_log("browser")]

    def requests(self) -> list[str]:
        """The addresses asked for since the last call, but for those that hold their own data."""
        events = (json.loads(entry["message"])["message"]
                  for entry in self.driver.get_log("performance"))
        addresses = (event["params"]["request"]["url"] for event in events
                     if event["method"] == "Network.requestWillBeSent")
        return [address for address in addresses if not address.startswith("data:")]
