#include "check.h"

CHECK(noise_is_told_from_bytes_that_repeat, 20) {
  int64_t size = between(16 << 10, between(0, 1) ? 100 << 10 : 1 << 20), distance = between(1, size / 2);
  int is_lazy = size <= 256 << 10;
  uint8_t *bytes = random_bytes(size), *table = random_bytes(2 * size / 8 * 8);
  EXPECT((int)CALL(is_noise, bytes, size, table, is_lazy) && !(int)CALL(is_noise, bytes, 1000, table, is_lazy));
  for (int64_t at = size - size / 5; at < size; at++) bytes[at] = bytes[at - distance];
  EXPECT(!(int)CALL(is_noise, bytes, size, table, is_lazy));
}
