"""Builds the folder `speech` that `cutscore train speech` and `cutscore evaluate speech` read.

Usage: python scripts/speech_data.py DATA WORK. It needs Debian 12, espeak-ng and the `train` extra.
Packages are unpacked in WORK, not installed. docs/speech.md credits them.
"""

import csv
import gzip
import io
import json
import random
import re
import subprocess
import sys
import wave
import zipfile
from collections.abc import Iterable, Iterator
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
import onnx
import onnxruntime
from huggingface_hub import hf_hub_download

from cutscore.analysis.sound.spectrum import HOP, SAMPLE_RATE
from cutscore.core import Floats, MediaError
from cutscore.lab.training.speech.tracks import frame_levels, sounding
from cutscore.media.audio import resampled, song_samples, window


class Group(NamedTuple):
    """Up to `seconds` of the files of a package whose paths match `pattern`."""

    kind: str
    name: str
    split: str
    seconds: int
    package: str
    pattern: str


class Recording(NamedTuple):
    samples: Floats
    text: str = ""
    word_times: str = ""


def _each(names: str, *fields: str | int) -> list[Group]:
    """A group for each name, which takes the place of `@` in the fields."""
    return [Group(*(f.replace("@", name) if isinstance(f, str) else f for f in fields)) for name in names.split()]


_PROMPTS = r"_\w+/(?!beep|.*tone|.*monkeys|confbridge-(join|leave)\.)[^/]*g722"
_TAUNTS = r"voices/@/(?!Ooff|Ow|Ouch|Laugh|Poison|Hmm|Jump|Firepunch|Nooo|Kamikaze)"
_ASTERISK, _STAMPS, _HEDGEWARS = "asterisk-core-sounds-@-g722", "tuxpaint-stamps-default", "hedgewars-data"
_FILLETS = r"-@-[^/]*ogg"
GROUPS = [
    *_each("m v", "voice", "fillets-cs-@", "train", 700, "fillets-ng-data-cs", _FILLETS),
    *_each("m v", "voice", "fillets-nl-@", "test", 240, "fillets-ng-data-nl", _FILLETS),
    *_each("en es ru", "voice", "asterisk-@", "train", 420, _ASTERISK, _PROMPTS),
    *_each("fr", "voice", "asterisk-@", "valid", 240, _ASTERISK, _PROMPTS),
    *_each("it", "voice", "asterisk-@", "test", 240, _ASTERISK, _PROMPTS),
    *_each("be bg ca da es fr lt nl ru", "voice", "tuxpaint-@", "train", 220, _STAMPS, r"_desc_@\.ogg"),
    *_each("el", "voice", "tuxpaint-@", "valid", 240, _STAMPS, r"_desc_@\.ogg"),
    *_each("ro", "voice", "tuxpaint-@", "test", 240, _STAMPS, r"_desc_@\.ogg"),
    *_each("de en fi ga gl it nds pt sl sr sv uk wa", "voice", "ktuberling-@", "train", 60, "ktuberling-data", "ds/@/"),
    *_each("ar en_GB he hu ml nb pt_BR tn", "voice", "klettres-@", "train", 30, "klettres-data", "/@/syllab"),
    *_each("Classic Default Default_es Default_pl Default_ru Default_uk HillBilly Mobster Pirate Russian Russian_pl",
           "voice", "hedgewars-@", "train", 60, _HEDGEWARS, _TAUNTS),
    *_each("British Surfer", "voice", "hedgewars-@", "valid", 60, _HEDGEWARS, _TAUNTS),
    *_each("greek latin napatan persian", "voice", "0ad-@", "train", 50, "0ad-data", "voice/@/"),
    Group("voice", "drascula", "train", 900, "drascula", r"\.ALS"),
    Group("voice", "librivox", "test", 60, "pocketsphinx-testdata", "librivox/"),
    *_each("actor/fauna actor/human/movement ambient/water ambient/dayscape attack resource",
           "noise", "0ad-@", "train", 140, "0ad-data", "audio/@/"),
    Group("noise", "weather", "train", 160, "0ad-data", "weather/(rain|thunder|snow|windleaves|windstorm)"),
    Group("noise", "wind", "test", 120, "0ad-data", r"weather/wind(gust)?[_\d]*\."),
    Group("noise", "wind-megaglest", "valid", 60, "megaglest-data", r"tilesets/.*/wind\."),
    Group("noise", "nature", "train", 120, "megaglest-data", r"tilesets/.*/sounds/(?!wind)"),
    Group("noise", "animals-tuxpaint", "train", 300, _STAMPS, r"animals/(?!.*_desc|.*/dog\.)"),
    Group("noise", "dog-tuxpaint", "train", 60, _STAMPS, r"/dog\.ogg"),
    Group("noise", "things", "train", 120, _STAMPS, r"(household|hobbies|vehicles|naturalforces)/(?!.*_desc)"),
    Group("noise", "animals-widelands", "train", 150, "widelands-data", "sound/(animals|farm)/"),
    Group("noise", "work", "valid", 150, "widelands-data", "sound/(smiths|wood|saw|stone|mill|metal|hammer|fisher)"),
    Group("noise", "animals-megaglest", "valid", 60, "megaglest-data", "commondata/sounds/(cow|pig)"),
    Group("noise", "town", "train", 250, "lincity-ng-data", "sounds/(Rail|Harb|Indus|Fire|Power|Sports|Farm|Park|Wi)"),
    Group("noise", "traffic", "test", 120, "lincity-ng-data", "sounds/Trafic"),
    Group("noise", "vehicles", "train", 150, "openttd-opensfx", r"opensfx\.cat-"),
    Group("noise", "animals-scratch", "test", 120, "scratch", "Sounds/Animal/"),
    Group("noise", "effects", "train", 120, "scratch", "Sounds/(Effects|Electronic|Instruments|Percussion)/"),
    Group("noise", "coughs-and-laughs", "train", 60, "scratch", "Sounds/Human/(?!Party)"),
    Group("noise", "samples", "train", 200, "sonic-pi-samples", "samples/(ambi|bass|elec|guit|loop|misc|tabla)"),
    *_each("0ad hedgewars widelands freedroidrpg", "music", "music-@", "train", 330, "@-data", "/[Mm]usic/"),
    Group("music", "music-megaglest", "valid", 200, "megaglest-data", "/music/"),
]  # fmt: skip

