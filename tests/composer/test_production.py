"""The sampled bank, from its download to the mix."""

import hashlib
import io
import tarfile
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from cutscore.composer.bank import fetching
from cutscore.composer.layers import with_layers
from cutscore.composer.midi import midi_bytes
from cutscore.composer.mixing import add_score
from cutscore.composer.synthesis import default_soundfont
from cutscore.core import CutscoreError
from cutscore.media.track import silent_track
from cutscore.plan import Part
from cutscore.plan.score import Layer
from support.making import SOUND_RATE
from support.scores import score_of

ROOM = {"room": 2}
BANK = b"RIFF, and so on"


def sound_of(score, role=None):
    with silent_track(score.duration) as track:
        add_score(track, score, role=role)
        return np.concatenate(list(track.blocks()))


def level(sound, start, end):
    return 10 * np.log10(np.square(sound[round(start * SOUND_RATE) : round(end * SOUND_RATE)]).mean() + 1e-20)


@pytest.fixture
def archive(tmp_path, monkeypatch):
    """The file of a small Debian package that is served on loopback, on a machine that has no bank."""
    with tarfile.open(fileobj=(files := io.BytesIO()), mode="w:xz") as tar:
        for name, content in ("./usr/share/doc/copyright", b"MIT"), (f".{fetching.INSTALLED.as_posix()}", BANK):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    package = b"!<arch>\n" + b"debian-binary".ljust(60) + b"2.0\n" + b"data.tar.xz".ljust(60) + files.getvalue()
    (served := tmp_path / "package").write_bytes(package)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address, digest = f"http://127.0.0.1:{server.server_port}/package", hashlib.sha256(package).hexdigest()
        monkeypatch.setattr(
            fetching, "PACKAGE", replace(fetching.PACKAGE, size=len(package), sha256=digest, address=address)
        )
        monkeypatch.setattr(fetching, "INSTALLED", tmp_path / "absent" / fetching.INSTALLED.name)
        monkeypatch.setattr(fetching, "SIZE", len(BANK))
        monkeypatch.setattr(fetching, "SHA256", hashlib.sha256(BANK).hexdigest())
        monkeypatch.setenv("CUTSCORE_MODELS", str(tmp_path / "models"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        fetching.sampled_bank.cache_clear()
        yield served
        fetching.sampled_bank.cache_clear()
        server.shutdown()


def test_the_bank_is_fetched_and_unpacked_once(archive, monkeypatch):
    monkeypatch.setattr(fetching, "SampledBank", lambda file, decoded: file.read_bytes())
    assert not fetching.file_at_hand()
    assert fetching.sampled_bank() == BANK
    archive.unlink()
    fetching.sampled_bank.cache_clear()
    assert fetching.sampled_bank() == BANK
    assert not list(fetching.PACKAGE.folder.glob("*.deb"))


@pytest.mark.parametrize("spoil", [lambda file: file.unlink(), lambda file: file.write_bytes(file.read_bytes()[::-1])])
def test_without_the_bank_a_score_is_played_on_the_small_one_with_one_warning(archive, caplog, spoil):
    spoil(archive)
    score = score_of(1, [(0, 0.5, 60, 80)], mix=ROOM)
    for _ in range(2):
        assert np.array_equal(sound_of(score), sound_of(score.but(soundfont=default_soundfont())))
    assert caplog.text.count("played on a small, plainer bank") == 1


def test_a_plain_score_and_one_with_no_notes_fetch_nothing(archive):
    assert sound_of(score_of(1, [(0, 0.5, 60, 80)])).any()
    assert not sound_of(score_of(1, [], mix=ROOM)).any()
    assert not fetching.PACKAGE.folder.exists()


def test_the_pianos_tone_follows_its_touch_as_in_fluidsynth():
    """There, this chord has 12 dB under its whole power above 1 kHz when loud, and 21 dB when soft."""
    assert fetching.sampled_bank(), "install the package musescore-general-soundfont, or connect to the network"
    for velocity, expected in (100, -13), (40, -21):
        sound = sound_of(score_of(2, [(0, 1.5, pitch, velocity) for pitch in (48, 64, 79)], mix=ROOM))
        power = abs(np.fft.rfft(sound.mean(axis=1))) ** 2
        assert 10 * np.log10(power[2_000:].sum() / power.sum()) == pytest.approx(expected, abs=3)


def test_a_kit_that_the_bank_lacks_and_a_key_that_it_lacks_do_no_harm():
    assert sound_of(score_of(1, [(0, 0.5, 38, 80)], mix=ROOM, role="drums", program=100)).any()
    assert not sound_of(score_of(1, [(0, 0.5, 0, 80)], mix=ROOM, role="drums")).any()


def test_the_room_is_wide_and_dies_away_in_its_time():
    stick = score_of(3, [(0, 0.1, 37, 100), (2.9, 0.1, 0, 1)], mix=ROOM, role="drums", reverb=1)
    sound = sound_of(stick)
    assert level(sound, 0.5, 0.7) - level(sound, 1.5, 1.7) == pytest.approx(30, abs=5)
    assert abs(np.corrcoef(sound[SOUND_RATE // 2 : SOUND_RATE].T)[0, 1]) < 0.3


def test_a_held_note_swells_and_dips_for_the_kick():
    kick = Part(role="drums", program=0, level=-96, notes=[(1.5, 0.1, 36, 100), (2.9, 0.1, 42, 1)])
    held = partial(score_of, 3, [(0, 3, 69, 90)], mix=ROOM, others=[kick], program=80)
    steady, shaped = sound_of(held()), sound_of(held(pump=12, swells=[(0.6, 64), (1, 127)]))
    soft, full, dipped = (level(shaped, at, at + 0.05) - level(steady, at, at + 0.05) for at in (0.4, 1.2, 1.51))
    assert (full - soft, full - dipped) == pytest.approx((12, 11.5), abs=1)


def part_sound(*notes, seconds=1, **part):
    return sound_of(score_of(seconds, notes, mix=ROOM, **part))


def share_between(sound, low, high):
    """Decibels: how much of the power lies from `low` to `high` hertz."""
    power = abs(np.fft.rfft(sound.mean(axis=1))) ** 2
    hertz = np.fft.rfftfreq(len(sound), 1 / SOUND_RATE)
    return 10 * np.log10(power[(hertz >= low) & (hertz < high)].sum() / power.sum())


def test_strings_with_bite_speak_at_once_and_stop():
    soft, crisp = (part_sound((0, 0.4, 60, 90), (1.9, 0.1, 60, 1), seconds=2, program=48, bite=bite) for bite in (0, 1))
    for sound, is_crisp in (soft, False), (crisp, True):
        assert (level(sound, 0.01, 0.04) > level(sound, 0.2, 0.4) - 6) == is_crisp
        assert (level(sound, 0.6, 0.7) < level(sound, 0.2, 0.4) - 30) == is_crisp


def test_drive_squares_a_pure_tone_at_the_same_level_and_a_loudspeaker_rounds_it_off():
    """A square wave has 9% of its power in its third harmonic, and 1% above its twenty-first."""
    clean, driven = (part_sound((0, 1, 69, 90), program=79, drive=drive) for drive in (0, 40))
    assert share_between(clean, 1_200, 1_450) < -16
    assert share_between(driven, 1_200, 1_450) == pytest.approx(-10.5, abs=1.5)
    assert share_between(driven, 10_000, 20_000) < -40
    assert level(driven, 0, 1) == pytest.approx(level(clean, 0, 1), abs=1.5)


def test_a_parts_treble_and_the_mixs_middle_shape_the_tone():
    score = score_of(1, [(0, 1, 71, 90)], mix=ROOM, program=81)
    bright, scooped = score.but(parts=(score.parts[0].but(treble=6),)), score.but(mix=score.mix.but(middle=-6))
    plain, *tilts = (
        share_between(sound, 6_000, 9_000) - share_between(sound, 450, 550)
        for sound in map(sound_of, (score, bright, scooped))
    )
    assert tilts == pytest.approx([plain + 6] * 2, abs=0.5)


def test_echoes_go_from_side_to_side_across_blocks():
    sound = part_sound((0, 0.1, 37, 100), (2.9, 0.1, 0, 1), seconds=3, role="drums", echo=0.5)
    first = sound[: SOUND_RATE // 2].mean(axis=1)
    for start, sides in (0.75, (0.5, 0)), (1.5, (0, 0.25)):
        heard = sound[round(start * SOUND_RATE) :][: len(first)]
        assert first @ heard / (first @ first) == pytest.approx(sides, abs=0.01)


def layer_notes(notes, drums=(), **layer):
    others = [Part(role="drums", program=0, notes=drums)] if drums else []
    score = score_of(4, notes, others=others, layers=[{"program": 48, **layer}])
    return [list(part.notes) for part in with_layers(score, score.parts[0])][1:]


def test_a_layer_doubles_a_part_within_midis_range():
    assert layer_notes([(0, 1, 60, 80), (1, 1, 120, 80)], octave=1) == [[(0, 1, 72, 80)]]
    stand_ins = [(42, 54, -90), (42, 70, 0)]
    assert layer_notes([(0, 1, 36, 80), (1, 1, 42, 80)], stand_ins=stand_ins) == [[(1, 1, 54, 1), (1, 1, 70, 80)]]


def test_a_held_note_is_struck_again_with_each_stroke_of_the_drums_and_else_left_whole():
    drums = [(0, 0.1, 36, 100), (0.02, 0.1, 42, 60), (1, 0.1, 42, 60), (2, 0.1, 38, 80)]
    written = [(0.05, 1.95, 60, 80), (2, 2, 64, 80)]
    [notes] = layer_notes(written, drums, with_drums=True)
    expected = [(0.05, 0.6175, 60, 80), (1.05, 0.6175, 60, 70), (2, 2, 64, 80)]
    assert np.array(sorted(notes)) == pytest.approx(np.array(expected))
    assert layer_notes(written, with_drums=True) == [written]


def test_a_layer_is_in_its_parts_stem_but_not_in_midi():
    plain = score_of(1, [(0, 1, 69, 90)], mix=ROOM, program=79)
    layered = plain.but(parts=(plain.parts[0].but(layers=(Layer(program=79, octave=-1),)),))
    assert share_between(sound_of(layered, role="melody"), 200, 240) == pytest.approx(-3, abs=1)
    assert midi_bytes(layered) == midi_bytes(plain)


def test_a_layer_of_too_many_notes_is_refused():
    drums = [(step / 8, 0.1, 42, 80) for step in range(32)]
    with pytest.raises(CutscoreError, match="would play 1,024,000 notes"):
        layer_notes([(0, 4, 60, 80)] * 500, drums, with_drums=True, stand_ins=[(60, key, 0) for key in range(64)])
