import numpy as np
import pytest

from graphs.kernels import kernel
from graphs.kernels.lanes import BYTE_WIDTH, WIDTH, aligned_rows, dot, dot_bytes, dot_rows, prefetch_row


def random_rows(size, seed):
    rows = aligned_rows(3, size)
    rows[:, :size] = np.random.default_rng(seed).integers(-9, 10, (3, size))
    return rows


@kernel
def dot_across(left, right):
    prefetch_row(left, 1)
    prefetch_row(right, 2, to_write=True)
    return dot_rows(left, 1, right, 2, left.shape[1])


@kernel
def dot_within(rows):
    return dot(rows, 1, 2)


@pytest.mark.parametrize("size", [10, WIDTH, WIDTH + 1, 300])
def test_the_dot_product_of_rows_of_any_width(size):
    left, right = random_rows(size, seed=0), random_rows(size, seed=1)
    assert dot_across(left, right) == left[1] @ right[2]


def test_the_dot_product_within_one_matrix():
    rows = random_rows(WIDTH, seed=0)
    assert dot_within(rows) == rows[1] @ rows[2]


@kernel
def dot_of_bytes(left, right):
    return dot_bytes(left, BYTE_WIDTH, right, 0)


@pytest.mark.parametrize("least", [-128, 126])
def test_the_dot_product_of_bytes_does_not_overflow(least):
    left, right = np.random.default_rng(0).integers(least, 128, (2, 2, BYTE_WIDTH), np.int8)
    assert dot_of_bytes(left, right) == left[1].astype(int) @ right[0]
