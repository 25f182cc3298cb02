"""Published files that are downloaded once, when first needed, and checked against their hashes."""

import hashlib
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from cutscore.core import CutscoreError, Progress, log, quiet
from cutscore.core.digests import stamp_of
from cutscore.core.outputs import make_folder
from cutscore.core.paths import models_folder

_BUSY = (429, 500, 502, 503, 504)  # HTTP statuses after which another try may succeed.
_PARTIAL_CONTENT = 206
_PAUSE_SECONDS = (1, 3, 9)
_LONGEST_WAIT_SECONDS = 24 * 3600  # The hub's client crashes on a timeout of weeks, which users set to mean "never".


class FetchError(CutscoreError):
    """A published file is not on this machine, and cannot be downloaded."""


@dataclass(frozen=True)
class Published:
    """One file of a repository, on Hugging Face unless it has an `address`. `what` describes it in messages."""

    what: str
    repository: str
    revision: str
    """A commit, so that a later edit of the repository changes nothing here."""
    name: str
    size: int
    """In bytes."""
    sha256: str
    address: str | None = None

    @property
    def folder(self) -> Path:
        return models_folder() / self.repository.split("/")[1]

    def fetch(self, progress: Progress = quiet) -> Path:
        """The file, downloaded unless an intact copy is in the models folder. A download that was stopped goes on."""
        file = self.folder / self.name
        if self._is_intact(file):
            return file
        from filelock import FileLock  # Slow to import, and a worker never needs it.

        make_folder(file.parent)
        begun = file.with_name(f"{file.name}.part")
        try:
            with FileLock(file.with_name(f"{file.name}.lock")):
                if not self._is_intact(file):  # Another run may have had the lock.
                    self._download(begun, progress)
                    if not self._is_intact(begun):
                        begun.unlink()
                        raise self._error("the download is not the expected file (its SHA-256 differs). Run")
                    begun.replace(file)
        except OSError as error:
            raise self._error(f"{error.strerror or error}. Mend that and run") from error
        return file

    def _is_intact(self, file: Path) -> bool:
        return is_intact(file, self.size, self.sha256)

    def _download(self, begun: Path, progress: Progress) -> None:
        import httpx2  # Slow to import, and needed once.

        begun.touch()
        pauses = iter(_PAUSE_SECONDS)
        while (left := self._left(begun)) > 0:
            try:
                self._append_rest(begun, progress)
                return
            except (httpx2.HTTPError, ConnectionError) as error:  # The second is the hub's offline mode.
                is_busy = isinstance(error, httpx2.HTTPStatusError) and error.response.status_code in _BUSY
                if not ((is_busy or self._left(begun) < left) and (pause := next(pauses, None))):
                    host = urlsplit(self.address).hostname if self.address else "huggingface.co"
                    raise self._error(f"{host} cannot be reached. Connect to the network and run") from error
                time.sleep(pause)

    def _append_rest(self, begun: Path, progress: Progress) -> None:
        """The hub's own download starts again from the first byte in each run."""
        import huggingface_hub as hub
        from huggingface_hub.constants import HF_HUB_DOWNLOAD_TIMEOUT

        address = self.address or hub.hf_hub_url(self.repository, self.name, revision=self.revision)
        headers = {"Range": f"bytes={begun.stat().st_size}-", "Accept-Encoding": "identity"}
        timeout = min(HF_HUB_DOWNLOAD_TIMEOUT, _LONGEST_WAIT_SECONDS)
        with hub.get_session().stream("GET", address, headers=headers, timeout=timeout) as response:
            response.raise_for_status()
            with begun.open("ab" if response.status_code == _PARTIAL_CONTENT else "wb") as file:
                log.warning("Downloading %s, once: %s to %s", self.what, _megabytes(self._left(begun)), self.folder)
                for chunk in response.iter_bytes():
                    file.write(chunk)
                    progress(f"Downloading {self.what}", min(file.tell(), self.size), self.size)
                    if file.tell() > self.size:
                        break

    def _left(self, begun: Path) -> int:
        return self.size - begun.stat().st_size

    def _error(self, cause_and_advice: str) -> FetchError:
        return FetchError(
            f"cannot download {self.what}, {self.repository} ({_megabytes(self.size)}, needed once): "
            f"{cause_and_advice} this again, or put its {self.name} in {self.folder}"
        )


def is_intact(file: Path, size: int, sha256: str) -> bool:
    return file.is_file() and file.stat().st_size == size and _sha256(file, stamp_of(file)) == sha256


@cache
def _sha256(file: Path, stamp: str) -> str:
    """Each job checks its models, so one that has kept its stamp is read only once."""
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _megabytes(size: int) -> str:
    return f"{max(round(size / 1e6), 1)} MB"
