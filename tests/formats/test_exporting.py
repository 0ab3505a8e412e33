import json
import struct

import cv2
import numpy as np
import onnxruntime
import pytest

import facepose
import facepose.nn
from facepose import FaceposeError
from facepose.inference.framed import frame_dataset


@pytest.mark.parametrize("kind", [*facepose.RECIPES, "transfer", "webcam"])
def test_onnx_gives_our_scores(heads, webcam, tmp_path, kind):
    how = {"start": webcam} if kind == "transfer" else {"recipe": kind}
    model = webcam if kind == "webcam" else facepose.train(heads, epochs=5, **how)
    facepose.export(model, tmp_path / "m.onnx")
    windows = frame_dataset(heads.subset(range(8)), model.framer).windows
    logits = model.logits(windows)
    ours = facepose.nn.softmax(logits) if model.head.confidence_is_probability else logits
    inputs = (windows[:, None] / 255).astype(np.float32)

    session = onnxruntime.InferenceSession(tmp_path / "m.onnx")
    assert np.abs(session.run(["scores"], {"window": inputs})[0] - ours).max() < 1e-4
    facts = session.get_modelmeta().custom_metadata_map
    assert tuple(json.loads(facts["classes"])) == model.classes
    assert json.loads(facts["preparation"])["framing"] == model.preparation.framing

    network = cv2.dnn.readNetFromONNX(str(tmp_path / "m.onnx"))
    network.setInput(inputs)
    assert np.abs(network.forward("scores") - ours).max() < 1e-4


def facetrain(content, samples):
    """The course's program, as its file format describes it."""
    inputs, hidden, outputs = struct.unpack_from("<3i", content)
    values = np.frombuffer(content, "<f8", offset=12)
    first = values[: (inputs + 1) * (hidden + 1)].reshape(inputs + 1, hidden + 1)
    second = values[first.size :].reshape(hidden + 1, outputs + 1)
    x = samples / 255
    for matrix in (first, second):
        x = 1 / (1 + np.exp(-np.r_[1, x] @ matrix[:, 1:]))
    return x


def test_a_net_file_runs_in_facetrain_and_opens_again(heads, tmp_path):
    model = facepose.train(heads, "textbook", facetrain=True, epochs=10)
    facepose.export(model, tmp_path / "m.net")
    samples = np.random.default_rng(0).integers(150, size=960).astype(np.uint8)
    picture = b"P5 32 30 150\n" + samples.tobytes()
    expected = facetrain((tmp_path / "m.net").read_bytes(), samples)
    for ours in (model, facepose.load(tmp_path / "m.net", classes=list(model.classes))):
        assert list(ours.predict(picture)[0].scores.values()) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("name", "why"), [("textbook", "maximum"), ("webcam", "sigmoid units")])
def test_other_models_are_refused_with_the_reason(tmp_path, name, why):
    with pytest.raises(FaceposeError, match=f"{why}.*--facetrain"):
        facepose.export(facepose.load(name), tmp_path / "m.net")
