"""Backpropagation on arrays. Knows nothing of faces or files."""

from facepose.nn.activations import sigmoid, softmax
from facepose.nn.arrays import Array, Shape
from facepose.nn.convolution import Convolution
from facepose.nn.dense import Dense
from facepose.nn.error_functions import (
    ErrorFunction,
    cross_entropy,
    logistic_cross_entropy,
    squared_error,
)
from facepose.nn.layer import Layer
from facepose.nn.mirror import Mirrored, mirrored, untied
from facepose.nn.network import Network
from facepose.nn.optimisers import Adam, GradientDescent, Optimiser
from facepose.nn.recurrent import EachStep, Recurrent
from facepose.nn.schedules import Schedule, constant, cosine, one_cycle
from facepose.nn.searches import SEARCHES
from facepose.nn.searching import Search, Searcher
from facepose.nn.single_units import Perceptron, Threshold, delta_rule, perceptron_rule
from facepose.nn.slopes import Nudged, with_slopes
from facepose.nn.training import Epoch, Examples, FixedExamples, Trainer, Training

__all__ = [
    "SEARCHES",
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
    "constant",
    "cosine",
    "cross_entropy",
    "delta_rule",
    "logistic_cross_entropy",
    "mirrored",
    "one_cycle",
    "perceptron_rule",
    "sigmoid",
    "softmax",
    "squared_error",
    "untied",
    "with_slopes",
]
