"""Runs the trained double linear Transformer a token at a time, on ONNX Runtime."""

from itertools import accumulate
from pathlib import Path

import numpy as np
from safetensors import SafetensorError, safe_open

from cutscore.analysis.models.runtime import WEIGHTS, Network
from cutscore.composer.outlines import PASSAGE, Outlines
from cutscore.composer.tokens import ATTRIBUTES
from cutscore.core import CutscoreError, Floats, Ints

SHIPPED_WEIGHTS = WEIGHTS / "composer.safetensors"
GRAPHS = ("step", "details")
OUTLINES = "outlines"  # the tensor that holds their bytes


def graph_path(weights: Path, graph: str) -> Path:
    """Where one of the GRAPHS lies. A graph holds no weights: they are bound to it by name."""
    return weights.with_suffix(f".{graph}.onnx")


def _columns(*, is_lead: bool) -> dict[str, slice]:
    attributes = [attribute for attribute in ATTRIBUTES if attribute.is_lead == is_lead]
    ends = accumulate(attribute.size for attribute in attributes)
    return {attribute.name: slice(end - attribute.size, end) for attribute, end in zip(attributes, ends, strict=True)}


COLUMNS = _columns(is_lead=True) | _columns(is_lead=False)
"""Where each attribute's logits lie, in what `Recurrence.leads` or `Recurrence.details` returns."""
LEAD_VALUES = sum(attribute.size for attribute in ATTRIBUTES if attribute.is_lead)


class Recurrence:
    """Steps several sequences at once. Each has one state of fixed size, so that every token costs the same."""

    def __init__(self, sequences: int, weights: Path = SHIPPED_WEIGHTS) -> None:
        try:
            with safe_open(weights, "numpy") as file:
                metadata = file.metadata()
                if "run" in metadata and OUTLINES not in file.keys():  # noqa: SIM118
                    remedy = (
                        f"`cutscore train composer MIDI -o NEW_FOLDER --resume {weights} --tokens 4000000` updates it"
                    )
                    raise CutscoreError(f"{weights}: was trained before release 0.7.0; {remedy}")
                self.outlines: Outlines = file.get_tensor(OUTLINES).view(PASSAGE)
                networks = []
                for graph in GRAPHS:
                    tensors = {name: file.get_tensor(name).astype(np.float32) for name in metadata[graph].split()}
                    networks.append(Network(graph_path(weights, graph).read_bytes(), tensors))
            self._step, self._details = networks
            self._state: Floats = np.zeros((sequences, int(metadata["state_size"])), np.float32)
        except (OSError, SafetensorError, KeyError, TypeError) as error:
            raise CutscoreError(f"{weights}: cannot be loaded as a composer ({error}).") from error

    def leads(self, context: Ints) -> Floats:
        """Moves on by one token, given its context (sequences, inputs), and returns the logits of its lead."""
        self._state = self._step(context, self._state)
        return self._state[:, :LEAD_VALUES]

    def details(self, hints: Ints) -> Floats:
        """The logits of the same token's details, given its hints (sequences, 2)."""
        return self._details(hints, self._state)