_LONGEST_SECONDS = {"voice": 12, "noise": 30, "music": 12}
_RAW_FORMATS = {".g722": ("g722", 16000), ".als": ("u8", 11025)}
_PIPER_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"
_PIPER_VOICES = {"en_US/ljspeech/medium": "train", "en_GB/cori/high": "valid", "en_US/john/medium": "test"}
_ESPEAK_VOICES = {
    "train": "en-us en+m1 de+m2 fr+f1 es+f2 cmn+m4 hi+f3 ru+m5 ja+f5 en-us+klatt tr+Annie pt+john en+f2",
    "valid": "en+m6",
    "test": "en-us+m3 en+f4",
}
SENTENCES = """We finally made it to the top of the mountain.|Look how far the water has gone out today.
|Happy birthday to the best sister in the world.|I never thought that it would be this cold.
|Can you hear the bells from down in the village?|She caught three fish before breakfast.
|Hold on tight, because this part gets rough.|That was his first time on a bicycle.
|Thank you all for coming such a long way.|Somebody left the gate open again.
|Tomorrow we take the early train to the coast.|Please raise your glasses to the happy couple.
|Watch what happens when I throw the ball.|Five more minutes and then we go home.
|My grandfather built this house with his own hands.|Where did you put the sandwiches?
|It rained all night, but our tent stayed dry.|Nobody told me how steep it was.
|Here comes the biggest wave so far.|Stand still while I take a picture.""".replace("\n", "").split("|")


def main(data: Path, work: Path) -> None:
    folder = data / "speech"
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "index.csv").open("w", encoding="utf-8", newline="") as file:
        index = csv.writer(file)
        index.writerow(["file", "kind", "group", "split", "source", "text", "word_times"])
        for group, recordings in _groups(work):
            name, seconds = group.name.replace("/", "-"), 0.0
            for number, (samples, *said) in enumerate(recordings):
                _write(folder / f"{name}-{number}.wav", samples)
                index.writerow([f"{name}-{number}.wav", group.kind, name, group.split, group.package, *said])
                if (seconds := seconds + len(samples) / SAMPLE_RATE) >= group.seconds:
                    break
            print(f"{name}: {seconds:.0f} s", flush=True)


def _groups(work: Path) -> Iterator[tuple[Group, Iterable[Recording]]]:
    for group in GROUPS:
        yield group, _recordings(group, work)
    prompts = [text for text in _transcripts(work, "en").values() if 20 < len(text) < 120]
    for split, voices in _ESPEAK_VOICES.items():
        for voice in voices.split():
            texts = random.Random(voice).sample(prompts, 12) if split == "train" else SENTENCES
            yield Group("voice", f"espeak-{voice}", split, 60, "espeak-ng", ""), _espeak(voice, texts, split)
    for voice, split in _PIPER_VOICES.items():
        name = f"piper-{voice.split('/')[1]}"
        yield (
            Group("voice", name, split, 150, "piper-voices", ""),
            _piper(voice, prompts if split == "train" else SENTENCES),
        )


def _unpacked(work: Path, package: str) -> Path:
    """The package's files, with the sounds in its archives taken out beside them."""
    if not (folder := work / package).exists():
        work.mkdir(parents=True, exist_ok=True)
        subprocess.run(["apt-get", "download", package], cwd=work, check=True)
        subprocess.run(["dpkg", "-x", next(work.glob(f"{package}_*.deb")), folder], check=True)
    for path in folder.rglob("public.zip"):
        with zipfile.ZipFile(path) as archive:
            archive.extractall(path.parent, [name for name in archive.namelist() if name.startswith("audio/")])
        path.unlink()
    for path in folder.rglob("opensfx.cat"):
        for number, part in enumerate(path.read_bytes().split(b"RIFF")[1:]):
            path.with_name(f"{path.name}-{number}.wav").write_bytes(b"RIFF" + part)
    return folder


