"""Batch normalisation: each unit's sums are standardised over the batch, then scaled by a gain.

It exists only while training. `Network.folded` moves it into the ordinary weights.
"""

from typing import NamedTuple

import numpy as np

from facepose.nn.arrays import Array, column_sums

_VARIANCE_FLOOR = 1e-5


class Standardised(NamedTuple):
    centred: Array  # (rows, units)
    mean: Array  # (units,)
    spread: Array  # (units,)


def standardise(net: Array) -> Standardised:
    """Centre the columns of `net` in place, and measure them."""
    mean = column_sums(net) / len(net)
    net -= mean
    variance = np.einsum("ij,ij->j", net, net) / len(net)
    return Standardised(net, mean, np.sqrt(variance + _VARIANCE_FLOOR))


def chain(
    memo: Standardised, gain: Array, delta: Array, bias_gradient: Array, gain_gradient: Array
) -> None:
    """Turn dE/d(centred * gain / spread) into dE/dnet in place, and fill in `gain_gradient`."""
    gain_gradient[:] = np.einsum("ij,ij->j", delta, memo.centred) / memo.spread
    # Every row moved the mean and the spread, so every row answers for a share of both.
    delta -= memo.centred * (gain_gradient / (memo.spread * len(delta)))
    delta -= bias_gradient / len(delta)
    delta *= gain / memo.spread
