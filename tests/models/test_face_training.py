"""The face detector's labels, batches, export and measures, with a teacher that takes a red square for a face."""

import cv2
import numpy as np
import pytest
import torch
from onnx import TensorProto
from PIL import Image

from cutscore.analysis.models import backbone
from cutscore.analysis.models.faces import STRIDE, boxes_of, distinct
from cutscore.analysis.models.runtime import Network
from cutscore.core import CutscoreError, quiet
from cutscore.lab.evaluation.faces import evaluate_faces, tally
from cutscore.lab.training.faces import batches
from cutscore.lab.training.faces.network import FaceNetwork, graph_of
from cutscore.lab.training.faces.run import train_faces
from cutscore.lab.training.faces.teacher import labels_of, load_teacher
from cutscore.lab.training.graph_builder import GraphBuilder
from cutscore.lab.training.torch_graph import TorchGraph
from cutscore.request.jobs import EvaluateRequest, TrainRequest
from support.faces import portrait
from support.making import write_clip


def red_square(x, y, reach=3):
    return cv2.rectangle(np.zeros((128, 256, 3), np.uint8), (x - reach, y - reach), (x + reach, y + reach), (255,), -1)


def write_teacher(data):
    """A graph with CenterFace's ports, which sees a box of 80×120 pixels wherever the picture is pure red."""
    graph = GraphBuilder({})

    def cells(weights, biases):
        constants = graph.constant(np.reshape(weights, (-1, 3, 1, 1)), "f4"), graph.constant(biases, "f4")
        return graph.add("Conv", "picture", *constants, strides=[4, 4], pads=[0] * 4, group=1)

    heat = graph.add("Sigmoid", cells([0.05, -0.1, -0.1], [-10]))
    outputs = heat, cells([0] * 6, np.log([30, 20])), cells([0] * 6, [0, 0])
    ports = ([(name, TensorProto.FLOAT, ["n", "c", "h", "w"]) for name in side] for side in (["picture"], outputs))
    (data / "teachers").mkdir()
    (data / "teachers" / "centerface.onnx").write_bytes(graph.finished("red", *ports))


@pytest.fixture
def data(tmp_path):
    write_teacher(tmp_path)
    (photos := tmp_path / "image_moods").mkdir()
    Image.fromarray(red_square(60, 60)).save(photos / "red.png")
    Image.fromarray(portrait()).save(photos / "face.png")
    rows = "red.png,person,a,train", "red.png,object,b,test", "face.png,person,c,test"
    (photos / "index.csv").write_text("\n".join(["file,category,group,split", *rows]))
    write_clip(tmp_path / "footage" / "clip.mp4", 0.5, paint=lambda time: red_square(90, 40), sound=False)
    (tmp_path / "footage" / "index.csv").write_text("file,group,split\nclip.mp4,d,train")
    return tmp_path


def test_the_teachers_boxes_are_shares_of_the_picture(data):
    (faces,) = labels_of(red_square(192, 64)[None], load_teacher(data, "cpu"))
    assert len(faces)
    for left, top, right, bottom, _ in faces:
        assert ((left + right) / 2, (top + bottom) / 2) == pytest.approx((0.75, 0.5), abs=0.04)
        assert (bottom - top) * 128 / ((right - left) * 256) == pytest.approx(1.5, abs=0.2)


def test_labels_follow_a_picture_through_every_zoom_turn_and_flip(monkeypatch):
    for change in "_relit", "_degraded":
        monkeypatch.setattr(batches, change, lambda pictures: pictures)
    example = batches.Example(red_square(64, 40, 12), np.array([[52 / 256, 28 / 128, 77 / 256, 53 / 128, 0.9]]), 1)
    torch.manual_seed(0)
    views = batches.Batches([example], "cpu").draw(40, 96, 128)
    redness = []
    for picture, cells in zip(views.pictures.numpy(), views.cells.numpy(), strict=True):
        for left, top, right, bottom, _ in distinct(boxes_of(cells[:5], STRIDE, (96, 128), 1)):
            redness.append(picture[0, int((top + bottom) * 48), int((left + right) * 64)])
    assert len(redness) > 20
    assert np.mean(redness) > 0.9  # The middle of a few lies under the next picture.


def test_training_sees_the_feature_maps_that_users_get():
    frozen = TorchGraph(backbone.GRAPH.read_bytes(), slice(1, None), "cpu", backbone.backbone_weights())
    maps = frozen(torch.tensor(backbone.imagenet_planes(portrait()))[None])
    for ours, theirs in zip(maps, backbone.backbone_pass(portrait()).maps, strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs, atol=0.01)


def test_the_exported_graph_computes_what_the_network_does():
    torch.manual_seed(0)
    network, maps = FaceNetwork(), backbone.backbone_pass(portrait()[:167, :299]).maps
    network(*map(torch.tensor, maps))  # Gives the batch norms statistics to fold.
    cells, expected = Network(graph_of(network))(*maps), network.eval()(*map(torch.tensor, maps)).detach()
    expected[:, 0].sigmoid_()
    np.testing.assert_allclose(cells, expected.numpy(), atol=1e-3)


def test_training_writes_a_detector(data):
    request = TrainRequest(model="beats", data=data, output=data / "out")
    (graph,) = train_faces(request, quiet, steps=2, batch=2)
    cells = Network(graph)(*backbone.backbone_pass(portrait()).maps)
    assert cells.shape == (1, 5, 23, 40)
    assert np.isfinite(cells).all()
    with pytest.raises(CutscoreError, match="exists"):
        train_faces(request, quiet)


def test_a_missing_teacher_is_named(tmp_path):
    with pytest.raises(CutscoreError, match=r"centerface\.onnx: no such file"):
        load_teacher(tmp_path, "cpu")


def test_the_figures_tell_the_detector_from_its_teacher(data):
    figures = {each.name: each.value for each in evaluate_faces(EvaluateRequest(subject="beats", data=data), quiet)}
    counts = [
        f"{photos} with a face, {who}"
        for who in ("cutscore", "teacher")
        for photos in ("photos of people", "other photos")
    ]
    assert [figures[name] for name in counts] == [1, 0, 0, 1]
    assert figures["precision, image_moods, cutscore"] == 0


def test_a_label_is_matched_once_and_a_doubtful_one_counts_neither_way():
    large, small, doubtful = [0, 0, 0.3, 0.3, 0.9], [0.5, 0.5, 0.6, 0.65, 0.8], [0.7, 0, 1, 0.3, 0.3]
    found, labels = np.array([large, large, doubtful]), np.array([large, small, doubtful])
    assert tally(found, labels, 100) == [(1, 2), (1, 2), (1, 1)]
    assert tally(found, labels[:0], 100) == [(0, 3), (0, 0), (0, 0)]