def _recordings(group: Group, work: Path) -> Iterator[Recording]:
    """In a random order. A line of speech is taken only if it is whole, and so clean that its bounds are plain."""
    suffixes = {".ogg", ".wav", ".flac", ".mp3", *_RAW_FORMATS}
    paths = sorted(path for path in _unpacked(work, group.package).rglob("*") if path.suffix.lower() in suffixes)
    paths = [path for path in paths if re.search(group.pattern, path.relative_to(work).as_posix())]
    random.Random(0).shuffle(paths)
    language = re.fullmatch("asterisk-(en|fr|it)", group.name)
    texts = _transcripts(work, language[1]) if language else {}
    longest = _LONGEST_SECONDS[group.kind] * SAMPLE_RATE
    for path in paths:
        samples = _read(path, 20 * SAMPLE_RATE if group.kind == "music" else 0, longest)
        if len(samples) < SAMPLE_RATE // 5 or samples.std() < 1e-4:
            continue
        if group.kind != "voice":
            yield Recording(samples)
        elif len(samples) < longest and _is_clean(samples, -28 if group.split == "train" else -41):
            frames = np.flatnonzero(sounding(samples))
            trimmed = samples[max(frames[0] - 10, 0) * HOP : (frames[-1] + 10) * HOP]
            yield Recording(trimmed - trimmed.mean(), texts.get(path.stem, ""))


def _is_clean(line: Floats, background_db: float) -> bool:
    return sounding(line).sum() > 8 and np.percentile(frame_levels(line), 5) < background_db


def _transcripts(work: Path, language: str) -> dict[str, str]:
    """What each of Asterisk's prompts says, where that is plain words."""
    path = next(_unpacked(work, f"asterisk-core-sounds-{language}").rglob("core-sounds-*.txt.gz"))
    return dict(re.findall(r"^([\w-]+): ([^\d\[(<*#\n]+)$", gzip.decompress(path.read_bytes()).decode(), re.MULTILINE))


def _espeak(voice: str, texts: list[str], split: str) -> Iterator[Recording]:
    for text, speed in zip(texts, cycle([175, 140, 160, 190]), strict=False):
        sound = subprocess.check_output(["espeak-ng", "-v", voice, "-s", str(speed), "--stdout", "--", text])
        yield Recording(_converted(sound, "wav"), "" if split == "train" else text)


def _piper(voice: str, texts: list[str]) -> Iterator[Recording]:
    """Piper plans how long each phoneme lasts, which gives the start and end of each word."""
    name = f"en/{voice}/{voice.replace('/', '-')}.onnx"
    graph, settings = (
        hf_hub_download("rhasspy/piper-voices", name + end, revision=_PIPER_REVISION) for end in ("", ".json")
    )
    model, config = onnx.load(graph), json.loads(Path(settings).read_text(encoding="utf-8"))
    model.graph.output.add().name = next(node.output[0] for node in model.graph.node if node.op_type == "Ceil")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    onnxruntime.set_seed(0)
    session, rate = onnxruntime.InferenceSession(model.SerializeToString(), options), config["audio"]["sample_rate"]
    for text in texts:
        command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], "--", text]
        clauses = subprocess.check_output(command, text=True).strip().split("\n")
        symbols = "^" + ", ".join(map(str.strip, clauses)) + ".$"
        ids = np.array([[number for symbol in symbols for number in (*config["phoneme_id_map"][symbol], 0)][:-1]])
        inputs = {"input": ids, "input_lengths": [ids.size], "scales": np.array([0.667, 1, 0.8], np.float32)}
        sound, lengths = session.run(None, inputs)
        starts = np.pad(lengths.cumsum(), (1, 0))[::2] * sound.size / lengths.sum() / rate
        words = [f"{starts[word.start()]:.3f}-{starts[word.end()]:.3f}" for word in re.finditer(r"[^\^$., ]+", symbols)]
        times = " ".join(words) if len(words) == len(text.split()) else ""  # espeak-ng joins some words.
        yield Recording(_converted(sound.tobytes(), "f32le", rate), text, times)


def _read(path: Path, start: int, count: int) -> Floats:
    if (raw_format := _RAW_FORMATS.get(path.suffix.lower())) and path.stat().st_size > 1000:
        return _converted(path.read_bytes()[64:-64], *raw_format)[start : start + count]  # Less any header.
    try:
        blocks = list(window(song_samples(path, rate=SAMPLE_RATE, channels=1), start, count))
    except MediaError as error:
        print(error)
        blocks = []
    return np.concatenate([np.zeros((0, 1), np.float32), *blocks]).ravel()


def _converted(sound: bytes, its_format: str, rate: int = SAMPLE_RATE) -> Floats:
    with av.open(io.BytesIO(sound), format=its_format, options={"sample_rate": str(rate)}) as container:
        return np.concatenate(list(resampled(container.decode(audio=0), rate=SAMPLE_RATE, channels=1))).ravel()


def _write(path: Path, samples: Floats) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples * (30000 / abs(samples).max())).astype("<i2").tobytes())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
