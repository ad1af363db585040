// Tells whether bytes repeat so little that a search for matches is wasted on them.
//
// Every position goes into a hash table, which is cheap, and those in a sample of runs are looked up as well. Each repeat
// that is met is credited with its bytes' cost in an ideal code, less what the match would cost.

#include <stdint.h>
#include <string.h>

// Costs are in sixteenths of a bit. A match costs MATCH_COST and the bits of its distance. Where short repeats are
// many, some longer ones lie behind them, so even the shortest is credited with LEAST_SAVED.
enum { BIT = 16, MATCH_COST = 8 * BIT, LEAST_SAVED = 6 * BIT, KEY = 4 };

// One run of each STRETCH bytes is looked up. Matches must save one part in PARTS.
enum { RUN = 128, STRETCH = 8 * RUN, LEAST_SIZE = 16 * STRETCH, PARTS = 64, COUNTED = 2048 };

typedef struct {
  const uint8_t *in;
  uint32_t *table, latest;
  int shift;
  uint8_t costs[256];
} survey;

// Within a tenth of a bit.
static int logarithm(uint32_t value) {
  int top = 31 - __builtin_clz(value);
  return (top - 1) * BIT + ((uint64_t)value * BIT >> top);
}

static uint32_t key_at(const uint8_t *at) {
  uint32_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

static uint32_t *slot_of(uint32_t *table, int shift, const uint8_t *at) {
  return table + (key_at(at) * 0x9e3779b1 >> shift);
}

static void enter(const survey *s, uint32_t at, uint32_t end) {
  const uint8_t *in = s->in;
  uint32_t *table = s->table;
  for (int shift = s->shift; at < end; at++) *slot_of(table, shift, in + at) = at;
}

// Returns the cost of all the bytes. A Huffman code spends at least a bit on each.
static int64_t weigh(survey *s, int64_t size) {
  uint32_t counts[256] = {0};
  int64_t total = 0;
  for (int64_t run = 0; run < COUNTED / 16; run++) {
    for (int i = 0; i < 16; i++) counts[s->in[run * size / (COUNTED / 16) + i]]++;
  }
  for (int byte = 0; byte < 256; byte++) {
    int cost = logarithm(COUNTED) - logarithm(counts[byte] ? counts[byte] : 1);
    s->costs[byte] = cost < BIT ? BIT : cost;
    total += counts[byte] * s->costs[byte];
  }
  return total * size / COUNTED;
}

// What matches would save in one run.
static int64_t look_up(survey *s, uint32_t start) {
  const uint8_t *in = s->in;
  int64_t total = 0;
  for (uint32_t at = start, done = start, end = start + RUN; at < end; at++) {
    uint32_t *slot = slot_of(s->table, s->shift, in + at), distance = at - *slot;
    *slot = at;
    if (at < done || distance == 0 || key_at(in + at - distance) != key_at(in + at)) continue;
    int64_t saved = -MATCH_COST - (distance == s->latest ? 0 : logarithm(distance));
    for (uint32_t back = at; back > done && back > distance && in[back - 1] == in[back - 1 - distance]; back--) {
      saved += s->costs[in[back - 1]];
    }
    for (done = at; done < end + KEY && in[done] == in[done - distance]; done++) saved += s->costs[in[done]];
    total += saved > LEAST_SAVED ? saved : LEAST_SAVED;
    s->latest = distance;
  }
  return total;
}

// `table` has twice as many bytes as the input.
int is_noise(const uint8_t *in, int64_t size, uint32_t *table) {
  if (size < LEAST_SIZE || size > INT32_MAX) return 0;
  survey s = {in, table, 0, 32 - (logarithm(size) / BIT - 1), {0}};
  int64_t allowance = weigh(&s, size) / PARTS / (STRETCH / RUN);
  memset(table, 0, sizeof *table << (32 - s.shift));
  for (uint32_t at = 0; at + STRETCH + KEY <= size && allowance > 0; at += STRETCH) {
    // Unevenly, so that the runs do not all lie at the same place in the array's rows.
    uint32_t start = at + (at / STRETCH * 0x9e3779b1 >> 16) % (STRETCH - RUN) / 8 * 8;
    enter(&s, at, start);
    allowance -= look_up(&s, start);
    enter(&s, start + RUN, at + STRETCH);
  }
  return allowance > 0;
}
