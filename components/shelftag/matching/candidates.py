"""The few pairs worth scoring: each listing's nearest neighbours, within blocks of a bounded size."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, csr_matrix
from sparse_dot_topn import sp_matmul_topn

from shelftag.matching.listings import Listings

BLOCK = 200
"""A key that more listings have is cut into blocks of this many, in sorted order. So time grows linearly."""
_LEAST_COSINE = 0.03


def nearest(
    listings: Listings, sought: NDArray[np.bool_], offered: NDArray[np.bool_], count: int
) -> NDArray[np.int64]:
    """Pairs of a sought listing and up to `count` offered ones, by TF-IDF over words and their neighbours."""
    vectors = _blocked(_weighted(listings), offered)
    rows, columns = np.flatnonzero(sought), np.flatnonzero(offered)
    if not vectors.nnz or not len(rows) or not len(columns):
        return np.zeros((0, 2), np.int64)
    found = sp_matmul_topn(
        csr_matrix(vectors[rows]), csr_matrix(vectors[columns].T), count, _LEAST_COSINE
    ).tocoo()
    return np.column_stack([rows[found.row], columns[found.col]])


def _weighted(listings: Listings) -> csc_array:
    keys, owners = listings.words["key"], listings.owners
    # Odd multipliers, so that "a b" and "b a" have other keys.
    joined = keys * np.uint32(0x9E3779B1) + np.roll(keys, 1) * np.uint32(0x85EBCA6B)
    joined = np.where(owners == np.roll(owners, 1), joined, keys)
    terms, columns = np.unique(np.column_stack([keys, joined]).ravel(), return_inverse=True)
    places = columns.astype(np.int32), (2 * listings.bounds).astype(np.int32)
    vectors = csr_array((np.ones(len(columns), np.float32), *places), (len(listings), len(terms) + 1))
    vectors.sum_duplicates()
    counts = np.bincount(vectors.indices)[vectors.indices].astype(np.float32)
    vectors.data = np.log(1 + len(listings) / counts) ** 1.5
    vectors.data /= np.sqrt(vectors.power(2).sum(1)).repeat(np.diff(vectors.indptr))
    vectors.data[counts == 1] = 0
    vectors.eliminate_zeros()
    return vectors.tocsc()


def _blocked(vectors: csc_array, offered: NDArray[np.bool_]) -> csr_array:
    is_offered, sizes = offered[vectors.indices], np.diff(vectors.indptr)
    before = is_offered.cumsum(dtype=np.int32) - is_offered
    firsts = vectors.indptr[:-1][sizes > 0]
    ranks = before - before[firsts].repeat(sizes[sizes > 0])
    starts_block = is_offered & (ranks % BLOCK == 0) & (ranks > 0)
    starts_block[firsts] = True
    bounds = np.append(np.flatnonzero(starts_block), vectors.nnz).astype(np.int32)
    return csc_array((vectors.data, vectors.indices, bounds), (len(offered), len(bounds) - 1)).tocsr()
