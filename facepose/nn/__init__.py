"""Backpropagation on arrays. Knows nothing of faces or files."""

from facepose.nn.activations import sigmoid, softmax
from facepose.nn.arrays import Array, Shape
from facepose.nn.convolution import Convolution
from facepose.nn.dense import Dense
from facepose.nn.error_functions import ErrorFunction, cross_entropy, squared_error
from facepose.nn.layer import Layer
from facepose.nn.network import Network
from facepose.nn.optimisers import Adam, GradientDescent, Optimiser
from facepose.nn.schedules import Schedule, constant, cosine, one_cycle
from facepose.nn.training import Epoch, Examples, FixedExamples, Trainer, Training

__all__ = [
    "Adam",
    "Array",
    "Convolution",
    "Dense",
    "Epoch",
    "ErrorFunction",
    "Examples",
    "FixedExamples",
    "GradientDescent",
    "Layer",
    "Network",
    "Optimiser",
    "Schedule",
    "Shape",
    "Trainer",
    "Training",
    "constant",
    "cosine",
    "cross_entropy",
    "one_cycle",
    "sigmoid",
    "softmax",
    "squared_error",
]
