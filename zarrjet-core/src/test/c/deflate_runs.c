// Many streams are right for one input. So this check inflates what it gets, a bit at a time.

#include "check.h"

enum { ROOM = 320 << 10 };

static const uint8_t *stream;
static int64_t position;

static int take(int count) {
  int value = 0;
  for (int bit = 0; bit < count; bit++, position++) value |= (stream[position / 8] >> position % 8 & 1) << bit;
  return value;
}

static int symbol_of(const uint8_t *lengths, int count) {
  for (int length = 1, rank = 0; length <= 15; length++) {
    rank = 2 * rank + take(1);
    for (int symbol = 0; symbol < count; symbol++) {
      if (lengths[symbol] == length && rank-- == 0) return symbol;
    }
  }
  fail(__FILE__, __LINE__, "a symbol of the code");
}

// `share` symbols have each count of extra bits but the first.
static int scaled(int symbol, int share) {
  return symbol < 2 * share ? symbol : ((share + symbol % share) << (symbol / share - 1)) + take(symbol / share - 1);
}

// Returns where the block ends in the data that it must give.
static int64_t follow_block(const uint8_t *data, int64_t at) {
  static const uint8_t ORDER[] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  EXPECT(take(2) == 2);
  int literals = 257 + take(5), distances = 1 + take(5), stored = 4 + take(4);
  uint8_t code[19] = {0}, lengths[320] = {0};
  for (int i = 0; i < stored; i++) code[ORDER[i]] = take(3);
  for (int i = 0; i < literals + distances;) {
    int symbol = symbol_of(code, 19);
    EXPECT(symbol != 16);
    if (symbol < 16) lengths[i] = symbol;
    i += symbol < 16 ? 1 : symbol == 17 ? 3 + take(3) : 11 + take(7);
  }
  for (int symbol; (symbol = symbol_of(lengths, literals)) != 256;) {
    int length = symbol < 256 ? 1 : symbol == 285 ? 258 : 3 + scaled(symbol - 257, 4);
    int distance = symbol < 256 ? 0 : 1 + scaled(symbol_of(lengths + literals, distances), 2);
    EXPECT(symbol < 256 ? data[at] == symbol : distance <= at && !memcmp(data + at, data + at - distance, length));
    at += length;
  }
  return at;
}

CHECK(runs_inflate_to_themselves, 16) {
  int64_t size = 1 << between(0, 3), length = size * between(4096, 9000), at = 0;
  uint8_t *labels = random_bytes(4 * size), *data = random_bytes(length), *room = random_bytes(ROOM), *out = random_bytes(length);
  EXPECT(CALL(deflate_runs, room, ROOM, data, length, out, length, size) == 0);
  for (int64_t left = 0, label = 0; at < length; at += size) {
    if (left-- == 0) left = between(0, 300 / size), label = between(0, 3);
    memcpy(data + at, labels + label * size, size);
  }
  int64_t written = CALL(deflate_runs, room, ROOM, data, length, out, length, size), is_last = 0;
  EXPECT(written > 0 && written < length / 8);
  for (stream = out, position = at = 0; !is_last; at = follow_block(data, at)) is_last = take(1);
  EXPECT(at == length && (position + 7) / 8 == written);
  EXPECT(CALL(deflate_runs, room, ROOM, data, length, random_bytes(written - 1), written - 1, size) == 0);
}
