// What our searches for zstd's matches share. Each is for one kind of little-endian numbers.
//
// Their tables only suggest. Every byte of a match has been compared, so no state of theirs can make the output wrong.
#pragma once

#include "zstd_encode.h"

#ifdef __x86_64__
enum { WINDOW_LOG = 21, WINDOW = 1 << WINDOW_LOG, LONG_BITS = 16, SHORT_BITS = 16, SHORT_MATCH = 5 };

// No match starts this near the end of a block, so that vectors can be read a little ahead.
enum { MARGIN = 48 };

#define GOLDEN 0x9e3779b97f4a7c15ULL

// The last two distances, as a decoder will remember them.
typedef struct {
  uint32_t latest, previous;
} recent_distances;

// The search through one frame. Positions count from `in`, and the tables start as zeros.
typedef struct {
  const uint8_t *in;
  recent_distances recent;
  int64_t doubt; // Grows with signs that libzstd would store less.
  int64_t spare; // How many more bytes may be stored worse than libzstd would.
  uint32_t longs[1 << LONG_BITS], shorts[1 << SHORT_BITS];
} finder;

// Parses the block from `start` to `end`. Returns 0 if the frame turns out not to be of its kind.
typedef int search(finder *f, uint32_t start, uint32_t end, parse *out);

SHARED search search_varied, search_narrow, search_wide;

// Whether a sample of the numbers, of 2 or 4 bytes each, repeats few values.
SHARED int are_varied(const uint8_t *in, uint64_t count, uint64_t size);

// Whether a sample of the numbers, of 2 bytes each, mostly differ from their neighbours, and only in the low byte.
SHARED int are_narrow(const uint8_t *in, uint64_t count);

// Whether nearly all in a sample of the numbers, of 8 bytes each, differ from their neighbours in only a few bytes, and
// unevenly.
SHARED int are_padded(const uint8_t *in, uint64_t count);

// A sample has RUNS short runs, for which there must be room. They lie unevenly, and so not all at the same place in the
// array's rows.
enum { RUNS = 64, RUN_LENGTH = 8 };

INLINE uint64_t start_of_run(uint64_t run, uint64_t count) {
  return run * (count / RUNS) + (run * GOLDEN >> 32) % (count / RUNS - RUN_LENGTH);
}

INLINE int agree(const uint8_t *a, const uint8_t *b, int count) {
  return (word(a) ^ word(b)) << (64 - 8 * count) == 0;
}

// Enters a position in a table, under its first `count` bytes, and returns the one that it replaces.
INLINE uint32_t enter(uint32_t *table, int bits, const uint8_t *in, uint64_t at, int count) {
  uint32_t *slot = table + (word(in + at) * (GOLDEN << (64 - 8 * count)) >> (64 - bits)), before = *slot;
  *slot = at;
  return before;
}

// An entry at or ahead of `at` gives a distance of 0 or a huge one. What lies outside the window is not even read, since it
// will have left the cache.
INLINE int is_match(const uint8_t *in, uint32_t at, uint32_t source, int count) {
  uint32_t is_inside = at - source - 1 < WINDOW;
  return is_inside & agree(in + at, in + (source & -is_inside), count);
}

INLINE uint32_t end_of_match(const uint8_t *in, uint32_t at, uint32_t distance, uint32_t end) {
  for (; at + sizeof(__m256i) <= end; at += sizeof(__m256i)) {
    uint32_t difference = ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(load(in + at), load(in + at - distance)));
    if (difference) return at + __builtin_ctz(difference);
  }
  while (at < end && in[at] == in[at - distance]) at++;
  return at;
}

// How far a parse has got. `done` is where the last match ended.
typedef struct {
  uint64_t done, count;
  uint8_t *literal;
} cursor;

INLINE void add_match(cursor *c, parse *out, const uint8_t *in, uint64_t start, uint64_t stop, uint32_t offset) {
  uint64_t literals = start - c->done;
  store(c->literal, load(in + c->done));
  if (RARELY(literals > sizeof(__m256i))) {
    for (uint64_t at = sizeof(__m256i); at < literals; at += sizeof(__m256i)) store(c->literal + at, load(in + c->done + at));
  }
  c->literal += literals;
  out->fields[LITERAL_LENGTH][c->count] = literals;
  out->fields[MATCH_LENGTH][c->count] = stop - start;
  out->fields[OFFSET][c->count++] = offset;
  c->done = stop;
}

// Returns the offset for a distance, and remembers it.
INLINE uint32_t name(recent_distances *recent, uint32_t distance, int has_literals) {
  if (distance == recent->latest && has_literals) return 1;
  uint32_t offset = distance == recent->previous ? 1 + (uint32_t)has_literals : distance + 3;
  *recent = (recent_distances){distance, recent->latest};
  return offset;
}

INLINE void finish(const cursor *c, parse *out, const uint8_t *in, uint32_t end) {
  memcpy(c->literal, in + c->done, end - c->done);
  out->literal_count = c->literal - out->literals + end - c->done;
  out->count = c->count;
}
#endif
