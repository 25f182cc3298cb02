"""The options, the songs, captions and the search."""

import pytest
from playwright.sync_api import expect

from cutscore.analysis.footage.sightings import Match
from cutscore.core import TimeRange
from cutscore.request import MakeRequest
from cutscore.studio import session
from support.browsing import point


def difference(first, second):
    return abs(first.astype(int) - second).mean()


def test_every_option_has_a_control_and_the_preview_shows_titles_and_dissolves(editor):
    page = editor.page
    fields = page.locator("[data-field]").evaluate_all("fields => fields.map((field) => field.dataset.field)")
    assert sorted(fields) == sorted(set(MakeRequest.model_fields) - {"footage", "music"})
    assert "--" not in page.locator("body").text_content()

    editor.tab("Cut")
    editor.type("title", "The coast")
    cut = editor.cut()
    assert editor.frame() == (cut["title"]["start"] + cut["title"]["end"]) // 2
    titled = editor.picture()
    editor.type("title", "")
    assert editor.cut()["title"] is None
    assert difference(titled, editor.picture()) > 1

    page.get_by_role("radio", name="Long").check()
    number, shot = next((at, shot) for at, shot in enumerate(editor.cut()["shots"], 1) if shot["dissolve"])
    page.mouse.click(*point(editor.slider("Playhead"), (shot["start"] + 2) / cut["frames"]))
    assert editor.code()[0] == int(cut["shots"][number - 2]["name"][4])  # The shot before still shows.
    editor.choose(number)
    assert editor.code()[0] == int(shot["name"][4])

    editor.button("More options").click()
    page.get_by_text("Which footage").click()
    editor.type("exclude", name := cut["shots"][1]["name"])
    assert name not in [shot["name"] for shot in editor.cut()["shots"]]
    editor.button(f"Remove {name}").click()
    assert not editor.settled()["settings"].get("exclude")


def test_a_song_is_heard_and_its_start_is_moved(studio, visit):
    studio.do("set", settings={"length": 4})
    editor = visit(studio)
    editor.tab("Music")
    other = next(song for song in editor.settled()["view"]["songs"] if not song["inUse"])
    editor.button(f"Listen to {other['title']}").click()
    editor.until("audition.currentTime > 0")
    heard = editor.page.evaluate("Number(new URL(audition.src).searchParams.get('from'))")
    editor.page.locator(".use[aria-current=false]").click()
    editor.cut()
    assert float(studio.plan.music.excerpts[0].source_start) == pytest.approx(heard, abs=0.05)

    bars, start = studio.get(f"api/songs/{other['id']}/outline").json()["bars"], editor.slider("Start in the song")
    editor.until("outline.firstChild.getAttribute('d')")
    wanted = next(bar for bar in bars if abs(bar - heard) > 1 and bar > 1)
    x, y = point(editor.page.locator("#song-part"))
    editor.drag((x, y), (x + (wanted + 0.2 - heard) / 10 * start.bounding_box()["width"], y))
    assert editor.settled()["view"]["songStart"] == pytest.approx(wanted)
    start.press("ArrowLeft")
    assert editor.settled()["view"]["songStart"] < wanted
    editor.button("Automatic start").click()
    assert editor.settled()["view"]["songStart"] is None

    editor.button("Not this one: …").first.click()
    expect(editor.page.locator("#songs .refused")).to_have_count(1)
    editor.page.get_by_text("Your taste").click()
    editor.button("Forget …").first.click()
    expect(editor.page.locator("#songs .refused")).to_have_count(0)


def test_a_caption_is_corrected_and_a_found_moment_is_dragged_in(studio, visit, footage, monkeypatch):
    with studio.plan_by_hand() as document:
        document["captions"] = [{"text": "Ice cream", "start": 0.2, "duration": 1.5}]
    studio.attempt("history/redo")  # Any request takes up the edited plan.
    editor = visit(studio)
    page, box = editor.page, editor.page.get_by_label("Caption at 0:00.2")
    box.click()
    before = editor.picture()
    box.fill("I scream, we all scream")
    editor.press("Enter")
    assert [caption["text"] for caption in editor.cut()["captions"]] == ["I scream, we all scream"]
    assert difference(before, editor.picture()) > 0.5

    # What the model finds is tested without a browser.
    found = Match(TimeRange(2, 4, footage / "clip2.mp4"), odds=1, best_time=3)
    monkeypatch.setattr(session, "clip_embeddings", lambda files, _: dict.fromkeys(file.path for file in files))
    monkeypatch.setattr(session, "matches", lambda words, *_: [found] * (words == "circles"))
    for words, outcome in ("a cat", "Nothing shows “a cat”"), ("circles", "1 moment of “circles”"):
        page.get_by_role("searchbox", name="Search the footage").fill(words)
        editor.press("Enter")
        expect(page.locator("#found-count")).to_have_text(outcome)
    editor.drag(point(page.locator("#found button")), point(editor.shots.nth(2)))
    assert (editor.shot(3)["name"], editor.shot(3)["from"] < 3 < editor.shot(3)["to"]) == ("clip2.mp4", True)
    editor.button("All clips").click()
    expect(page.locator(".clip").first).to_be_visible()
