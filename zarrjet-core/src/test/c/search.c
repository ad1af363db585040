#include "check.h"

CHECK(numbers_in_a_range_are_marked, 400) {
  int64_t size = 1 << between(0, 3), words = between(1, 5);
  uint64_t all = UINT64_MAX >> (64 - 8 * size), top = all ^ all >> 1;
  // Unsigned integers, signed ones, or real numbers.
  int kind = between(0, 2);
  uint64_t flip = kind ? top : 0, flip_of_negative = kind == 2 ? all >> 1 : 0;
  uint8_t *numbers = random_bytes(64 * words * size);
  uint64_t ordinals[64 * 5];
  for (int i = 0; i < 64 * words; i++) {
    uint64_t number = 0;
    memcpy(&number, numbers + i * size, size);
    ordinals[i] = number ^ flip ^ (number & top ? flip_of_negative : 0);
  }
  // Both ends of the range are among the numbers.
  uint64_t one = ordinals[between(0, 63)], other = ordinals[between(0, 63)];
  uint64_t first = one < other ? one : other, last = one < other ? other : one;
  uint64_t *marks = random_bytes(8 * words);
  for (int i = 0; i < words; i++) marks[i] &= random_bits() & random_bits();
  uint64_t *wanted = copy_of(marks, 8 * words), range[] = {size, flip, flip_of_negative, first, last - first};
  for (int i = 0; i < 64 * words; i++) wanted[i / 64] |= (uint64_t)(first <= ordinals[i] && ordinals[i] <= last) << i % 64;
  CALL(mark_range, numbers, words, range, marks);
  EXPECT(!memcmp(marks, wanted, 8 * words));
}
