"""browse.py chromium|firefox [TEST...]: uses the pages in this directory as a reviewer would."""

import json
import os
import re
import shutil
import sys
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

BROWSER = sys.argv.pop(1)


def start_browser():
    """Each path is given, so that Selenium downloads nothing."""
    if BROWSER == "firefox":
        folder = Path(sys.executable).parent
        options = webdriver.FirefoxOptions()
        options.binary_location = str(folder / "FirefoxApp/firefox")
        options.add_argument("--headless")
        # conda-forge's Firefox takes GTK from wherever the loader finds it.
        libraries = {**os.environ, "LD_LIBRARY_PATH": str(folder.parent / "lib")}
        return webdriver.Firefox(options, webdriver.FirefoxService(str(folder / "geckodriver"), env=libraries))
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ["headless", "disable-gpu", "disable-background-networking", "disable-component-update"]:
        options.add_argument(f"--{flag}")
    # Chromium will not start as root with its sandbox.
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    return webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver")))


def setUpModule():
    global browser
    browser = start_browser()
    unittest.addModuleCleanup(browser.quit)


def load(name="launches", view="", size=(1280, 900)):
    browser.get("about:blank")
    browser.set_window_size(*size)
    browser.get(Path(f"{name}.html").resolve().as_uri() + view)


