"""What the studio learns of the user's taste, and what it does not."""

import cutscore


def opinions(view):
    assert len(view["taste"]) == len(cutscore.show_taste())
    return [(each["title"], each["opinion"]) for each in view["taste"]]


def test_only_a_song_taken_over_the_first_is_a_pick_and_a_refusal_can_be_taken_back(launch, short_footage, songs):
    studio = launch(short_footage[:2], music=songs)
    first, second = (view := studio.settled()["view"])["songs"]
    assert opinions(view) == []
    view = studio.do("song", song=second["id"])
    assert (opinions(view), view["songs"][0]["id"]) == ([(second["title"], "picked")], first["id"])
    assert opinions(studio.attempt("history/undo")["view"]) == []
    assert opinions(studio.attempt("history/redo")["view"]) == [(second["title"], "picked")]
    assert opinions(studio.do("song", song=first["id"])) == []

    best, refused = (view := studio.do("refuse", song=first["id"]))["songs"]
    assert (opinions(view), best["id"], best["inUse"]) == ([(first["title"], "refused")], second["id"], True)
    state = studio.attempt("change", do="refuse", song=second["id"])
    assert ("refused every song" in state["warnings"][0], studio.plan.music.title) == (True, second["title"])
    assert opinions(studio.do("forget", verdict=refused["refusal"])) == [(second["title"], "refused")]
    cutscore.clear_taste()

    view = studio.do("like", song=second["id"], on=True)
    (liked,) = [each for each in view["songs"] if each["isLiked"]]
    assert (view["settings"]["like"], "you asked for" in liked["reason"]) == ([f"{second['title']}.wav"], True)
    assert all(each["isLiked"] for each in studio.do("set", settings={"like": [each.name for each in songs]})["songs"])
    assert "exactly one of the songs" in studio.attempt("change", do="set", settings={"like": "other.wav"})["error"]
    assert ("like" in studio.do("set", settings={"like": None})["settings"], cutscore.show_taste()) == (False, [])
