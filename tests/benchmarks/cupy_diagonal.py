#!/usr/bin/env python3
"""CuPy's CSR diagonal on matrices like those of diagonal.cu, as one more baseline."""

import statistics
import time

try:
    import cupy
    from cupyx.scipy.sparse import csr_matrix
except ImportError:
    print("skipped: this benchmark needs CuPy and a GPU")
    raise SystemExit from None


def build(order: int, length: int, banded: bool) -> csr_matrix:
    rows = cupy.arange(order, dtype="i4")
    if banded:
        base = (rows - length // 2).clip(0, order - length)[:, None]
    else:
        base = cupy.random.randint(0, order - length, (order, length), dtype="i4")
        base.sort(axis=1)
    columns = base + cupy.arange(length, dtype="i4")
    columns[rows, (columns < rows[:, None]).sum(axis=1).clip(0, length - 1)] = rows
    offsets = cupy.arange(order + 1, dtype="i4") * length
    return csr_matrix((cupy.ones(columns.size), columns.ravel(), offsets), shape=(order, order))


def microseconds(matrix: csr_matrix) -> float:
    start = time.perf_counter()
    matrix.diagonal()
    cupy.cuda.Device().synchronize()
    return (time.perf_counter() - start) * 1e6


for pattern in "banded", "random":
    for order, length in (8 << 20, 7), (2 << 20, 27), (1 << 19, 256), (1 << 16, 2048), (700001, 1000):
        matrix = build(order, length, pattern == "banded")
        median = statistics.median(microseconds(matrix) for _ in range(33))
        print(f"{pattern} {order:8} x {length:4}: CuPy {median:6.1f} us")
