// Each check compares the whole target, so that a stray write shows too.

#include "check.h"

// A stride for lines of this length. Half the time they touch.
static int64_t stride_for(int64_t length) {
  return length + between(0, 1) * between(1, 70);
}

static int64_t span(int64_t count, int64_t stride, int64_t length) {
  return (count - 1) * stride + length;
}

// What an element gives to a plane: one of its bytes, or for kind 0, one bit of each of its 8 bytes.
static uint8_t byte_for_plane(const uint8_t *element, int plane, int kind) {
  if (kind) return element[plane];
  uint8_t bits = 0;
  for (int i = 0; i < 8; i++) bits |= (element[i] >> plane & 1) << i;
  return bits;
}

CHECK(elements_are_shuffled_and_unshuffled, 300) {
  int kind = (int[]){0, 2, 4, 8, 16}[between(0, 4)], size = kind ? kind : 8;
  int64_t rows = between(1, 4), count = between(16, between(0, 7) ? 70 : 600);
  int64_t stride = stride_for(count * size), plane_stride = stride_for(rows * count);
  int64_t elements_size = span(rows, stride, count * size), planes_size = span(size, plane_stride, rows * count);
  uint8_t *elements = random_bytes(elements_size), *planes = random_bytes(planes_size);
  uint8_t *wanted = copy_of(planes, planes_size), *back = copy_of(elements, elements_size);
  for (int64_t row = 0; row < rows; row++) {
    for (int64_t i = 0; i < count; i++) {
      for (int plane = 0; plane < size; plane++) {
        int64_t at = row * stride + i * size;
        wanted[plane * plane_stride + row * count + i] = byte_for_plane(elements + at, plane, kind);
        back[at + plane] ^= 0xff;
      }
    }
  }
  CALL(shuffle, elements, stride, rows, count, planes, plane_stride, kind);
  EXPECT(!memcmp(planes, wanted, planes_size));
  CALL(unshuffle, back, stride, rows, count, wanted, plane_stride, kind);
  EXPECT(!memcmp(back, elements, elements_size));
}
