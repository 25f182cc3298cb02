"""The baselines and trials that are Python programs. Each runs in a process of its own: `peers.py NAME ARGUMENT…`."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from timing import now


def call(arguments: str) -> None:
    """Prints the seconds that one public call takes, once it is imported."""
    import cutscore

    name, subjects, options = json.loads(arguments)
    job, started = getattr(cutscore, name), now()
    job(*subjects, **options)
    print(now() - started)


def first_cut(arguments: str) -> None:
    """Prints the seconds from adding footage in the studio to its first cut, with settings that were chosen before."""
    import httpx2

    from cutscore.request.jobs import StudioRequest
    from cutscore.studio.launch import serving

    def change(**fields: object) -> dict[str, object]:
        page.post("api/change", json=fields).raise_for_status()
        state = page.get("api/state").json()
        while state["queue"]:
            state = page.get("api/state", params={"serial": state["serial"]}).json()
        assert not [notice for notice in state["notices"] if notice["kind"] == "error"], state["notices"]
        return state["view"]

    footage, music, settings = json.loads(arguments)
    with (
        TemporaryDirectory() as project,
        serving(StudioRequest(music=music, browse=footage, project=project)) as address,
        httpx2.Client(base_url=address, timeout=None, trust_env=False) as page,
    ):
        change(do="set", settings=settings)
        started = now()
        change(do="add", footage=[page.get("api/folders").json()["entries"][-1]["id"]])
        assert change(do="cut")["cut"]["frames"]
        print(now() - started)


def pyscenedetect(video: str) -> None:
    from scenedetect import AdaptiveDetector, detect

    print(json.dumps([start.seconds for start, _ in detect(video, AdaptiveDetector())[1:]]))


def our_cuts(video: str) -> None:
    from cutscore.analysis.footage.dynamics import analyse_dynamics

    print(json.dumps(analyse_dynamics(Path(video), with_flow=False).cuts.tolist()))


def librosa_index(folder: str) -> None:
    """Features of the same kinds from one transform, at the same rate and hop, and beats."""
    import librosa
    import numpy as np
    from librosa import feature

    rate = 16000
    for song in sorted(Path(folder).iterdir()):
        # librosa's own reader refuses some Opus files.
        decoding = "ffmpeg", "-nostdin", "-v", "error", "-i", song, "-ac", "1", "-ar", str(rate), "-f", "f32le", "-"
        samples = np.frombuffer(subprocess.check_output(decoding), np.float32)
        spectrum = abs(librosa.stft(samples, n_fft=1024, hop_length=320))
        decibels = librosa.power_to_db(feature.melspectrogram(S=spectrum**2, sr=rate, n_mels=64))
        for measure in (
            feature.spectral_centroid,
            feature.spectral_bandwidth,
            feature.spectral_rolloff,
            feature.spectral_contrast,
        ):
            measure(S=spectrum, sr=rate)
        feature.rms(S=spectrum, frame_length=1024), feature.spectral_flatness(S=spectrum), feature.mfcc(S=decibels)
        feature.tonnetz(chroma=feature.chroma_stft(S=spectrum**2, sr=rate, tuning=0))
        onsets = librosa.onset.onset_strength(S=decibels, sr=rate)
        librosa.beat.beat_track(onset_envelope=onsets, sr=rate, hop_length=320)


def stepping(tokens: str) -> None:
    """Seconds for the same recurrence on ONNX Runtime and in eager torch, each on one thread."""
    import numpy as np
    import torch

    from cutscore.composer.context import GROUPS, HINTS
    from cutscore.composer.model import SHIPPED_WEIGHTS, Recurrence
    from cutscore.lab.training.composer.export import Details, Step, load_run

    torch.set_num_threads(1)
    context, hints = np.zeros((1, sum(map(len, GROUPS))), int), np.zeros((1, len(HINTS)), int)
    ours, network = Recurrence(1), load_run(SHIPPED_WEIGHTS).network.eval()
    step, details = Step(network), Details(network)
    state, times = torch.zeros(1, sum(step.sizes)), [time.perf_counter()]
    for _ in range(int(tokens)):
        ours.leads(context), ours.details(hints)
    times.append(time.perf_counter())
    with torch.inference_mode():
        for _ in range(int(tokens)):
            state = step(torch.from_numpy(context), state)
            details(torch.from_numpy(hints), state)
    print(*np.diff([*times, time.perf_counter()]))


def ten_hours(footage: str, song: str) -> None:
    """Plans five minutes from the analyses of real clips, repeated and scrambled until they last ten hours."""
    from dataclasses import replace

    import numpy as np

    from cutscore.analysis.cache.analysers import SONG_ANALYSER
    from cutscore.analysis.cache.analysing import analyse_one
    from cutscore.analysis.footage.story import Story
    from cutscore.core import quiet
    from cutscore.edit.footage.material import material_of
    from cutscore.edit.footage.reading import Footage, read_footage
    from cutscore.edit.plans import editor_for, plans_to_song
    from cutscore.media.discovery import FOOTAGE, find
    from cutscore.request import EditOptions
    from cutscore.songs.matching.matcher import load_matcher
    from cutscore.songs.matching.ranking import Ranker

    real, rng = read_footage(find([Path(footage)], FOOTAGE), EditOptions(), quiet).story, np.random.default_rng(0)
    clips = [
        replace(
            clip,
            layouts=clip.layouts[:, rng.permutation(clip.layouts.shape[1])],
            content=np.roll(clip.content, turn, axis=1),
        )
        for turn in range(int(36000 / real.duration) + 1)
        for clip in real.clips
    ]
    material = material_of(
        Footage(Story([Path(f"{number}.mp4") for number in range(len(clips))], clips)), EditOptions()
    )
    ranker, songs = Ranker(load_matcher(), material.story), {Path(song): analyse_one(Path(song), SONG_ANALYSER, quiet)}
    editor = editor_for(material, ranker, EditOptions(length=300))
    (plan,) = plans_to_song(editor, [ranker.rank(songs, 300, 36000)[0].pairing])
    print(len(plan.shots))


def stand_ins(footage: str, folder: str) -> None:
    """Fills the folder with small files that the library takes for ten hours of the footage. A search opens none."""
    from cutscore.analysis.cache.embeddings import CLIP_KEY, clip_embeddings
    from cutscore.analysis.cache.store import opened_store, putting
    from cutscore.core import quiet
    from cutscore.core.digests import digests_of
    from cutscore.media.discovery import FOOTAGE, find

    clips = clip_embeddings(find([Path(footage)], FOOTAGE), quiet)
    turns = int(36000 / sum(clip.facts.duration for clip in clips.values())) + 1
    originals = {Path(folder, f"{turn}-{path.name}"): path for turn in range(turns) for path in clips}
    Path(folder).mkdir()
    for path in originals:
        path.write_text(path.name)
    digests = digests_of([*clips, *originals])
    with opened_store() as store:
        payloads = {path: store.get(*CLIP_KEY, digests[path]) for path in clips}
        store.run_together(putting(*CLIP_KEY, digests[path], path, payloads[real]) for path, real in originals.items())


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
