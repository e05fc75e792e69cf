"""A run's report in the browser, against stats.json and against scenes of known overdraw."""

import base64
import itertools
import threading
import zlib
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
from harness import ROOT, PageTest, browser, cover, layers, number
from peer.pictures import read_picture
from selenium.webdriver import ActionChains

MODES = [f"--set=render.mode={mode}" for mode in ("immediate", "tiled", "tiled_deferred")]
OVERDRAW = "document.querySelector('[data-map=overdraw]')"
MARKUP = "<img src=x onerror=alert(1)><script>alert(2)<!--"


def dram_bytes(traffic):
    return traffic["dram_read_bytes"] + traffic["dram_write_bytes"]


class RunPage(PageTest):
    def point_at(self, canvas, across):
        """At a share of its width."""
        browser().evaluate("arguments[0].scrollIntoView({block: 'center'})", canvas)
        offset = int((across - 0.5) * canvas.size["width"])
        ActionChains(browser().driver, 0).move_to_element_with_offset(canvas, offset, 0).perform()

    def reading_at(self, name, across):
        self.point_at(self.find(f"//canvas[@data-map='{name}']"), across)
        return self.find(f"//canvas[@data-map='{name}']/../p").text

    def check_tooltips(self):
        for name, text in ("activity", "busy: "), ("bandwidth", " GB/s"), ("area_mm2", " mm²"):
            canvas = self.find(f"//canvas[@data-chart='{name}']")
            self.point_at(canvas, 0.6)
            browser().wait_for("Chart.getChart(arguments[0]).tooltip.body?.length", canvas)
            self.assertIn(text, browser().evaluate(
                "Chart.getChart(arguments[0]).tooltip.body[0].lines[0]", canvas))

    def check_bandwidth(self, memory, stats):
        """The area under each client's curve is its traffic."""
        drawn = self.chart("bandwidth")["sets"]
        bytes_a_cycle = 1000 / stats["config"]["gpu"]["clock_mhz"]  # at 1 GB a second
        self.assertGreater(dram_bytes(memory), 0)
        for client, traffic in memory["clients"].items():
            area = sum((b[0] - a[0]) * a[1] for a, b in itertools.pairwise(drawn.get(client, [])))
            self.assertAlmostEqual(area * bytes_a_cycle, dram_bytes(traffic), 3, client)

    def check_activity(self, stats):
        drawn = self.chart("activity")["sets"]
        for unit in "scan_converter", "setup":
            busy, whole = drawn[f"{unit} busy"], drawn[f"{unit} starved"]
            base, top = int(whole[0][1]), whole[0][1]
            area = sum((b[0] - a[0]) * (a[1] - base) for a, b in itertools.pairwise(busy))
            self.assertAlmostEqual(area / (top - base), stats["units"][unit]["busy"], 3)

    def check_draws(self, stats):
        cycles = sorted((draw["cycles"] for draw in stats["draws"]), reverse=True)
        self.assertEqual([number(row["Cycles"]) for row in self.table("draws")], cycles[:20])
        self.click("draws", "Next")
        self.assertEqual([number(row["Cycles"]) for row in self.table("draws")], cycles[20:])
        for expected in [3072] * 8 + [1536] * 8 + [768] * 4, [768] * 8 + [1536] * 8 + [3072] * 4:
            self.click("draws", "Fragments")
            self.assertEqual([number(row["Fragments"]) for row in self.table("draws")], expected)
        self.find("//*[@id='draws']//input").send_keys("QUAR")
        self.assertEqual([row["Name"] for row in self.table("draws")], ["quarter"] * 8)

    def test_the_page_shows_the_run(self):
        self.rastrum("run", self.write("s.yaml", layers(frames=8)), "--no-images",
                     "--set", "gpu.clock_mhz=700")
        self.rastrum("report", "out", "--frame", 5)
        stats = self.read("out/stats.json")
        self.show()
        self.assertEqual(self.text("#bottleneck h2"), f"The bottleneck is {stats['bottleneck']}")
        self.assertEqual(self.picture_widths(), [64])
        share = 100 * stats["units"]["scan_converter"]["busy"] / stats["cycles"]
        self.find("//button[b='scan_converter']").click()
        self.assertIn(f"{share:.1f}% busy", self.text("#pipeline"))
        self.assertEqual(browser().evaluate("document.querySelectorAll('.wire.lit').length"), 2)
        self.assertEqual(self.chart("frames")["sets"]["Cycles"],
                         [[frame["frame"], frame["cycles"]] for frame in stats["frames"]])
        self.check_draws(stats)
        self.check_activity(stats)
        self.check_tooltips()
        self.check_bandwidth(stats["memory"], stats)
        self.choose("Span", "Frame 5")
        self.check_bandwidth(stats["frames"][5]["memory"], stats)
        self.assertIn("Overall: 1.75 fragments a pixel", self.text("#heat"))
        for across, layers_there in (0.1, 3), (0.4, 2), (0.8, 1):
            self.assertIn(f": {layers_there} fragments", self.reading_at("overdraw", across))
        self.assertIn(": 100% of lanes", self.reading_at("efficiency", 0.5))

    def test_a_tiled_opengl_frame_has_its_maps_the_right_way_up(self):
        self.rastrum("run", ROOT / "traces/shadow_map.rtrace", "--frames", 1, MODES[2])
        self.rastrum("report", "out")
        self.show()
        self.assertIn("% busy", self.find("//button[b='binner']").text)
        picture = read_picture(self.folder / "out/frame_0000.png")
        drawn = (picture != picture[0, 0]).any(axis=2).reshape(150, 2, 200, 2).any(axis=(1, 3))
        painted = browser().evaluate(f"[...{OVERDRAW}.getContext('2d').getImageData("
                                     "0, 0, 200, 150).data.filter((_, i) => i % 4 === 3)]")
        np.testing.assert_array_equal(np.reshape(painted, (150, 200)) > 0, drawn)
        self.choose("Render target", "A depth target")
        browser().wait_for(f"{OVERDRAW}.width === {OVERDRAW}.height")

    def test_names_stay_text_and_a_missing_replay_is_explained(self):
        scene = self.write(f"{MARKUP}.yaml", layers(draws=[cover(f"</script>{MARKUP}", 0, 8)]))
        self.rastrum("run", scene)
        (self.folder / scene).unlink()
        self.assertIn("was not found", self.rastrum("report", "out"))
        self.show()
        self.assertEqual(self.text("h1"), scene)
        self.assertEqual(self.table("draws")[0]["Name"], f"</script>{MARKUP}")
        self.assertIn(f"{scene} was not found", self.text(".notice"))
        self.assertEqual(self.picture_widths(), [64])

    def test_the_policy_forbids_the_network_and_other_scripts(self):
        asked = []

        class Mock(BaseHTTPRequestHandler):
            def do_GET(self):
                asked.append(self.path)

        server = self.enterContext(HTTPServer(("127.0.0.1", 0), Mock))
        threading.Thread(target=server.serve_forever).start()
        self.addCleanup(server.shutdown)
        self.rastrum("run", self.write("s.yaml", layers()), "--max-cycles", 100, status=3)
        self.rastrum("report", "out")
        page, bare = self.folder / "out/report.html", self.folder / "bare.html"
        bare.write_text(page.read_text().replace("Content-Security-Policy", "none"))
        for path, is_allowed in (page, False), (bare, True):
            browser().open(path)
            self.assertIn("did not finish (cycle limit)", self.text("main"))
            browser().evaluate("""document.body.append(Object.assign(
                document.createElement('script'), {text: 'window.ran = true'}))""")
            browser().evaluate("""Promise.allSettled([fetch(arguments[0]), Object.assign(
                new Image(), {src: arguments[0]}).decode()])""",
                               f"http://127.0.0.1:{server.server_port}/")
            self.assertEqual(bool(asked), is_allowed)
            self.assertEqual(browser().evaluate("'ran' in window"), is_allowed)


