"""Backpropagation on arrays. Knows nothing of faces or files."""

from facepose.nn.activations import Activation, activation, sigmoid, softmax
from facepose.nn.arrays import Array, Shape
from facepose.nn.error_functions import (
    ErrorFunction,
    cross_entropy,
    logistic_cross_entropy,
    squared_error,
)
from facepose.nn.examples import Examples, FixedExamples
from facepose.nn.gradient_check import check_gradient
from facepose.nn.layers.convolution import Convolution
from facepose.nn.layers.dense import Dense
from facepose.nn.layers.descriptions import describe, layer_from
from facepose.nn.layers.layer import Layer
from facepose.nn.layers.recurrent import EachStep, Recurrent
from facepose.nn.mirror import Mirrored, mirrored, untied
from facepose.nn.network import Network
from facepose.nn.optimisers import Adam, GradientDescent, Optimiser
from facepose.nn.parts import Node
from facepose.nn.schedules import Schedule, constant, cosine, one_cycle
from facepose.nn.search_methods import SEARCHES
from facepose.nn.searcher import Search, Searcher
from facepose.nn.single_units import Perceptron, Threshold, delta_rule, perceptron_rule
from facepose.nn.slopes import Nudged, with_slopes
from facepose.nn.table_4_2 import backpropagation, propagate
from facepose.nn.training import Epoch, Trainer, Training

__all__ = [
    "SEARCHES",
    "Activation",
    "Adam",
    "Array",
    "Convolution",
    "Dense",
    "EachStep",
    "Epoch",
    "ErrorFunction",
    "Examples",
    "FixedExamples",
    "GradientDescent",
    "Layer",
    "Mirrored",
    "Network",
    "Node",
    "Nudged",
    "Optimiser",
    "Perceptron",
    "Recurrent",
    "Schedule",
    "Search",
    "Searcher",
    "Shape",
    "Threshold",
    "Trainer",
    "Training",
    "activation",
    "backpropagation",
    "check_gradient",
    "constant",
    "cosine",
    "cross_entropy",
    "delta_rule",
    "describe",
    "layer_from",
    "logistic_cross_entropy",
    "mirrored",
    "one_cycle",
    "perceptron_rule",
    "propagate",
    "sigmoid",
    "softmax",
    "squared_error",
    "untied",
    "with_slopes",
]
