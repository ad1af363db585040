#include <math.h>

#include "check.h"

static int number(const uint8_t *at, int size, int is_signed) {
  int value = size == 1 ? at[0] : at[0] | at[1] << 8;
  return !is_signed ? value : size == 1 ? (int8_t)value : (int16_t)value;
}

CHECK(means_of_eight_are_rounded_to_even, 300) {
  int64_t size = between(1, 2), is_signed = between(0, 1), rows = between(1, 4), length = size * between(8 / size, 90);
  // A distance of 0 leaves an axis as it is.
  int64_t second = between(0, 1) * (2 * length + between(0, 9)), third = between(0, 1) * (4 * length + 18);
  int64_t from_stride = second + third + 2 * length, to_stride = length + between(0, 9);
  int64_t to_size = (rows - 1) * to_stride + length;
  uint8_t *from = random_bytes(rows * from_stride), *to = random_bytes(to_size), *wanted = copy_of(to, to_size);
  if (between(0, 7) == 0) memset(from, (int[]){0x7f, 0x80, 0xff}[between(0, 2)], rows * from_stride);
  for (int64_t row = 0; row < rows; row++) {
    for (int64_t at = 0; at < length; at += size) {
      int sum = 0;
      for (int i = 0; i < 8; i++) {
        int64_t corner = (i & 1) * size + (i >> 1 & 1) * second + (i >> 2) * third;
        sum += number(from + row * from_stride + 2 * at + corner, size, is_signed);
      }
      memcpy(wanted + row * to_stride + at, &(int){rint(sum / 8.0)}, size);
    }
  }
  CALL(pair_means, from, from_stride, second, third, to, to_stride, rows << 32 | length << 2 | is_signed << 1 | size >> 1);
  EXPECT(!memcmp(to, wanted, to_size));
}
