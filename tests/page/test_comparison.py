"""The report of two runs in the browser, against their stats.json."""

from harness import PageTest, cover, layers, number


class ComparisonPage(PageTest):
    def test_two_runs(self):
        more = layers()["draws"] + [cover("<b>red", 0, 4, color=[1, 0, 0])]
        self.rastrum("run", self.write("a.yaml", layers()), "-o", "a")
        self.rastrum("run", self.write("b.yaml", layers(draws=more)), "-o", "b",
                     "--set", "shader.cores=1", "--set", "clear.depth=0.5")
        self.rastrum("report", "a", "b")
        a, b = self.read("a/stats.json"), self.read("b/stats.json")
        self.show("diff")
        self.assertEqual(self.text("h1"), f"B is {a['cycles'] / b['cycles']:.2f}× as fast as A")
        self.assertIn({"Setting": "shader.cores", "A": "4", "B": "1"}, self.table("settings"))
        self.assertIn("clear.depth=0.5", self.text("#settings"))
        self.assertIn(f"{4 * 48} pixels, by up to 255", self.text("#pictures"))
        self.assertEqual(self.picture_widths(), [64] * 3)

        loads = self.chart("loads")
        for side, stats in ("A", a), ("B", b):
            self.assertAlmostEqual(loads["sets"][side][loads["labels"].index("scan_converter")],
                                   100 * stats["units"]["scan_converter"]["busy"] / stats["cycles"])

        self.click("draws", "Δ cycles")
        changes = [(new["cycles"] - old["cycles"], new["name"])
                   for old, new in zip(a["draws"], b["draws"])]
        changes.append((b["draws"][3]["cycles"], "<b>red (only in B)"))
        self.assertEqual([(number(row["Δ cycles"]), row["Name"]) for row in self.table("draws")],
                         sorted(changes, reverse=True))
        self.assertIn("different commands", self.text(".notice"))

    def test_estimates_from_other_coefficients_are_flagged(self):
        scene = self.write("scene.yaml", layers())
        self.rastrum("run", scene, "-o", "a")
        self.rastrum("run", scene, "-o", "b", "--coefficients", self.write("c.yaml", {"name": "n"}))
        self.rastrum("report", "a", "b")
        self.show("diff")
        self.assertIn('"generic 45 nm" and B\'s "n"', self.text(".notice"))
