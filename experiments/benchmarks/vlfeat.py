"""Calls into VLFeat's C library (Debian's libvlfeat1). Each takes a batch of images."""

import ctypes
from ctypes import c_size_t, c_void_p

import numpy as np
from workbench import Array

LIBRARY = ctypes.CDLL("libvl.so.1")
LIBRARY.vl_hog_new.restype = LIBRARY.vl_dsift_new_basic.restype = c_void_p
DALAL_TRIGGS, FLOAT = 0, 1
# Offsets into VlDsiftFilter, whose accessors are inline and so absent from the library.
FLAT_WINDOW, FRAME_COUNT = 52, 64


def address(values: Array) -> c_void_p:
    return c_void_p(values.ctypes.data)


def hog(images: Array) -> None:
    """Of each plane on its own."""
    state = c_void_p(LIBRARY.vl_hog_new(DALAL_TRIGGS, c_size_t(9), 0))
    LIBRARY.vl_hog_set_use_bilinear_orientation_assignments(state, 1)
    out: Array = np.empty(4 * 4 * 36, np.float32)
    sizes, target = [c_size_t(size) for size in (32, 32, 1, 8)], address(out)
    for start in range(images.ctypes.data, images.ctypes.data + images.nbytes, 4096):
        LIBRARY.vl_hog_put_image(state, c_void_p(start), *sizes)
        LIBRARY.vl_hog_extract(state, target)
    LIBRARY.vl_hog_delete(state)


def dense_sift(images: Array) -> int:
    """Returns the number of descriptors of an image."""
    state = LIBRARY.vl_dsift_new_basic(32, 32, 2, 3)
    ctypes.c_int.from_address(state + FLAT_WINDOW).value = 1
    for image in images:
        LIBRARY.vl_dsift_process(c_void_p(state), address(image))
    count = ctypes.c_int.from_address(state + FRAME_COUNT).value
    LIBRARY.vl_dsift_delete(c_void_p(state))
    return count


def fisher(x: Array, weights: Array, means: Array, variances: Array) -> Array:
    """The mean terms and the variance terms, as a 2 x K x D array."""
    out = np.empty((2, *means.shape), np.float32)
    k, d = map(c_size_t, means.shape)
    model = address(means), d, k, address(variances), address(weights)
    LIBRARY.vl_fisher_encode(address(out), FLOAT, *model, address(x), c_size_t(len(x)), 0)
    return out


def vlad(x: Array, centres: Array, members: Array) -> Array:
    """`members` has a 1 for each descriptor's nearest centre."""
    out = np.empty(centres.shape, np.float32)
    k, d = map(c_size_t, centres.shape)
    data = address(x), c_size_t(len(x)), address(members)
    LIBRARY.vl_vlad_encode(address(out), FLOAT, address(centres), d, k, *data, 0)
    return out
