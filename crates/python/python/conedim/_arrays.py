"""Anything array-like, as a matrix in one of the library's three number types."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

# The values, their columns, where each row starts, and the shape.
Sparse = tuple[NDArray[Any], NDArray[np.uint32], NDArray[np.uintp], tuple[int, int]]


def computed(data: Any) -> Any:
    """`data` in memory. NumPy would drop the mask of a Dask array, and the columns of a frame."""
    return data.compute() if hasattr(data, "__dask_graph__") else data


def is_sparse(data: Any) -> bool:
    """Whether this is one of SciPy's sparse matrices or arrays."""
    return hasattr(data, "tocsr") and hasattr(data, "toarray")


def as_sparse(matrix: Any) -> Sparse:
    """The parts of a sparse matrix with sorted rows. Copies only what it must."""
    rows = matrix.tocsr()
    if not rows.has_canonical_format:
        rows = rows.copy()
        rows.sum_duplicates()
    values, columns = rows.data[: rows.nnz], np.ascontiguousarray(rows.indices[: rows.nnz])
    # Counts up to 2^24 are exact in half the room.
    is_small = (
        values.dtype.kind in "iu" and values.size and max(values.max(), -int(values.min())) <= 2**24
    )
    values = as_matrix(values.astype(np.float32) if is_small or values.itemsize == 1 else values)
    columns = columns.view(np.uint32) if columns.itemsize == 4 else columns.astype(np.uint32)
    return values.ravel(), columns, rows.indptr.astype(np.uintp), rows.shape


def as_array(data: Any) -> NDArray[Any]:
    """`data` as a NumPy array that shares its memory where possible."""
    data = computed(data)
    if isinstance(data, np.ma.MaskedArray) and not data.dtype.names:
        gap: Any = np.nan if data.dtype.kind in "biuf" else None
        return np.where(np.ma.getmaskarray(data), gap, data.data)
    if hasattr(data, "detach"):
        # NumPy takes neither a tensor's gradient nor its bfloat16.
        data = data.detach().float() if "bfloat16" in str(data.dtype) else data.detach()
    if hasattr(data, "__dlpack__") and not hasattr(data, "__array__"):
        return np.from_dlpack(data)
    array = np.asarray(data)
    if array.ndim == 0:
        raise TypeError(f"expected an array or a data frame, but got {type(data).__name__}")
    # The narrow floats of JAX and ml_dtypes are raw bytes to NumPy.
    is_foreign = array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32)
    return array.astype(np.float32) if is_foreign else array


def as_matrix(array: NDArray[Any]) -> NDArray[Any]:
    """One row per point, in the narrowest type that holds the values. Copies only if it must."""
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind == "c":
        raise ValueError("Complex data not supported; give the real and imaginary parts as columns")
    if kind in "mMV":
        raise ValueError(f"an array of {array.dtype} holds no points; give numbers or a data frame")
    dtype: type[np.generic] = np.float64
    if kind in "bu" and size == 1:
        dtype = np.uint8
    elif (kind == "f" and size <= 4) or (kind in "iu" and size <= 2):
        dtype = np.float32
    return np.require(array, dtype, ["C", "A"]).reshape(len(array), math.prod(array.shape[1:]))
