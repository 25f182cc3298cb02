"""The studio's page in a browser, used as a person uses it. Everything here waits on a condition, never for a time."""

import base64
import io
import re
import shutil

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from support.reading import Watched

# The shell draws no toolbars, which in the whole browser cost more than the page does.
CHROMIUM = shutil.which("chromium-headless-shell") or shutil.which("chromium")

_PICTURE = """() => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 180 });
  canvas.getContext("2d").drawImage(picture, 0, 0, 320, 180);
  return canvas.toDataURL().split(",")[1];
}"""
_START = """() => {
  document.getElementById("shot-tab").click();
  document.documentElement.classList.remove("pointing");
  document.activeElement.blur();
}"""
_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of files) dataTransfer.items.add(new File([Uint8Array.fromBase64(text)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def code_of(shot, frame=0):
    """The marks on a frame of a shot of the plan."""
    return int(shot.source.stem[-1]), round(shot.source_start * 30) + frame


def point(locator, across=0.5, down=0.5):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


class Editor:
    """A tab. `faults` collects the errors that its pages raise."""

    def __init__(self, page):
        self.page, self.studio, self.faults = page, None, []
        self._devtools = page.context.new_cdp_session(page)
        page.on("pageerror", lambda error: self.faults.append(error.stack))
        page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))
        self.shots = page.get_by_role("listbox", name="Shots").get_by_role("option")
        self.notices, self.question = page.locator("#messages"), page.get_by_role("alertdialog")

    def visit(self, studio, *, phone=False, color_scheme="light"):
        self.studio = studio
        self.page.set_viewport_size({"width": 375, "height": 740} if phone else {"width": 1280, "height": 720})
        self.page.emulate_media(color_scheme=color_scheme)
        self._devtools.send("Emulation.setTouchEmulationEnabled", {"enabled": phone})
        if self.page.url == studio.address:
            self.until(f"server.state.serial >= {studio.get('api/state').json()['serial']}")
        else:
            self.load()
        self.until(f"document.getElementById('shot').role === '{'tabpanel' if phone else 'region'}'")
        self.page.evaluate(_START)
        return self

    def tidy(self):
        """Takes back what a test has done to the tab."""
        self.page.unroute_all(behavior="ignoreErrors")
        self.page.evaluate("document.querySelectorAll('dialog').forEach((dialog) => dialog.close())")
        self.page.mouse.up()
        self.faults.clear()

    def load(self):
        self.page.goto(self.studio.address)
        self.page.evaluate("async () => void (window.server = await import('./server.js'))")
        self.until("server.state.view")

    def until(self, condition):
        self.page.wait_for_function(f"() => Boolean({condition})", polling=40)

    def sent(self):
        """Returns once the server has taken all that the page has begun to post."""
        self.page.evaluate("server.post('', () => null)")

    def settled(self):
        """The state once the server has dealt with all that was asked, and the page shows it."""
        self.sent()
        state = self.studio.settled()
        self.until(f"server.state.serial >= {state['serial']}")
        return state

    def cut(self):
        """The cut once all has settled, with no fault and no question."""
        state = self.settled()
        assert state["question"] is None
        assert not self.page.locator(".error:not(:empty)").all_text_contents()
        return state["view"]["cut"]

    def shot(self, number):
        return self.cut()["shots"][number - 1]

    def ids(self):
        return [shot["id"] for shot in self.cut()["shots"]]

    def button(self, name):
        """A name that ends in … is the start of one."""
        wanted = re.compile(f"^{re.escape(name[:-1])}") if name.endswith("…") else name
        return self.page.get_by_role("button", name=wanted, exact=True)

    def slider(self, name):
        return self.page.get_by_role("slider", name=name, exact=True)

    def field(self, name):
        return self.page.locator(f"#option-{name}")

    def tab(self, name):
        self.page.get_by_role("tab", name=name).click()

    def choose(self, number):
        self.shots.nth(number - 1).click()
        expect(self.page.locator("#shot-number")).to_have_text(f"Shot {number}")

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, name, text):
        self.field(name).fill(text)
        self.press("Enter")

    def answer(self, place):
        self.question.get_by_role("button").nth(place).click()

    def pick(self, name, files):
        with self.page.expect_file_chooser() as chooser:
            self.button(name).click()
        chooser.value.set_files(files)

    def drop(self, files):
        self.page.evaluate(_DROP, [(file.name, base64.b64encode(file.read_bytes()).decode()) for file in files])

    def drag(self, start, end, *, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        if release:
            self.page.mouse.up()

    def swipe(self, start, end, *, once=None):
        """Drags a finger, which first rests until the condition `once` holds."""
        self._touch("Start", start)
        self.until(once or "true")
        for share in 0.5, 1:
            self._touch("Move", [a + share * (b - a) for a, b in zip(start, end, strict=True)])
        self._touch("End")

    def _touch(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self._devtools.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})

    def frame(self):
        return int(self.slider("Playhead").get_attribute("aria-valuenow"))

    def picture(self):
        self.until("picture.readyState >= 2 && !picture.seeking")
        return np.array(Image.open(io.BytesIO(base64.b64decode(self.page.evaluate(_PICTURE)))).convert("RGB"))

    def code(self):
        """The marks on the frame in the preview."""
        return Watched(self.picture()[None], np.zeros(1), []).codes[0]

    def download(self, name, folder):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=f"Download {name}", exact=True).click()
        download.value.save_as(folder / name)
        return folder / name
