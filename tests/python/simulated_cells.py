"""Cells with planted topics, whose counts vary more than independent draws would."""

import anndata
import numpy as np
import pandas as pd
import scipy.sparse as sp

MARKERS_EACH = 20


def cells(count=800, genes=400, k=4, dispersion=0.5, mixing=0.2, seed=0):
    """Topic j has the j-th twenty genes at eight times their usual rate, and the rest are null.

    Returns an AnnData and the true topics.
    """
    random = np.random.default_rng(seed)
    topics = np.tile(random.lognormal(0, 1.2, genes), (k, 1))
    topics[:, : k * MARKERS_EACH] = np.where(np.eye(k), 8, 1).repeat(MARKERS_EACH, axis=1)
    topics /= topics.sum(axis=1, keepdims=True)
    shares = random.dirichlet(np.full(k, mixing), count)
    rates = random.lognormal(6.5, 0.5, (count, 1)) * shares @ topics
    counts = random.poisson(rates * random.gamma(1 / dispersion, dispersion, rates.shape))
    kinds = pd.Categorical([f"kind {j}" for j in shares.argmax(1)])
    obs = pd.DataFrame({"kind": kinds, "donor": np.arange(count) % 30})
    obs.index = [f"cell{d}" for d in range(count)]
    var = pd.DataFrame(index=[f"G{w}" for w in range(genes)])
    return anndata.AnnData(sp.csr_matrix(counts, dtype=np.float32), obs, var), topics
