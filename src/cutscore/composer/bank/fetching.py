"""The sampled bank, MuseScore General HQ, as Debian builds it. An installed copy spares the download."""

import tarfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

from cachetools import TTLCache, cached
from filelock import FileLock

from cutscore.analysis.models.fetching import FetchError, Published, is_intact
from cutscore.composer.bank.reading import SampledBank
from cutscore.core import CutscoreError, Progress, log, quiet
from cutscore.core.outputs import make_folder, written_whole

PACKAGE = Published(
    "the sampled instruments",
    "debian/musescore-general-soundfont",
    "0.2.1-1",
    "musescore-general-soundfont_0.2.1-1_all.deb",
    75_768_132,
    "21ab87e4b15711817f84130a370bdb51003c90f3bf53e4015f3b410b9ed8c6a5",
    # Debian's archive keeps every file for good, under its SHA-1.
    "https://snapshot.debian.org/file/257efb9c131437c22bb658e00bad1dfe78d05a43",
)
INSTALLED = Path("/usr/share/sounds/sf3/MuseScore_General_Full.sf3")
SIZE, SHA256 = 85_967_114, "f9a37b36655f23e167c66ec91bef6097c8e99be29286219a54062919eb41aeae"

_RETRY_SECONDS = 300  # A studio that stays open tries the download again, but not for each preview.
_MEMBER_HEADER_BYTES = 60  # In an `ar` archive, which a Debian package is.
_MOST_CONTROL_BYTES = 2**16  # All that comes before the package's files.


@cached(TTLCache[None, SampledBank | None](1, _RETRY_SECONDS), key=lambda *_: None, condition=threading.Condition())
def sampled_bank(progress: Progress = quiet, /) -> SampledBank | None:
    """The bank, which is downloaded if it is not on this machine. If that fails, there is a warning and no bank."""
    try:
        return _opened(file_at_hand() or _downloaded(progress))
    except (CutscoreError, OSError) as error:
        advice = f"On Debian, installing the package {PACKAGE.folder.name} serves too"
        log.warning("The score is played on a small, plainer bank: %s. %s.", error, advice)
        return None


def file_at_hand() -> Path | None:
    """The bank's file, if an intact one is on this machine."""
    return next((file for file in (PACKAGE.folder / INSTALLED.name, INSTALLED) if is_intact(file, SIZE, SHA256)), None)


@cache
def _opened(file: Path) -> SampledBank:
    return SampledBank(file, decoded=PACKAGE.folder / f"samples-{PACKAGE.revision}")


def _downloaded(progress: Progress) -> Path:
    make_folder(PACKAGE.folder)
    with FileLock(PACKAGE.folder / f"{INSTALLED.name}.lock"):
        if not (file := file_at_hand()):  # Another run may have had the lock.
            package = PACKAGE.fetch(progress)
            _unpack(package, file := PACKAGE.folder / INSTALLED.name)
            with suppress(OSError):
                package.unlink()
    return file


def _unpack(package: Path, target: Path) -> None:
    with package.open("rb") as content:
        content.seek(content.read(_MOST_CONTROL_BYTES).index(b"data.tar.xz") + _MEMBER_HEADER_BYTES)
        with tarfile.open(fileobj=content, mode="r|xz", bufsize=2**16) as files:
            for member in files:
                if member.name.endswith(f"/{target.name}") and (bank := files.extractfile(member)):
                    with written_whole(target) as draft:
                        draft.write_bytes(bank.read())
                    return
    raise FetchError(f"{package}: does not hold {target.name}")
