import numpy as np
import pytest

from cutscore.analysis.models.backbone import GRAPH, backbone_pass, backbone_weights, image_features
from cutscore.lab.training.backbone_graph import backbone_graph


def test_the_logits_are_those_of_timms_own_network():
    y, x = np.mgrid[:168, :298]
    logits, _ = image_features(np.stack([x % 256, 3 * y % 256, x * y // 64 % 256], -1).astype(np.uint8))
    assert logits[::200] == pytest.approx([-0.66546714, -1.3377855, -0.94147, 1.1097258, 0.83447146], abs=1e-3)
    assert logits.argmax() == 149


def test_the_feature_maps_cover_the_picture_at_four_strides():
    maps = backbone_pass(np.zeros((168, 298, 3), np.uint8)).maps
    assert [each.shape for each in maps] == [(1, 24, 42, 75), (1, 40, 21, 38), (1, 112, 11, 19), (1, 160, 6, 10)]


def test_the_shipped_graph_is_the_one_that_the_source_builds():
    assert backbone_graph(backbone_weights()) == GRAPH.read_bytes()
