"""Batch normalisation: each unit's sums are standardised over the batch, then scaled by a gain.

It exists only while training. `Network.folded` moves it into the ordinary weights.
"""

from typing import NamedTuple

import numpy as np

from facepose.nn.arrays import Array, tiled, unit_sums

_VARIANCE_FLOOR = 1e-5


class Standardised(NamedTuple):
    centred: Array  # (examples, ..., units)
    mean: Array  # (units,)
    spread: Array  # (units,)


def forward(net: Array, gain: Array) -> tuple[Array, Standardised]:
    """(net − mean) · gain / spread for each unit. `net` is overwritten."""
    count = net.size // len(gain)
    mean = unit_sums(net) / count
    net -= tiled(mean, net)
    spread = np.sqrt(_unit_products(net, net) / count + _VARIANCE_FLOOR)
    return net * tiled(gain / spread, net), Standardised(net, mean, spread)


def backward(
    memo: Standardised, gain: Array, delta: Array, bias_gradient: Array, gain_gradient: Array
) -> None:
    """Turn dE/d(what `forward` gave) into dE/dnet in place, and fill in `gain_gradient`."""
    count = delta.size // len(gain)
    gain_gradient[:] = _unit_products(delta, memo.centred) / memo.spread
    # Every sum moved the mean and the spread, so every sum answers for a share of both.
    delta -= memo.centred * tiled(gain_gradient / (memo.spread * count), delta)
    delta -= tiled(bias_gradient / count, delta)
    delta *= tiled(gain / memo.spread, delta)


def _unit_products(a: Array, b: Array) -> Array:
    return unit_sums(np.einsum("i...,i...->...", a, b))
