import hashlib

import numpy as np

from cutscore.analysis.models import siglip
from cutscore.analysis.models.vocabulary import reference, things, things_shown
from cutscore.lab.evaluation.search import SET
from cutscore.lab.training.search import fit_calibration
from cutscore.lab.training.siglip_graphs import phrase_graph, picture_graph
from support.drawings import rainbow, smiley


def test_the_shipped_graphs_are_those_that_the_lab_writes():
    assert picture_graph(siglip.PICTURE_WEIGHTS.load()) == siglip.PICTURE_GRAPH.read_bytes()
    assert phrase_graph(siglip.PHRASE_WEIGHTS.load()) == siglip.PHRASE_GRAPH.read_bytes()


def test_the_shipped_embeddings_are_those_of_the_vocabulary():
    assert len(reference().things) == len(things())
    for place in 0, len(things()) // 2, -1:
        assert reference().things[place] @ siglip.phrase_embedding(things()[place]) > 0.99


def test_drawings_are_named():
    views = [siglip.picture_embedding(paint(1))[None] for paint in (rainbow, smiley)]
    assert [list(things_shown(view, 1)) for view in views] == [["a rainbow"], ["a face"]]


def test_a_planted_calibration_is_recovered():
    rng, planted = np.random.default_rng(0), np.array([100, -70, -3])
    measures = rng.normal(0.06, 0.03, (4000, 2))
    is_shown = measures @ planted[:2] + planted[2] > rng.logistic(size=len(measures))
    assert np.allclose(fit_calibration(measures, is_shown), planted, rtol=0.15)


def test_the_measuring_phrases_are_frozen():
    assert (
        hashlib.sha256(SET.read_text("utf-8").encode()).hexdigest()
        == "0164728d4840d75b2f19a152449dbf429262959d552f888a090ff56d0a0bc009"
    )
