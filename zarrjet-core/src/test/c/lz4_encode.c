#include "check.h"

static int stand_in(const uint8_t *in, uint8_t *out, int size, int capacity, int effort) {
  (void)in, (void)out, (void)size, (void)capacity;
  return -effort;
}

CHECK(only_a_run_of_one_byte_needs_no_compressor, 40) {
  int64_t size = between(8 << 10, 20 << 10), room = (size - 25) / 255 + 11, counted = 1 + 19 + 5;
  uint8_t *in = random_bytes(size), *out = random_bytes(room);
  memset(in, *in, size);
  EXPECT((int)CALL(lz4_encode, in, out, size, room - 1, 7, stand_in) == 0);
  EXPECT((int)CALL(lz4_encode, in, out, size, room, 7, stand_in) == room);
  for (int64_t at = 4; at < room - 6; at++) counted += out[at];
  EXPECT(counted == size && out[1] == *in && out[room - 1] == *in);
  in[between(0, 1) ? size - 1 : between(0, size - 1)] ^= 1 << between(0, 7);
  EXPECT((int)CALL(lz4_encode, in, out, size, room, 7, stand_in) == -7);
}
