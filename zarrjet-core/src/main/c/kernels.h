// What other parts of the library take from kernels.c.
#pragma once

#include "hidden.h"
#include "vectors.h"

// Rows have `count` elements, at least VECTOR. `kind` is their size, or 0 for 8 bytes whose bits are transposed as well.
HIDDEN void shuffle_to_planes(const uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes,
                              int64_t plane_stride, int64_t kind);
