// Byte and bit shuffles.
//
// These loops trust their arguments, which io.zarrjet.io.memory.Kernels has checked. Source and target never overlap.

#include "kernels.h"

// Transposes each word as a square of 8 by 8 bits.
INLINE vector transpose_bits(vector v) {
  words x = (words)v, t = (x ^ (x >> 7)) & 0x00aa00aa00aa00aaULL;
  x ^= t ^ (t << 7);
  t = (x ^ (x >> 14)) & 0x0000cccc0000ccccULL;
  x ^= t ^ (t << 14);
  t = (x ^ (x >> 28)) & 0x00000000f0f0f0f0ULL;
  return (vector)(x ^ t ^ (t << 28));
}

// Moves VECTOR elements of `size` bytes to or from planes that each hold one of their bytes.
INLINE void shuffle_some(uint8_t *elements, uint8_t *planes, int64_t plane_stride, int size, int bits, int forward) {
  vector v[VECTOR];
#pragma GCC unroll 16
  for (int i = 0; i < size; i++) {
    memcpy(&v[i], forward ? elements + i * VECTOR : planes + i * plane_stride, VECTOR);
    if (bits && forward) v[i] = transpose_bits(v[i]);
  }
  rotate(v, size, 1, __builtin_ctz(forward ? VECTOR : size));
#pragma GCC unroll 16
  for (int i = 0; i < size; i++) {
    if (bits && !forward) v[i] = transpose_bits(v[i]);
    memcpy(forward ? planes + i * plane_stride : elements + i * VECTOR, &v[i], VECTOR);
  }
}

INLINE void shuffle_rows(uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes,
                         int64_t plane_stride, int size, int bits, int forward) {
  int64_t ahead = count * size > AHEAD ? AHEAD : lead(stride, count * size);
  for (; rows > 0; rows--, elements += stride, planes += count) {
    for (int64_t next = 0; next < count; next += VECTOR) {
      int64_t first = next + VECTOR <= count ? next : count - VECTOR;
      prefetch(elements + first * size, ahead, size * VECTOR);
      shuffle_some(elements + first * size, planes + first, plane_stride, size, bits, forward);
    }
  }
}

INLINE void shuffle_kind(uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes,
                         int64_t plane_stride, int64_t kind, int forward) {
  switch (kind) {
    case 0: shuffle_rows(elements, stride, rows, count, planes, plane_stride, 8, 1, forward); break;
    case 2: shuffle_rows(elements, stride, rows, count, planes, plane_stride, 2, 0, forward); break;
    case 4: shuffle_rows(elements, stride, rows, count, planes, plane_stride, 4, 0, forward); break;
    case 8: shuffle_rows(elements, stride, rows, count, planes, plane_stride, 8, 0, forward); break;
    case 16: shuffle_rows(elements, stride, rows, count, planes, plane_stride, 16, 0, forward); break;
  }
}

void shuffle_to_planes(const uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes,
                       int64_t plane_stride, int64_t kind) {
  shuffle_kind((uint8_t *)elements, stride, rows, count, planes, plane_stride, kind, 1);
}

void shuffle(uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes, int64_t plane_stride,
             int64_t kind) {
  shuffle_to_planes(elements, stride, rows, count, planes, plane_stride, kind);
}

void unshuffle(uint8_t *elements, int64_t stride, int64_t rows, int64_t count, uint8_t *planes, int64_t plane_stride,
               int64_t kind) {
  shuffle_kind(elements, stride, rows, count, planes, plane_stride, kind, 0);
}
