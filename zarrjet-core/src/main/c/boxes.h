// A box of elements in two strided layouts.
#pragma once

#include "vectors.h"

typedef struct {
  int64_t count, from, to; // The strides are in bytes.
} axis;

// An element may be any run of bytes, such as a chunk's row.
typedef struct {
  axis planes, rows, columns;
  int64_t size;
} box;

void copy_box(const uint8_t *from, uint8_t *to, const box *b);
