// Each check compares the whole target, so that a stray write shows too.

#include "check.h"

// A stride for lines of this length. Half the time they touch.
static int64_t stride_for(int64_t length) {
  return length + between(0, 1) * between(1, 70);
}

static int64_t span(int64_t count, int64_t stride, int64_t length) {
  return (count - 1) * stride + length;
}

static int64_t row_length(void) {
  return between(1, between(0, 3) ? 300 : 4096);
}

CHECK(rows_are_copied, 300) {
  int64_t rows = between(1, 12), length = row_length(), from_stride = stride_for(length), to_stride = stride_for(length);
  int64_t size = span(rows, to_stride, length);
  uint8_t *from = random_bytes(span(rows, from_stride, length)), *to = random_bytes(size), *wanted = copy_of(to, size);
  if (between(0, 3) == 0) from += (rows - 1) * from_stride, from_stride = -from_stride;
  for (int64_t row = 0; row < rows; row++) memcpy(wanted + row * to_stride, from + row * from_stride, length);
  CALL(copy_rows, from, from_stride, to, to_stride, rows, length);
  EXPECT(!memcmp(to, wanted, size));
}

CHECK(one_other_byte_is_found, 200) {
  int64_t length = between(2, 2000);
  uint8_t *bytes = random_bytes(length);
  memset(bytes, *bytes, length);
  EXPECT((int)CALL(is_uniform, bytes, 1) && (int)CALL(is_uniform, bytes, length));
  bytes[between(0, 1) ? length - 1 : between(0, length - 1)] ^= 1 << between(0, 7);
  EXPECT(!(int)CALL(is_uniform, bytes, length));
}

CHECK(strips_are_gathered_and_scattered, 300) {
  int64_t rows = between(1, 9), count = between(1, 6), length = between(1, 300), gather = between(0, 1);
  int64_t stride = stride_for(count * length), slot_stride = stride_for(rows * length);
  int64_t array_size = span(rows, stride, count * length), slots_size = span(count, slot_stride, rows * length);
  uint8_t *array = random_bytes(array_size), *wanted_array = copy_of(array, array_size);
  uint8_t *slots = random_bytes(slots_size), *wanted_slots = copy_of(slots, slots_size);
  for (int64_t row = 0; row < rows; row++) {
    for (int64_t box = 0; box < count; box++) {
      uint8_t *in_array = wanted_array + row * stride + box * length;
      uint8_t *in_slot = wanted_slots + box * slot_stride + row * length;
      memcpy(gather ? in_slot : in_array, gather ? in_array : in_slot, length);
    }
  }
  if (gather) {
    CALL(gather_strip, array, stride, slots, slot_stride, rows, length, count);
  } else {
    CALL(scatter_strip, array, stride, slots, slot_stride, rows, length, count);
  }
  EXPECT(!memcmp(array, wanted_array, array_size) && !memcmp(slots, wanted_slots, slots_size));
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

CHECK(planes_are_transposed, 150) {
  int64_t size = 1 << between(0, 3), rows = between(1, 280 / size), columns = between(1, 280 / size);
  int64_t column_stride = stride_for(rows * size), row_stride = stride_for(columns * size);
  int64_t to_size = span(rows, row_stride, columns * size);
  uint8_t *from = random_bytes(span(columns, column_stride, rows * size));
  uint8_t *to = random_bytes(to_size), *wanted = copy_of(to, to_size);
  for (int64_t row = 0; row < rows; row++) {
    for (int64_t at = 0; at < columns * size; at++) {
      wanted[row * row_stride + at] = from[at / size * column_stride + row * size + at % size];
    }
  }
  CALL(transpose, from, column_stride, to, row_stride, rows, columns, size);
  EXPECT(!memcmp(to, wanted, to_size));
}
