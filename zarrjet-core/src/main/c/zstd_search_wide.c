// Finds zstd's matches in numbers of 8 bytes that vary in only a few of them, as do times, identifiers, and doubles that
// were once floats. The other bytes match those of the number before, so nothing has to be looked up.

#include "zstd_search.h"

#ifdef __x86_64__
enum { WIDTH = 8, LEAST_MATCH = 3 };

// Numbers that have come before are better stored as matches of their own. One table remembers the last few thousand.
// The other remembers far back, but only pairs, and only one in about ANCHORED, chosen by their content.
WIDE static int64_t weigh_doubt(finder *f, uint32_t at, uint32_t end) {
  enum { BITS = 11, ANCHORED = 128, ANCHOR_WEIGHT = 32 * ANCHORED, REPEAT_WEIGHT = 8 };
  const uint8_t *in = f->in;
  uint32_t *recent = f->shorts, *anchors = f->longs;
  int64_t repeats = 0, doubt = -(int64_t)(end - at) / WIDTH;
  for (uint64_t before = 0; at + WIDTH <= end; at += WIDTH) {
    uint64_t value = word(in + at), hash = (value ^ value >> 29) * GOLDEN, pair = hash + (before << 23 | before >> 41);
    if (RARELY(hash == before)) continue;
    uint32_t *slot = recent + (hash >> (64 - BITS)), mark = hash >> 21;
    repeats += *slot == mark;
    *slot = mark;
    if (RARELY(pair < UINT64_MAX / ANCHORED)) {
      slot = anchors + (uint16_t)(pair >> 41);
      doubt += *slot == (uint32_t)(pair >> 9) ? ANCHOR_WEIGHT : 0;
      *slot = pair >> 9;
    }
    before = hash;
  }
  return doubt + REPEAT_WEIGHT * repeats;
}

SHARED int search_wide(finder *f, uint32_t from, uint32_t end, parse *out) {
  f->doubt += weigh_doubt(f, from, end);
  if (f->doubt > 0) return 0;
  const uint8_t *in = f->in;
  cursor c = {from, 0, out->literals};
  // A match runs from the last byte that differs in one number to the first that does in a later one.
  for (uint64_t at = from + WIDTH, start = at; at + MARGIN <= end; at += WIDTH) {
    uint64_t difference = word(in + at) ^ word(in + at - WIDTH), stop = at + _tzcnt_u64(difference) / 8;
    if (RARELY(difference == 0) && at + WIDTH + MARGIN <= end) continue;
    if (!RARELY(stop - start < LEAST_MATCH)) add_match(&c, out, in, start, stop, 1);
    start = at + WIDTH - _lzcnt_u64(difference) / 8;
  }
  finish(&c, out, in, end);
  if (c.count > 0) out->fields[OFFSET][0] = name(&f->recent, WIDTH, 1);
  return 1;
}

INLINE uint64_t magnitude(uint64_t value) {
  return value >> 63 ? -value : value;
}

// In smooth data, where each step is much like the last, libzstd finds better matches further back.
SHARED int are_padded(const uint8_t *in, uint64_t count) {
  enum { SAMPLES = RUNS * RUN_LENGTH };
  int padded = 0, smooth = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    const uint8_t *at = in + WIDTH * start_of_run(run, count);
    for (uint64_t i = 0, last = 0; i < RUN_LENGTH; i++, at += WIDTH) {
      uint64_t difference = word(at) ^ word(at + WIDTH), step = word(at + WIDTH) - word(at);
      padded += difference != 0 && _tzcnt_u64(difference) / 8 + _lzcnt_u64(difference) / 8 >= WIDTH / 2;
      smooth += magnitude(step - last) < magnitude(step) / 2;
      last = step;
    }
  }
  return 16 * padded >= 15 * SAMPLES && 3 * smooth < SAMPLES;
}
#endif
