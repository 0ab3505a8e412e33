"""Each experiment's lesson holds for several seeds."""

from functools import cache
from statistics import fmean

import pytest

from facepose import drawn_heads
from facepose.lab import EXPERIMENTS, experiment
from tests.scenes import json_lines

DRAWN_HEADS = cache(drawn_heads)


def runs(name):
    return [experiment(name).run(seed).measured for seed in range(3)]


@pytest.fixture(autouse=True)
def heads_are_drawn_once(monkeypatch):
    monkeypatch.setattr("facepose.lab.heads.drawn_heads", DRAWN_HEADS)


def test_gates():
    for m in runs("gates"):
        assert m["converged"] == {"AND": True, "OR": True, "NOT": True, "XOR": False}
        assert m["xor_network_accuracy"] == m["built_table_accuracy"] == 1
        assert list(m["functions_of_three_inputs"].values()) == [104, 256]


def test_perceptron():
    for m in runs("perceptron"):
        assert m["separable"]["perceptron_converged"]
        assert m["separable"]["perceptron_mistakes"] == 0
        assert not m["inseparable"]["perceptron_converged"]
        assert m["inseparable"]["delta_whole_from_minimum"] < 0.02
        assert m["inseparable"]["delta_by_example_from_minimum"] < 0.1


def test_boundaries():
    for m in runs("boundaries"):
        single, linear, sigmoid = m["test_accuracy"].values()
        assert linear == pytest.approx(single, abs=0.02)
        assert sigmoid > 0.9 > 0.6 > single


def test_encoder():
    for m in runs("encoder"):
        assert m["accuracy"] == 1
        assert m["distinct_codes"] >= 6


def test_local_minima():
    for m in runs("local-minima"):
        solved, epochs = m["share_solved"], m["median_epochs_to_solve"]
        assert solved["more_weights"] > solved["plain"] > solved["large_first_weights"]
        assert epochs["momentum"] < epochs["plain"]


def test_overfitting():
    for m in runs("overfitting"):
        assert m["training_error"]["at_end"] < m["training_error"]["at_best_epoch"]
        assert m["validation_error"]["at_end"] > 1.2 * m["validation_error"]["at_best_epoch"]
        to_the_end, early, decayed = m["test_accuracy"].values()
        assert min(early, decayed) > to_the_end
        assert early > 0.8, "right more often than its labels"


def test_error_functions():
    for m in runs("error-functions"):
        for name in list(m)[:4]:
            assert m[name]["changed"] < 0.9 * m[name]["plain"], name
        assert min(m["test_accuracy"].values()) > 0.6


def test_optimisers():
    for m in runs("optimisers"):
        error = m["lowest_error"]
        with_help = max(error[name] for name in ("momentum", "adam", "lbfgs", "restarts"))
        assert with_help < error["gradient-descent"]
        assert with_help < min(error[name] for name in ("hill-climbing", "annealing", "genetic"))


def test_capacity():
    measured = runs("capacity")
    for m in measured:
        error = {shape: figures["error"] for shape, figures in m["curve"].items()}
        assert error["1"] > error["3"] > 5 * max(error["30"], error["7,7"])
    few, many = zip(*(m["faces"].values() for m in measured), strict=True)
    gains = [b["test_accuracy"] - a["test_accuracy"] for a, b in zip(few, many, strict=True)]
    assert abs(fmean(gains)) < 0.06
    assert many[0]["weights"] > 9 * few[0]["weights"]


def test_sequence():
    for m in runs("sequence"):
        today, window, recurrent = m["test_accuracy"].values()
        assert max(today, window) < 0.75 < 0.95 < recurrent


def test_steering():
    for m in runs("steering"):
        assert m["metres_driven"]["network"] == m["road_metres"]
        assert m["metres_driven"]["wheel_held_straight"] < 200


def test_the_command_lists_runs_and_takes_settings(command, tmp_path):
    assert [line["name"] for line in json_lines(command("lab", "--json").stdout)] == [*EXPERIMENTS]
    result = command("lab", "--json", "encoder", "--hidden", 2, "--epochs", 20, "-o", "out")
    assert len(json_lines(result.stdout)[0]["codes"]["10000000"]) == 2
    assert (tmp_path / "out/encoder.png").stat().st_size > 10_000
    assert command("lab", "encoder", "--hidden", 0).returncode == 2