class Probes(PageTest):
    def maps(self, *arguments):
        """Each target's fragments, quads and core cycles, by row and column."""
        self.rastrum("run", *arguments)
        self.rastrum("report", "out")
        page = (self.folder / "out/report.html").read_text()
        for target in self.page_data()["replay"]["targets"]:
            text = page.split(f'id="attachment{target["sums"]}">')[1].split("<")[0]
            sums = np.frombuffer(zlib.decompress(base64.b64decode(text)), np.float32)
            yield sums.reshape(3, -(-target["height"] // target["cell_size"]), -1).astype(float)

    def test_maps_add_up_to_the_counters_on_every_target(self):
        for mode in MODES:
            maps = list(self.maps(ROOT / "traces/shadow_map.rtrace", "--frames", "1:1", mode))
            counted = self.read("out/stats.json")["pipeline"]
            self.assertEqual(len(maps), 2, mode)
            self.assertEqual(sum(sums[0].sum() for sums in maps), counted["fragments"], mode)
            self.assertEqual(sum(sums[1].sum() for sums in maps), counted["quads"], mode)

    def test_a_column_one_pixel_wide_fills_half_of_each_quad(self):
        [sums] = self.maps(self.write("s.yaml", layers(draws=[cover("thin", 11, 12)])))
        expected = np.zeros((24, 32))
        expected[:, 5] = 1
        np.testing.assert_array_equal(sums[:2], [2 * expected, expected])

    def test_shading_cost_is_what_fragments_add_to_the_cores_load(self):
        def load(draw, mode):
            scene = self.write("s.yaml", layers(draws=[draw]))
            cost = sum(sums[2] for sums in self.maps(scene, mode))
            units = self.read("out/stats.json")["units"]
            return cost, sum(units[name]["busy"] for name in units if name.startswith("shader"))

        for mode in MODES:
            _, of_vertices = load(cover("culled", 32, 64, shading="phong", cull="front"), mode)
            cost, of_all = load(cover("lit", 32, 64, shading="phong"), mode)
            self.assertAlmostEqual(cost[:, 16:].sum(), of_all - of_vertices, 1, mode)
            self.assertEqual(cost[:, :16].sum(), 0, mode)

    def test_a_long_run_has_few_buckets_and_they_are_whole_frames(self):
        slow = "clipper", "divider", "culler", "viewport", "setup", "interpolator", "shader"
        self.rastrum("run", self.write("s.yaml", layers(frames=1100, draws=[cover("dot", 0, 1)])),
                     "--no-images", *(f"--set={unit}.latency=1024" for unit in slow),
                     "--set=setup.interval=1024")
        self.rastrum("report", "out")
        stats, samples = self.read("out/stats.json"), self.page_data()["replay"]["whole_run"]
        self.assertGreater(stats["cycles"], 10_000_000)
        ends = set(itertools.accumulate((frame["cycles"] for frame in stats["frames"]), initial=0))
        self.assertLessEqual(set(samples["edges"]), ends)
        self.assertIn(len(samples["edges"]), range(120, 242))
        for name, unit in stats["units"].items():
            self.assertEqual({state: sum(gains) for state, gains in samples["units"][name].items()},
                             {"busy": unit["busy"], "stalled": unit["stalled"]}, name)