def find(selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def texts(selector):
    script = "return [...document.querySelectorAll(arguments[0])].map((node) => node.textContent)"
    return browser.execute_script(script, selector)


def column(title):
    return texts(f"#kernels td:nth-child({texts('#kernels th').index(title) + 1})")


def press(text):
    browser.find_element(By.XPATH, f"//button[normalize-space()='{text}']").click()


def choose(name, arch):
    rows = list(zip(texts("#kernels td .code"), column("Arch")))
    row = find(f"#kernels tbody tr:nth-child({rows.index((name, arch)) + 1})")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", row)
    row.find_element(By.TAG_NAME, "td").click()


def shown():
    return texts("#detail h2")[0], texts('#detail .chips [aria-current="true"]')[0].split(":")[0]


def in_sight(element):
    script = """const box = arguments[0].getBoundingClientRect();
        return box.top >= -1 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth"""
    return browser.execute_script(script, element)


def state():
    return {
        "search": find("#search").get_property("value"),
        "arch": find("#arch").get_property("value"),
        "only": find("#only-findings").is_selected(),
        "sort": texts("th[aria-sort]"),
        "rows": texts("#kernels tbody tr"),
        "chosen": texts('tr[aria-current="true"]'),
        "detail": texts("#detail"),
    }


class Verdicts(unittest.TestCase):
    def test_a_launch_that_fails_has_no_occupancy(self):
        load()
        rows = dict(zip(zip(texts("#kernels td .code"), column("Arch")), column("At launch")))
        for name in ["heavy", "unopted", "tall", "overrun"]:
            self.assertEqual(rows[name, "sm_90"], "fails", name)
        self.assertEqual([rows["opted", arch] for arch in ["sm_80", "sm_86"]], ["12.5%", "fails"])
        choose("unopted", "sm_80")
        self.assertRegex(texts(".launches td")[1], r"^Cannot launch: .*\[rure-shared-memory-limit\]$")
        self.assertEqual(len(texts(".charts circle.chosen.dead")), 3)
        choose("overrun", "sm_80")
        self.assertRegex(texts(".launches td")[1], r"^Goes wrong: .*\[rure-out-of-bounds\]$")

    def test_the_page_agrees_with_the_json(self):
        plan = json.loads(Path("launches.json").read_text())
        failing = [
            (kernel["displayName"], arch["arch"])
            for arch in plan["archs"]
            for kernel in arch["kernels"]
            if any(launch["error"] for launch in kernel["launches"])
        ]
        load()
        rows = zip(texts("#kernels td .code"), column("Arch"), column("At launch"))
        self.assertEqual(len(failing), 13)
        self.assertCountEqual([(name, arch) for name, arch, result in rows if result == "fails"], failing)

    def test_the_first_screen_says_what_fails_and_where(self):
        load()
        self.assertRegex(find("h1").text, "^5 launches fail")
        self.assertRegex(texts("#overview .chips span")[0], "^sm_80: .* 4 failing$")
        first = find("#errors li")
        self.assertTrue(in_sight(first))
        self.assertRegex(first.text, r"Launches.cu:\d+:\d+ rure-")
        browser.find_element(By.XPATH, "//*[@id='errors']//li[contains(., 'rure-grid-size')]/a").click()
        self.assertEqual(shown(), ("tall", "sm_80"))
        self.assertTrue(in_sight(find('.finding[aria-current="true"] p')))

    def test_a_launch_of_a_kernel_from_elsewhere_counts(self):
        load("latin1")
        self.assertRegex(find("h1").text, "^2 launches fail")
        find("#errors a").click()
        self.assertIn("'far' cannot launch", find("#detail").text)

    def test_a_skipped_file_is_not_clean(self):
        load("clean")
        self.assertEqual(find("h1").text, "No findings")
        load("skipped")
        self.assertEqual(find("h1").text, "1 file was not analysed in full")
        self.assertTrue(in_sight(find("#problems")))
        self.assertRegex(find("#problems").text, "<img src=x>.cu: .*lost.h")

    def test_witnesses_and_valid_inputs(self):
        load()
        choose("heads", "sm_80")
        self.assertRegex(texts(".launches td")[4], "^1 <= Heads <= 32 ")
        self.assertIn("'Heads' is 33", find(".finding").text)
        choose("overrun", "sm_80")
        self.assertRegex(find(".finding").text, r"thread \(?64")

    def test_markup_stays_text(self):
        load()
        choose("opted", "sm_86")
        self.assertIn("// </script><!--<img src=x>", "".join(texts("pre .here")))
        self.assertEqual(texts("img"), [])


class Fixes(unittest.TestCase):
    def test_a_fix_shows_its_text_and_its_note_once(self):
        load()
        choose("heavy", "sm_80")
        self.assertIn("__launch_bounds__(1024)", texts(".added")[0])
        self.assertNotIn("__launch_bounds__", texts(".removed")[0])
        notes = [text for text in texts('.finding[data-level="error"] > p') if "'__launch_bounds__(1024)'" in text]
        self.assertEqual(len(notes), 1)

    def test_the_copy_is_what_fix_writes(self):
        load("saved")
        browser.execute_script("document.body.append(document.createElement('textarea'))")
        press("Copy the new text")
        WebDriverWait(browser, 30).until(lambda _: texts(".hunk button") == ["Copied"])
        find("textarea").send_keys(Keys.CONTROL, "v")
        self.assertEqual(find("textarea").get_property("value"), Path("fixed.cu").read_text("utf-8-sig"))

    def test_text_that_a_copy_would_change_has_no_button(self):
        load("latin1")
        self.assertEqual(texts(".hunk button"), [])
        self.assertIn("is not UTF-8", find(".hunk").text)


class Views(unittest.TestCase):
    def test_a_link_a_reload_and_back_keep_the_view(self):
        load()
        states = [state()]
        for step in [
            lambda: find("#search").send_keys("launches"),
            lambda: Select(find("#arch")).select_by_visible_text("sm_86"),
            lambda: find("#only-findings").click(),
            lambda: press("Registers"),
            lambda: choose("tall", "sm_86"),
            lambda: choose("heavy", "sm_86"),
            lambda: find(".launches tbody tr td").click(),
        ]:
            step()
            self.assertNotEqual(state(), states[-1])
            states.append(state())
        link = "#" + browser.current_url.split("#")[1]
        browser.refresh()
        self.assertEqual(state(), states[-1])
        for earlier in reversed(states[:-1]):
            browser.back()
            WebDriverWait(browser, 30).until(lambda _, wanted=earlier: state() == wanted)
        load(view=link)
        self.assertEqual(state(), states[-1])

    def test_a_link_from_another_run_opens(self):
        load()
        plain = state()
        load(view="#arch=sm_1&sort=x&page=99&kernel=gone&launch=length&finding=999")
        self.assertEqual(state(), plain)

    def test_another_architecture_keeps_the_kernel(self):
        load()
        choose("opted", "sm_80")
        for arch in ["sm_90", "sm_86"]:
            Select(find("#arch")).select_by_visible_text(arch)
            self.assertEqual(shown(), ("opted", arch))
        find("#detail .chips button").click()
        self.assertEqual((shown(), set(column("Arch"))), (("opted", "sm_80"), {"sm_80"}))


class Layout(unittest.TestCase):
    def test_kernels_can_be_told_apart(self):
        load("clean", "#arch=sm_80")
        self.assertEqual(len(set(column("Kernel"))), 4)
        self.assertCountEqual(texts("#kernels td .code"), ["fill", "fill", "gemm<… 64 …>", "gemm<… 128 …>"])

    def test_the_table_is_one_tab_stop(self):
        load()
        find("#kernels th:last-child button").send_keys(Keys.TAB)
        self.assertEqual(browser.switch_to.active_element, find("#kernels tbody tr"))
        browser.switch_to.active_element.send_keys(Keys.ARROW_DOWN)
        self.assertEqual(browser.switch_to.active_element, find('#kernels tr[aria-current="true"]:nth-child(2)'))
        browser.switch_to.active_element.send_keys(Keys.TAB)
        self.assertEqual(browser.switch_to.active_element, find("#detail .chips button"))

    def test_a_narrow_window_reaches_the_detail(self):
        load(size=(500, 700))
        choose("heavy", "sm_90")
        self.assertTrue(in_sight(find("#detail h2")))
        self.assertTrue(browser.execute_script("return document.documentElement.scrollWidth <= innerWidth"))
        find("#back").click()
        self.assertTrue(in_sight(find('#kernels tr[aria-current="true"]')))

    def test_charts_are_labelled_and_nothing_is_clipped(self):
        load()
        clipped = """return [...document.querySelectorAll(".charts text")].filter((text) => {
            const [own, all] = [text, text.ownerSVGElement].map((node) => node.getBoundingClientRect());
            return own.left < all.left || own.right > all.right || own.top < all.top || own.bottom > all.bottom;
        }).map((text) => text.textContent)"""
        for name, arch in [("opted", "sm_86"), ("opted", "sm_90"), ("heavy", "sm_80")]:
            choose(name, arch)
            self.assertEqual(browser.execute_script(clipped), [])
        self.assertIn("a launch that cannot start", texts(".legend span"))
        self.assertEqual(texts("text.axis")[:2], ["Threads per block", "Occupancy"])
        self.assertRegex(texts("figcaption")[0], r"^1,024 threads. Above \d+ threads: no launch.$")

    def test_thousands_of_kernels_are_paged(self):
        before, text, after = re.split(r'(?s)(?<=id="data">)(.*?)(?=</script>)', Path("clean.html").read_text(), maxsplit=1)
        data = json.loads(text)
        for arch in data["archs"]:
            arch["kernels"] = [{**arch["kernels"][0], "name": f"k{n}", "registers": 8 + n % 248} for n in range(5000)]
        Path("many.html").write_text(before + json.dumps(data) + after)
        load("many")
        self.assertEqual((len(column("Kernel")), find("#range").text), (100, "1–100 of 15,000"))
        press("Registers")
        press("Registers")
        self.assertEqual(column("Registers")[0], "255")
        press("Kernel")
        press("Next")
        self.assertEqual(find("#range").text, "101–200 of 15,000")
        choose("k40", "sm_90")
        browser.refresh()
        self.assertEqual((shown(), find("#range").text), (("k40", "sm_90"), "101–200 of 15,000"))
        find("#search").send_keys("k499 sm_80")
        self.assertEqual(len(column("Kernel")), 11)
        find("#only-findings").click()
        self.assertEqual(texts("#range, #detail"), ["No match", "No kernel to show."])


if __name__ == "__main__":
    unittest.main()
