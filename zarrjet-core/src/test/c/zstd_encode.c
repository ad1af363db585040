// ZstdNumbersTest has other decoders read the frames. Here a page beside each buffer shows that the encoder stays inside.

#include "check.h"

enum { ROOM = 1280 << 10, LEAST = 256 << 10, NOISE = 0, VARIED = 3 << 8 | 4, NARROW = 3 << 8 | 2, WIDE = 1 << 8 | 8 };

static uint64_t next_number(int setting) {
  switch (setting) {
    case NARROW: return between(100, 111);
    case WIDE: return 0x4070000000000000 | between(0, 1 << 20) << 29;
    default: return random_bits() & 0x3f3f3f3f;
  }
}

CHECK(a_frame_is_encoded_within_its_buffers, 40) {
  int setting = (int[]){NOISE, VARIED, NARROW, WIDE}[between(0, 3)], width = setting ? setting & 255 : 1;
  int64_t size = LEAST + between(0, between(0, 1) ? 100 : LEAST), capacity = size + size / 256;
  uint8_t *room = random_bytes(ROOM), *in = random_bytes(size), *out = random_bytes(capacity), *back = random_bytes(size);
  for (int64_t at = 0; at + width <= size; at += width) memcpy(in + at, &(uint64_t){next_number(setting)}, width);
  if (between(0, 1)) memset(in + size - 300, 7, 300);
  int64_t length = CALL(zstd_encode, room, ROOM, in, size, out, capacity, setting);
  EXPECT(expects_zstd() ? length > 0 && length < size : length == -1);
  EXPECT(length < 0 || (CALL(zstd_decode, room, ROOM, out, length, back, size, size) == size && !memcmp(in, back, size)));
  EXPECT(CALL(zstd_encode, room, ROOM, in, size, out, size, setting) == -1);
  EXPECT(CALL(zstd_encode, room, ROOM / 2, in, size, out, capacity, setting) == -1);
}

CHECK(the_least_capacity_that_is_taken_holds_any_frame, 1) {
  int64_t size = 4 << 20, capacity = size;
  uint8_t *room = random_bytes(ROOM), *in = random_bytes(size), *out = random_bytes(2 * size);
  while (expects_zstd() && CALL(zstd_encode, room, ROOM, in, size, out, capacity, VARIED) < 0) capacity++;
  EXPECT(CALL(zstd_encode, room, ROOM, in, size, out, capacity, VARIED) <= capacity);
}
