"""Drives the console in headless Chromium as a person would: by the words on the page."""

import os
import shutil

from harness import wait_until
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1280,900"""


class Browser:
    def __init__(self):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS.split() + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.driver = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)

    def text(self, selector="body"):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.innerText).join('\\n')"
        return self.driver.execute_script(script, selector)

    def see(self, words, selector="main:not([aria-busy=true])"):
        wait_until(lambda: words in self.text(selector), f"{words!r} in {selector}")

    def go(self, address, heading):
        self.driver.execute_script("location.hash = arguments[0]", "/" + address)
        self.see(heading, "main[aria-busy=false] h1")

    def use(self, xpath, action):
        """Acts on the first match in the open dialog, or else in the page, once it has been drawn."""

        def attempt():
            scope = "//dialog" if self.text("dialog") else "//body[not(.//*[@aria-busy='true'])]"
            try:
                for element in self.driver.find_elements(By.XPATH, scope + xpath):
                    action(element)
                    return True
            except StaleElementReferenceException:
                return False

        wait_until(attempt, xpath)

    def click(self, words):
        named = f"[normalize-space() = '{words}' or @aria-label = '{words}']"
        self.use(f"//*[self::a or self::button]{named}", lambda element: element.click())

    def type(self, label, keys):
        control = f"//label[span[starts-with(., '{label}')]]/*[2]"
        self.use(control, lambda element: element.send_keys(keys))

    def answer(self, verb, values):
        """Fills in the dialog, and waits until it has been accepted."""
        self.see(verb, "dialog")
        for label, keys in values.items():
            self.type(label, keys)
        self.click(verb)
        wait_until(lambda: not self.text("dialog"), "the dialog to close")

    def complaints(self):
        """Script errors and breaches of the content policy since the last call. A refusal is neither."""
        lines = [entry["message"] for entry in self.driver.get_log("browser") if entry["level"] == "SEVERE"]
        return [line for line in lines if "responded with a status of 4" not in line or "/console/" in line]
