// Copies a box of elements between two strided layouts: rows, strips, single elements and transposes.
//
// It trusts its arguments, which io.zarrjet.io.memory.BoxCopy has checked. Source and target never overlap.

#include "boxes.h"

enum { TILE_BYTES = 128, LEAST_EDGE = 8 };

// A run of `part` to twice as many bytes.
INLINE void copy_ends(uint8_t *to, const uint8_t *from, int64_t length, int part) {
  memcpy(to, from, part);
  memcpy(to + length - part, from + length - part, part);
}

// Short runs are not worth a call.
INLINE void copy(uint8_t *to, const uint8_t *from, int64_t length) {
  if (__builtin_constant_p(length) || length > 512) {
    memcpy(to, from, length);
  } else if (length > 2 * VECTOR) {
    for (int64_t at = 0; at < length - 2 * VECTOR; at += 2 * VECTOR) {
      memcpy(to + at, from + at, 2 * VECTOR);
      __asm__ volatile(""); // Or the compiler makes this loop a call again.
    }
    memcpy(to + length - 2 * VECTOR, from + length - 2 * VECTOR, 2 * VECTOR);
  } else if (length >= VECTOR) {
    copy_ends(to, from, length, VECTOR);
  } else if (length >= 8) {
    copy_ends(to, from, length, 8);
  } else if (length >= 4) {
    copy_ends(to, from, length, 4);
  } else {
    to[0] = from[0], to[length / 2] = from[length / 2], to[length - 1] = from[length - 1];
  }
}

// How many bytes of a row to ask for ahead: none if the processor sees them coming, or if most would go unused.
static int64_t worth_asking(const box *b, int64_t row_stride, int64_t column_stride) {
  int64_t span = (b->columns.count - 1) * column_stride + b->size;
  int is_dense = column_stride >= 0 && (column_stride <= CACHE_LINE || column_stride == b->size);
  return is_dense && span <= AHEAD && (row_stride < 0 || row_stride > span + CACHE_LINE) ? span : 0;
}

// A second cursor runs some rows ahead of the copy, and from each plane into the next.
INLINE void copy_elements(const uint8_t *from, uint8_t *to, const box *b, int64_t size) {
  axis planes = b->planes, rows = b->rows, columns = b->columns;
  int64_t from_span = worth_asking(b, rows.from, columns.from), to_span = worth_asking(b, rows.to, columns.to);
  int64_t lead = AHEAD / ((from_span > to_span ? from_span : to_span) + CACHE_LINE) + 1, row_ahead = lead % rows.count;
  int64_t from_ahead = lead / rows.count * planes.from, to_ahead = lead / rows.count * planes.to;
  for (int64_t plane = 0; plane < planes.count; plane++) {
    for (int64_t row = 0; row < rows.count; row++) {
      if (from_span) prefetch(from, from_ahead + row_ahead * rows.from, from_span);
      if (to_span) prefetch(to, to_ahead + row_ahead * rows.to, to_span);
      if (++row_ahead == rows.count) row_ahead = 0, from_ahead += planes.from, to_ahead += planes.to;
      const uint8_t *source = from + plane * planes.from + row * rows.from;
      uint8_t *target = to + plane * planes.to + row * rows.to;
      for (int64_t left = columns.count; left > 0; left--, source += columns.from, target += columns.to) {
        copy(target, source, size);
      }
    }
  }
}

typedef uint8_t tile[TILE_BYTES][TILE_BYTES];

// Most lines of a tile are full, and a copy of known length needs no loop.
INLINE void copy_line(uint8_t *to, const uint8_t *from, int64_t length) {
  if (length == TILE_BYTES) {
    memcpy(to, from, TILE_BYTES);
  } else {
    copy(to, from, length);
  }
}

INLINE void transpose_tile(tile in, tile out, int rows, int columns, int size) {
  int edge = VECTOR / size;
  for (int row = 0; row < rows; row += edge) {
    for (int column = 0; column < columns; column += edge) {
      vector v[VECTOR];
#pragma GCC unroll 16
      for (int i = 0; i < edge; i++) memcpy(&v[i], &in[column + i][row * size], VECTOR);
      rotate(v, edge, size, __builtin_ctz(edge));
#pragma GCC unroll 16
      for (int i = 0; i < edge; i++) memcpy(&out[row + i][column * size], &v[i], VECTOR);
    }
  }
}

// In each plane, columns are contiguous in the source, and rows in the target. Elements have 1, 2, 4 or 8 bytes.
//
// A tile goes through two buffers, so that both memories are touched in whole cache lines: their strides are mostly powers
// of two, and lines that are that far apart evict each other.
static void transpose(const uint8_t *from, uint8_t *to, const box *b) {
  tile in, out;
  int64_t size = b->size, rows = b->rows.count, columns = b->columns.count;
  int64_t column_stride = b->columns.from, row_stride = b->rows.to;
  int edge = TILE_BYTES / size;
  for (int64_t top = 0; top < rows; top += edge) {
    int height = rows - top < edge ? rows - top : edge;
    for (int64_t left = 0; left < columns; left += edge) {
      int width = columns - left < edge ? columns - left : edge;
      const uint8_t *source = from + top * size + left * column_stride;
      uint8_t *target = to + top * row_stride + left * size;
      // The next tile lies to the right, or else starts the next band or plane. Tiles of smaller elements have too many
      // lines to ask for ahead.
      int is_last = left + edge >= columns && top + edge >= rows;
      int64_t down = left + edge < columns ? 0 : is_last ? -top : edge, across = left + edge < columns ? edge : -left;
      int64_t from_ahead = down * size + across * column_stride + (is_last ? b->planes.from : 0);
      int64_t to_ahead = down * row_stride + across * size + (is_last ? b->planes.to : 0);
      for (int i = 0; i < edge; i++) {
        if (size >= 4) prefetch(source, i * column_stride + from_ahead, TILE_BYTES);
        if (i < width) copy_line(in[i], source + i * column_stride, height * size);
      }
      switch (size) {
        case 1: transpose_tile(in, out, height, width, 1); break;
        case 2: transpose_tile(in, out, height, width, 2); break;
        case 4: transpose_tile(in, out, height, width, 4); break;
        case 8: transpose_tile(in, out, height, width, 8); break;
      }
      for (int i = 0; i < edge; i++) {
        if (size >= 4) prefetch(target, i * row_stride + to_ahead, TILE_BYTES);
        if (i < height) copy_line(target + i * row_stride, out[i], width * size);
      }
    }
  }
}

void copy_box(const uint8_t *from, uint8_t *to, const box *b) {
  int64_t size = b->size;
  if (b->rows.from == size && b->columns.to == size && b->rows.count >= LEAST_EDGE && b->columns.count >= LEAST_EDGE &&
      size <= 8 && (size & (size - 1)) == 0) {
    for (int64_t plane = 0; plane < b->planes.count; plane++) {
      transpose(from + plane * b->planes.from, to + plane * b->planes.to, b);
    }
    return;
  }
  switch (size) {
    case 1: copy_elements(from, to, b, 1); break;
    case 2: copy_elements(from, to, b, 2); break;
    case 4: copy_elements(from, to, b, 4); break;
    case 8: copy_elements(from, to, b, 8); break;
    case 32: copy_elements(from, to, b, 32); break;
    case 64: copy_elements(from, to, b, 64); break;
    default: copy_elements(from, to, b, size);
  }
}
