// Tells whether bytes repeat so little that zstd's search for matches is wasted on them.
//
// Every position goes into a hash table, which is cheap, and those in a sample of runs are looked up as well. Each repeat
// that is met is credited with its bytes' cost in an ideal code, less what the match would cost. In a large input that
// table forgets, so a few positions, chosen by their content, also go into one that does not.

#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

// Costs are in sixteenths of a bit. A match costs MATCH_COST and the bits of its distance.
enum { BIT = 16, MATCH_COST = 8 * BIT };

// One run of each STRETCH bytes is looked up.
enum { RUN = 128, STRETCH = 8 * RUN, LEAST_SIZE = 16 * STRETCH, COUNTED = 2048, MARGIN = 16 };

// One position in about STRETCH is an anchor.
enum { ANCHORS = 4096, TABLE_BITS = 17 };

// Past so many bytes, the survey ends once matches have saved a fifth more than their share of the whole allowance.
enum { TELLING_SIZE = 256 << 10 };

// The search that an input would get.
typedef struct {
  int key;         // The bytes in its shortest match.
  int least_saved; // Where short repeats are many, some longer ones lie behind them, so each is credited with this.
  int parts;       // Matches must save one part in so many.
  int least_cost;  // Among cheaper bytes, matches nearly always pay.
  int table_bits, has_anchors;
} search;

// The lazy levels on a small input, and level 3 on a large one.
static const search LAZY = {4, 6 * BIT, 64, 0, TABLE_BITS, 0}, DOUBLE_FAST = {5, 2 * BIT, 40, 5 * BIT, 16, 1};

typedef struct {
  const uint8_t *in;
  uint32_t *table, latest;
  int shift;
  uint8_t costs[256];
  uint32_t anchors[ANCHORS];
} survey;

// Within a tenth of a bit.
static int logarithm(uint32_t value) {
  int top = 31 - __builtin_clz(value);
  return (top - 1) * BIT + ((uint64_t)value * BIT >> top);
}

INLINE uint64_t key_at(const uint8_t *at, search kind) {
  uint64_t value;
  memcpy(&value, at, sizeof value);
  return value << (64 - 8 * kind.key);
}

INLINE uint64_t hash_at(const uint8_t *at, search kind) {
  return key_at(at, kind) * 0x9e3779b97f4a7c15ULL;
}

// Returns how many anchors start a repeat of a word.
INLINE int enter(survey *s, uint32_t at, uint32_t end, search kind) {
  const uint8_t *in = s->in;
  uint32_t *table = s->table;
  int repeats = 0;
#pragma GCC unroll 4
  for (uint64_t shift = kind.has_anchors ? 64 - kind.table_bits : s->shift; at < end; at++) {
    uint64_t hash = hash_at(in + at, kind);
    table[hash >> shift] = at;
    if (kind.has_anchors && __builtin_expect(hash > UINT64_MAX - UINT64_MAX / STRETCH, 0)) {
      uint32_t *anchor = s->anchors + (hash >> 40) % ANCHORS;
      repeats += *anchor != at && memcmp(in + at, in + *anchor, sizeof hash) == 0;
      *anchor = at;
    }
  }
  return repeats;
}

// Returns the mean cost of a byte. A Huffman code spends at least a bit on each.
static int weigh(survey *s, int64_t size) {
  uint32_t counts[256] = {0}, total = 0;
  for (int64_t run = 0; run < COUNTED / 16; run++) {
    for (int i = 0; i < 16; i++) counts[s->in[run * size / (COUNTED / 16) + i]]++;
  }
  for (int byte = 0; byte < 256; byte++) {
    int cost = logarithm(COUNTED) - logarithm(counts[byte] ? counts[byte] : 1);
    s->costs[byte] = cost < BIT ? BIT : cost;
    total += counts[byte] * s->costs[byte];
  }
  return total / COUNTED;
}

// What matches would save in one run.
INLINE int64_t look_up(survey *s, uint32_t start, search kind) {
  const uint8_t *in = s->in;
  int64_t total = 0;
  for (uint32_t at = start, done = start, end = start + RUN; at < end; at++) {
    uint32_t *slot = s->table + (hash_at(in + at, kind) >> s->shift), distance = at - *slot;
    *slot = at;
    if (at < done || distance == 0 || key_at(in + at - distance, kind) != key_at(in + at, kind)) continue;
    int64_t saved = -MATCH_COST - (distance == s->latest ? 0 : logarithm(distance));
    for (uint32_t back = at; back > done && back > distance && in[back - 1] == in[back - 1 - distance]; back--) {
      saved += s->costs[in[back - 1]];
    }
    for (done = at; done < end + kind.key && in[done] == in[done - distance]; done++) saved += s->costs[in[done]];
    total += saved > kind.least_saved ? saved : kind.least_saved;
    s->latest = distance;
  }
  return total;
}

INLINE int is_noise_to(search kind, const uint8_t *in, int64_t size, uint32_t *table) {
  int bits = logarithm(size) / BIT - 1;
  survey s = {in, table, 0, 64 - (bits < kind.table_bits ? bits : kind.table_bits), {0}, {0}};
  int cost = weigh(&s, size);
  if (cost < kind.least_cost) return 0;
  int64_t allowance = cost * size / kind.parts / (STRETCH / RUN), whole = allowance;
  int64_t share = 0, share_of_stretch = whole * STRETCH / size;
  memset(table, 0, sizeof *table << (64 - s.shift));
  for (uint32_t at = 0; at + STRETCH + MARGIN <= size && allowance > 0; at += STRETCH) {
    // Unevenly, so that the runs do not all lie at the same place in the array's rows.
    uint32_t start = at + (at / STRETCH * 0x9e3779b1 >> 16) % (STRETCH - RUN) / 8 * 8;
    int repeats = enter(&s, at, start, kind);
    allowance -= look_up(&s, start, kind);
    repeats += enter(&s, start + RUN, at + STRETCH, kind);
    // Twice the bytes that an anchor stands for, since only the start of a short repeat can have one.
    allowance -= (int64_t)repeats * 2 * RUN * cost;
    share += share_of_stretch;
    if (at >= TELLING_SIZE && whole - allowance > share + share / 5) return 0;
  }
  return allowance > 0;
}

// `table` has twice as many bytes as the input, but need have no more than 4 << TABLE_BITS.
int is_noise(const uint8_t *in, int64_t size, uint32_t *table, int64_t is_lazy) {
  if (size < LEAST_SIZE || size > INT32_MAX) return 0;
  return is_lazy ? is_noise_to(LAZY, in, size, table) : is_noise_to(DOUBLE_FAST, in, size, table);
}
