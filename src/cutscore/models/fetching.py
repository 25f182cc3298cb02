"""Published files that are downloaded once, when first needed, and checked against their hashes."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

from cutscore.errors import CutscoreError
from cutscore.folders import models_folder
from cutscore.outputs import make_folder


class FetchError(CutscoreError):
    """A published file is neither here nor to be had."""


@dataclass(frozen=True)
class Published:
    what: str
    repository: str
    name: str
    size: str
    sha256: str

    def fetch(self) -> Path:
        """The file, downloaded unless an intact copy is in the models folder."""
        folder = models_folder() / self.repository.split("/")[1]
        file = folder / self.name
        if not self._is_intact(file):
            self._download(folder)
            if not self._is_intact(file):
                file.unlink()
                raise FetchError(f"{self.repository}: the download is not the expected file (its SHA-256 differs)")
        return file

    def _is_intact(self, file: Path) -> bool:
        return file.is_file() and hashlib.sha256(file.read_bytes()).hexdigest() == self.sha256

    def _download(self, folder: Path) -> None:
        import huggingface_hub  # Slow to import, and needed once.

        make_folder(folder)
        (folder / self.name).unlink(missing_ok=True)
        huggingface_hub.logging.set_verbosity(logging.ERROR)  # Or each retry prints a line of its own.
        try:
            # With no network this fails at once, where the download would retry for half a minute.
            huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(self.repository, self.name), token=False)
            huggingface_hub.hf_hub_download(self.repository, self.name, local_dir=folder, token=False)
        except Exception as error:  # The hub passes on whatever its HTTP client raises.
            raise FetchError(
                f"cannot download {self.what} {self.repository} ({self.size}, needed once) from huggingface.co. "
                f"Connect to the network and run this again, or put its {self.name} in {folder}"
            ) from error
