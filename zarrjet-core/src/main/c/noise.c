// Tells whether bytes repeat so little that a search for matches is wasted on them.
//
// It meets every repeat of four bytes that its table still holds, and credits each with all that it could save: the
// bytes' cost in an ideal code, less the least that a match costs. So it errs on the side of searching.

#include <stdint.h>
#include <string.h>

// Costs are in sixteenths of a bit.
enum { BIT = 16, MATCH = 4, MATCH_COST = 6 * BIT, SAMPLE = 2048, LEAST_SIZE = 2 * SAMPLE, PARTS = 64 };

// Within a tenth of a bit.
static int logarithm(uint32_t value) {
  int top = 31 - __builtin_clz(value);
  return (top - 1) * BIT + ((uint64_t)value * BIT >> top);
}

static uint32_t four_bytes(const uint8_t *at) {
  uint32_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

// Returns the cost of all the bytes.
static int64_t weigh(const uint8_t *in, int64_t size, uint8_t costs[256]) {
  uint32_t counts[256] = {0};
  int64_t total = 0;
  for (int64_t run = 0; run < SAMPLE / 16; run++) {
    for (int i = 0; i < 16; i++) counts[in[run * size / (SAMPLE / 16) + i]]++;
  }
  for (int byte = 0; byte < 256; byte++) {
    costs[byte] = logarithm(SAMPLE) - logarithm(counts[byte] ? counts[byte] : 1);
    total += counts[byte] * costs[byte];
  }
  return total * size / SAMPLE;
}

// Whether matches could save under one part in PARTS. `table` has twice as many bytes as the input.
int is_noise(const uint8_t *in, int64_t size, uint32_t *table) {
  if (size < LEAST_SIZE || size > INT32_MAX) return 0;
  uint8_t costs[256];
  int64_t allowance = weigh(in, size, costs) / PARTS;
  int shift = 32 - (logarithm(size) / BIT - 1);
  memset(table, 0, sizeof *table << (32 - shift));
  for (uint32_t at = 1, last = size - MATCH, latest = 0, done = 0; at <= last; at++) {
    uint32_t bytes = four_bytes(in + at), *slot = table + (bytes * 0x9e3779b1 >> shift), before = *slot;
    *slot = at;
    if (__builtin_expect(four_bytes(in + before) != bytes, 1)) continue;
    uint32_t distance = at - before;
    int64_t saved = -MATCH_COST - (distance == latest ? 0 : logarithm(distance));
    // The table may have lost the match's first bytes.
    for (uint32_t back = at - 1; back > done && back >= distance && in[back] == in[back - distance]; back--) {
      saved += costs[in[back]];
    }
    for (; at < size && in[at] == in[at - distance]; at++) saved += costs[in[at]] + 1;
    allowance -= saved > 0 ? saved : 0;
    if (allowance < 0) return 0;
    latest = distance;
    done = --at;
  }
  return allowance > 0;
}
