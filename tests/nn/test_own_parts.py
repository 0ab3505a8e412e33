"""A student's own layers and activations: checked, trained on faces, drawn, saved and exported."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import facepose
from facepose import FaceposeError, nn
from facepose.nn.activations import ReLU


@dataclass(frozen=True)
class Swish(nn.Activation):
    """Not in place, and its slope cannot be told from its output."""

    beta: float = 1.0

    def forward(self, net):
        return net * nn.sigmoid(self.beta * net)

    def slope(self, net, o):
        return self.beta * o + nn.sigmoid(self.beta * net) * (1 - self.beta * o)

    def onnx(self, node, net):
        return node("Mul", net, node("Sigmoid", node("Mul", net, self.beta)))


class MeanPool(nn.Layer):
    """No weights, no dataclass, and a `backward` that returns float64."""

    def __init__(self, size=2):
        self.size = size

    def output_shape(self, input_shape):
        rows, columns, channels = input_shape
        return rows // self.size, columns // self.size, channels

    def forward(self, parameters, x):
        rows, columns, channels = self.output_shape(x.shape[1:])
        return x.reshape(-1, rows, self.size, columns, self.size, channels).mean((2, 4)), None

    def backward(self, parameters, memo, delta, gradients, pass_back):
        return np.kron(delta, np.ones((self.size, self.size, 1))) / self.size**2

    def onnx(self, node, x, parameters, input_shape):
        return node("AveragePool", x, kernel_shape=[self.size] * 2, strides=[self.size] * 2)


class Negated(nn.Convolution):
    def forward(self, parameters, x):
        outputs, memo = super().forward(parameters, x)
        return -outputs, memo

    def backward(self, parameters, memo, delta, gradients, pass_back):
        return super().backward(parameters, memo, -delta, gradients, pass_back)


class Careless(MeanPool):
    def backward(self, *arguments):
        return 2 * super().backward(*arguments)

    def onnx(self, node, x, parameters, input_shape):
        return node("MaxPool", x, kernel_shape=[2, 2], strides=[2, 2])


OWN = {
    "activation": [nn.Dense(12, Swish(1.5))],
    "pooling first": [MeanPool(), nn.Dense(12, "swish")],
    "pooling between": [nn.Convolution(4), MeanPool()],
    "subclass": [Negated(4, size=5, stride=3)],
    "threshold": [nn.Threshold(24)],
    "recurrent": [nn.Recurrent(4, Swish())],
}


def trained(heads, layers, epochs=1):
    return facepose.train(heads, "textbook", layers=layers, epochs=epochs, **QUICK)


QUICK = {"contrast": True, "error": "cross-entropy", "optimiser": "adam", "rate": 0.01, "batch": 16}


@pytest.mark.parametrize("name", sorted(OWN.keys() - {"threshold"}))
def test_their_gradients_are_right(name):
    assert nn.check_gradient([nn.Convolution(2, "tanh"), *OWN[name], nn.Dense(2)]) < 1e-6


@pytest.mark.parametrize("layers", OWN.values(), ids=OWN)
def test_they_learn_faces_are_drawn_and_come_back_from_a_file(layers, heads, strangers, tmp_path):
    model = trained(heads, layers, epochs=12)
    assert facepose.evaluate(model, strangers).accuracy > 0.6  # Chance is 0.25.
    model.save(tmp_path / "own.npz")
    loaded = facepose.load(tmp_path / "own.npz")
    assert [type(layer) for layer in loaded.network.layers[:-1]] == [*map(type, layers)]
    assert len(facepose.draw_weights(loaded).convert("L").getcolors()) > 100
    x = np.random.default_rng(0).normal(size=(5, 30, 32, 1))
    np.testing.assert_array_equal(loaded.network(x), model.network(x))


@pytest.mark.parametrize("name", ["activation", "pooling first", "pooling between", "threshold"])
def test_an_onnx_form_is_exported(name, heads, tmp_path):
    runtime = pytest.importorskip("onnxruntime")
    model = facepose.train(heads, "textbook", layers=OWN[name], epochs=1, rate=0.01)
    facepose.export(model, tmp_path / "own.onnx")
    x = np.random.default_rng(0).random((5, 1, 30, 32), np.float32)
    (scores,) = runtime.InferenceSession(tmp_path / "own.onnx").run(None, {"window": x})
    np.testing.assert_allclose(scores, model.network(x.reshape(5, 30, 32, 1)), atol=1e-5)


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (Negated(2), "Negated: .* no onnx method"),
        (nn.Recurrent(2), "Recurrent: .* no onnx method"),
        (Careless(), r"Careless\(size=2\): .* different outputs"),
    ],
)
def test_a_missing_or_wrong_onnx_form_is_refused(layer, message, heads, tmp_path):
    with pytest.raises(FaceposeError, match=message):
        facepose.export(trained(heads, [layer]), tmp_path / "own.onnx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(("family", "name"), [(nn.Layer, "meanpool"), (nn.Activation, "swish")])
def test_a_file_names_what_has_not_been_imported(family, name, heads, tmp_path, monkeypatch):
    trained(heads, OWN["pooling first"]).save(tmp_path / "own.npz")
    monkeypatch.delitem(family.known, name)
    with pytest.raises(FaceposeError, match=f"own.npz: .*'{name}'.* import"):
        facepose.load(tmp_path / "own.npz")


def test_plain_layers_are_described_as_in_format_1():
    assert json.dumps(nn.describe(nn.Convolution(np.int64(8), stride=2, initial_range=1))) == (
        '{"kind": "convolution", "units": 8, "activation": "relu", "size": 3, "stride": 2}'
    )
    assert nn.layer_from(nn.describe(nn.Dense(3, Swish(2.0)))) == nn.Dense(3, Swish(2.0))


def test_what_would_not_come_back_alike_is_refused():
    class Dense(nn.Dense):
        pass

    class Doubling(MeanPool):
        def __init__(self, size):
            self.size = 2 * size

    class Masked(MeanPool):
        pass

    for layer in (Dense(3), Doubling(1), Masked(np.ones(2)), Masked({1: 2}), Masked(print)):
        with pytest.raises(FaceposeError, match=f"{type(layer).__name__}: cannot be saved"):
            nn.describe(layer)
    with pytest.raises(FaceposeError, match="batch normalisation"):
        nn.describe(nn.Dense(3, batch_norm=True))
    assert type(nn.layer_from({"kind": "dense", "units": 3})) is nn.Dense


def test_batch_normalisation_is_folded_only_where_that_is_true():
    class Signs(nn.Dense):
        def forward(self, parameters, x):
            return super().forward([np.sign(parameters[0]), *parameters[1:]], x)

    x = np.random.default_rng(0).normal(size=(9, 4, 4, 1))
    network = nn.Network.initialised((4, 4, 1), [MeanPool(), Negated(2, batch_norm=True)])
    np.testing.assert_allclose(network.folded(x)(x[:1]), network(x)[:1], atol=1e-5)
    with pytest.raises(FaceposeError, match="Signs"):
        nn.Network.initialised((4, 4, 1), [Signs(2, batch_norm=True)]).folded(x)


def test_the_checker_names_what_is_wrong():
    class Steep(Swish):
        def slope(self, net, o):
            return 1.001 * super().slope(net, o)

    class Forgetful(nn.Dense):
        def backward(self, parameters, memo, delta, gradients, pass_back):
            passed = super().backward(parameters, memo, delta, gradients, pass_back)
            gradients[1][:] = 0
            return passed

    class Overwriting(MeanPool):
        def forward(self, parameters, x):
            return super().forward(parameters, np.abs(x, out=x))

    def uphill(outputs, targets):
        return nn.squared_error(outputs, targets)[0], targets - outputs

    for arguments, message in [
        ([Steep()], "Steep"),
        ([[nn.Convolution(2), Careless(), nn.Dense(2)]], "Careless.*dE/dinputs is wrong"),
        ([Forgetful(3)], r"Forgetful.*gradients\[1\] is wrong"),
        ([Overwriting()], "Overwriting.* changes its input"),
        ([nn.Dense(2), (3,), uphill], "uphill"),
    ]:
        with pytest.raises(FaceposeError, match=message):
            nn.check_gradient(*arguments)


def test_the_checker_takes_a_whole_face_and_kinks():
    assert nn.check_gradient([nn.Convolution(4, stride=2), nn.Dense(2)], (30, 32, 1)) < 1e-5


@pytest.mark.parametrize("activation", ["relu", "linear", Swish(3.0)])
def test_the_start_keeps_the_size_of_the_sums_through_a_deep_network(activation):
    network = nn.Network.initialised((200,), [nn.Dense(200, activation)] * 8)
    outputs = network(np.random.default_rng(0).normal(size=(50, 200)))
    assert 0.5 < np.sqrt(np.mean(outputs**2)) < 2.5


@pytest.mark.parametrize("change", [{"activation": "relu"}, {"layers": [nn.Dense(3, "swish")]}])
def test_the_textbook_recipe_learns_with_another_activation(change, heads):
    model = facepose.train(heads, "textbook", epochs=60, **change)
    assert facepose.evaluate(model, heads).accuracy > 0.65  # It was chance, 0.25.


def test_a_subclass_of_a_plain_activation_is_not_taken_for_its_parent():
    class Capped(ReLU):
        def forward(self, net):
            return np.minimum(super().forward(net), 1)

        def slope(self, net, o):
            return (net > 0) & (net < 1)

    assert nn.Network((1,), [nn.Dense(1, "capped")], [1, 0])(5) == 1
    assert nn.check_gradient(Capped()) < 1e-6


def test_an_unknown_activation_is_named():
    with pytest.raises(FaceposeError, match=r"sigmoid, tanh, relu, linear.*'rleu'"):
        nn.Dense(3, "rleu")
