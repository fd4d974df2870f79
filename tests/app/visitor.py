"""Someone at the page, in any browser that Selenium drives."""

from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait

PATIENCE = 180  # seconds; only a failure waits so long

# Chromium sends a click to whatever it last drew at that place, so just after a scroll it may go
# to the report's frame. Two animation frames later the scroll has been drawn.
SCROLL_AND_DRAW = """
const [element, done] = arguments;
element.scrollIntoView({block: "center"});
requestAnimationFrame(() => requestAnimationFrame(() => done()));
"""
LISTEN = """
window.clicked = false;
window.addEventListener("click", () => (window.clicked = true), { capture: true, once: true });
"""


class Visitor:
    def __init__(self, driver, address):
        self.driver = driver
        driver.get(address)

    def find(self, selector):
        found = self.driver.find_element(By.CSS_SELECTOR, selector)
        self.driver.execute_async_script(SCROLL_AND_DRAW, found)
        return found

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.driver.execute_script(script, selector)

    def until(self, condition):
        return WebDriverWait(self.driver, PATIENCE, 0.05).until(lambda driver: condition())

    def wait(self):
        """Wait until the page has done all that it was asked, which must have worked."""
        self.until(lambda: not self.texts("form[aria-busy=true]"))
        assert self.texts(".error") == []

    def click(self, selector):
        """Click until the page itself has had the click, and wait for what that starts."""

        def arrives():
            self.find(selector).click()
            return self.driver.execute_script("return window.clicked")

        self.driver.execute_script(LISTEN)
        self.until(arrives)
        self.wait()

    def give_file(self, control, path):
        """Choose a file, and wait until the page names it."""
        self.driver.find_element(By.ID, control).send_keys(str(path))
        self.until(lambda: path.name in self.texts(".steps strong") or self.texts(".error"))
        self.wait()

    def fill(self, name, value):
        """Set the control with this name. A list is all that is to be ticked, in that order."""
        while self.texts(closed := f'details:not([open]):has([name="{name}"]) > summary'):
            self.click(closed)
        control = f'[name="{name}"]'
        if isinstance(value, list):
            while self.texts(extra := control + ":checked" + "".join(map(_other_than, value))):
                self.click(extra)
            for each in value:
                if not self.texts(f'{control}[value="{each}"]:checked'):
                    self.click(f'{control}[value="{each}"]')
        elif (found := self.find(control)).tag_name == "select":
            Select(found).select_by_value(value)
        elif found.get_dom_attribute("type") == "radio":
            self.click(f'{control}[value="{value}"]')
        else:
            found.send_keys(value + "\t")
        self.wait()

    def downloaded(self, format):
        """Wait for a file. A browser fills it under another name, so until then it is empty."""

        def whole():
            assert self.texts(".error") == []
            return [p for p in self.driver.downloads.glob(f"*.{format}") if p.stat().st_size]

        return self.until(whole)[0]

    def download(self, format):
        self.click(f"#{format}")
        return self.downloaded(format)


def _other_than(value):
    return f':not([value="{value}"])'
