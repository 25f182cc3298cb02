"""One tab and one studio serve all these tests, since loading the page and its previews costs more than using them.

Each test gets a project of its own.
"""

import shutil
from itertools import count

import pytest
from playwright.sync_api import expect, sync_playwright

from cutscore.request.jobs import StudioRequest
from cutscore.studio.launch import serving
from support.browsing import CHROMIUM, Editor
from support.studio import PATIENCE_SECONDS, Studio

# Chromium would imitate a graphics chip, and keep threads for speed that only cost time on a busy machine.
_FLAGS = ["--disable-gpu", "--disable-audio-output", "--num-raster-threads=1", "--js-flags=--single-threaded"]
_NUMBERS = count(1)


@pytest.fixture(scope="package")
def browser():
    assert CHROMIUM, "these tests need Debian's chromium-headless-shell: see .ci/run"
    expect.set_options(timeout=1000 * PATIENCE_SECONDS / 2)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_FLAGS)


@pytest.fixture(scope="package")
def tab(browser):
    opened = Editor(browser.new_page(reduced_motion="reduce", device_scale_factor=0.5))
    opened.page.set_default_timeout(1000 * PATIENCE_SECONDS / 2)
    return opened


@pytest.fixture
def visit(tab):
    """Shows a studio in the tab, whose page must then raise no error."""
    yield tab.visit
    faults = tab.faults[:]
    tab.tidy()
    assert not faults


@pytest.fixture(scope="session")
def first_cut(tmp_path_factory, footage, songs):
    """A project with its first cut made. Shared: do not change it."""
    folder = tmp_path_factory.mktemp("first-cut") / "project"
    with serving(StudioRequest(footage=footage, music=songs, project=folder)) as at, Studio(at, folder) as studio:
        assert studio.settled()["view"]["cut"]
    return folder


@pytest.fixture(scope="package")
def open_project(tmp_path_factory, footage):
    """Opens a new project, or a copy of one, and returns the studio."""
    folder = tmp_path_factory.mktemp("studio")
    with serving(StudioRequest(project=folder, browse=[footage])) as address, Studio(address, folder) as studio:

        def opened(original=None):
            studio.project = folder / "projects" / f"Trip {next(_NUMBERS)}"
            if original:
                shutil.copytree(original, studio.project)
            assert studio.attempt("projects", name=studio.project.name)["error"] is None
            return studio

        yield opened


@pytest.fixture
def studio(open_project, first_cut):
    return open_project(first_cut)


@pytest.fixture
def editor(studio, visit):
    return visit(studio)


@pytest.fixture
def empty_editor(open_project, visit):
    return visit(open_project())
