// Many lists of matches are right for one input. So these checks replay the list, as a decoder would.

#include <stddef.h>

#include "check.h"

enum { FINDER_BYTES = 1 << 20, BLOCK = 128 << 10 };

typedef struct {
  uint32_t distance, literals, length, unused;
} sequence;

typedef size_t producer(void *finder, sequence *out, size_t capacity, const uint8_t *block, size_t size,
                        const void *history, size_t history_size, int level, size_t window);

// About half of the bytes lie in runs that came before, an even distance away.
static uint8_t *repetitive(int64_t size) {
  uint8_t *bytes = random_bytes(size);
  for (int64_t at = 64; at < size; at += between(0, 40)) {
    int64_t distance = 2 * between(1, at / 2 < 500 ? at / 2 : 500);
    for (int64_t left = between(1, 40); left > 0 && at < size; left--, at++) bytes[at] = bytes[at - distance];
  }
  return bytes;
}

CHECK(matches_give_back_the_input, 24) {
  int64_t size = between(1, 1 << (int[]){6, 14, 19}[between(0, 2)]), window = between(0, 2) ? 1 << 21 : 1 << 10;
  int64_t capacity = BLOCK / 3 + 1, matched = 0;
  uint8_t *input = repetitive(size);
  uint64_t *finder = random_bytes(FINDER_BYTES);
  finder[0] = (uintptr_t)input, finder[1] = size, finder[2] = FINDER_BYTES;
  sequence *out = random_bytes(capacity * sizeof *out);
  producer *find = function("find_matches");
  for (int64_t at = 0; at < size;) {
    int64_t end = size - at < BLOCK ? size : at + BLOCK;
    int64_t count = find(finder, out, capacity, input + at, end - at, NULL, 0, 3, window);
    EXPECT(count >= 1 && count <= capacity && out[count - 1].length == 0 && out[count - 1].distance == 0);
    for (sequence *s = out; s < out + count - 1; matched += s->length, at += s++->length) {
      at += s->literals;
      EXPECT(s->length >= 3 && at + s->length <= end && s->distance >= 1 && s->distance <= at && s->distance <= window);
      EXPECT(!memcmp(input + at, input + at - s->distance, s->length));
    }
    at += out[count - 1].literals;
    EXPECT(at == end);
  }
  EXPECT(size < 2000 || matched > size / 4);
  EXPECT(find(finder, out, capacity, input + size, 1, NULL, 0, 3, window) == SIZE_MAX);
}

CHECK(noise_is_varied_and_labels_are_not, 40) {
  int64_t size = 2 * between(1, 2), count = between(512, 9000);
  uint8_t *numbers = random_bytes(count * size);
  EXPECT((int)CALL(are_varied, numbers, count, size) && !(int)CALL(are_varied, numbers, 511, size));
  for (int64_t i = 0; i < count; i++) memcpy(numbers + i * size, &(int64_t){between(-50, 50)}, size);
  EXPECT(!(int)CALL(are_varied, numbers, count, size));
}
