// What the loops that move bytes share. Java has neither a prefetch nor, outside an incubator, a vector permutation.
#pragma once

#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { VECTOR = 16, CACHE_LINE = 64, AHEAD = 4096 };

typedef uint8_t vector __attribute__((vector_size(VECTOR)));
typedef uint64_t words __attribute__((vector_size(VECTOR)));

// Rows that lie apart defeat the processor's own prefetching, so every loop asks for the row that it will reach in about
// AHEAD bytes. That row may lie past the end, where a prefetch does nothing.
INLINE int64_t lead(int64_t stride, int64_t length) {
  return stride * (AHEAD / length + 1);
}

INLINE void prefetch(const uint8_t *row, int64_t ahead, int64_t length) {
  for (int64_t at = 0; at < length + CACHE_LINE - 1; at += CACHE_LINE) {
    __builtin_prefetch((const void *)((uintptr_t)row + ahead + (at < length ? at : length - 1)));
  }
}

// The byte of two vectors that lands at `i` when their lanes of `w` bytes alternate, from byte `first` of each on.
#define ZIP(i, w, first) ((i) / (w) % 2 * VECTOR + (first) + (i) / (2 * (w)) * (w) + (i) % (w))
#define ZIP4(i, w, first) ZIP(i, w, first), ZIP(i + 1, w, first), ZIP(i + 2, w, first), ZIP(i + 3, w, first)
#define ZIP16(w, first) ZIP4(0, w, first), ZIP4(4, w, first), ZIP4(8, w, first), ZIP4(12, w, first)
#ifdef __clang__
#define PICK(a, b, w, first) __builtin_shufflevector(a, b, ZIP16(w, first))
#else
#define PICK(a, b, w, first) __builtin_shuffle(a, b, (vector){ZIP16(w, first)})
#endif
#define HALF(a, b, w, first) \
  (w == 1 ? PICK(a, b, 1, first) : w == 2 ? PICK(a, b, 2, first) : w == 4 ? PICK(a, b, 4, first) : PICK(a, b, 8, first))

// Number the lanes of `count` vectors from first to last. A round is a perfect shuffle of them, which rotates the bits of
// that number left by one. Every transposition here is such a rotation.
INLINE void rotate(vector *v, int count, int lane_bytes, int rounds) {
#pragma GCC unroll 4
  for (int round = 0; round < rounds; round++) {
    vector next[VECTOR];
#pragma GCC unroll 8
    for (int i = 0; i < count / 2; i++) {
      next[2 * i] = HALF(v[i], v[i + count / 2], lane_bytes, 0);
      next[2 * i + 1] = HALF(v[i], v[i + count / 2], lane_bytes, 8);
    }
#pragma GCC unroll 16
    for (int i = 0; i < count; i++) v[i] = next[i];
  }
}
