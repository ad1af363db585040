// Finds zstd's matches in numbers of 2 bytes that scatter over a narrow range, as a camera's do in the dark.
//
// By chance, nearly any three such numbers have come before. A search that branches on what it finds guesses wrong at
// every match. This one looks up a batch of positions without a branch, and then walks through what was found.

#include "zstd_search.h"

#ifdef __x86_64__
// A position is that of a number's high byte, so its key holds the low bytes of three more.
enum { KEY = 6, COMPARED = 16, PROBES = 256, WALKED = 64, LEAST_GAP = 24 };

typedef struct {
  uint32_t sources[PROBES], lengths[PROBES];
  uint8_t found[PROBES / 8]; // A bit for each.
} batch;

// A bit for each of COMPARED bytes.
INLINE uint32_t agreement(const uint8_t *a, const uint8_t *b) {
  return _mm_movemask_epi8(_mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)a), _mm_loadu_si128((const __m128i *)b)));
}

// Looks up every second position from `first` on. Their `count` is a multiple of LANES.
WIDE __attribute__((noinline)) static void probe(finder *f, batch *b, uint64_t first, uint64_t count) {
  const uint8_t *in = f->in;
  for (uint64_t i = 0, at = first; i < count; i += LANES) {
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++, at += 2) b->sources[i + lane] = enter(f->longs, LONG_BITS, in, at, KEY);
  }
  for (uint64_t i = 0, at = first; i < count; i += LANES) {
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++, at += 2) b->lengths[i + lane] = agreement(in + at, in + b->sources[i + lane]);
  }
  memset(b->found, 0, sizeof b->found);
  __m256i at = _mm256_add_epi32(_mm256_set1_epi32(first), _mm256_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14));
  for (uint64_t i = 0; i < count; i += LANES, at = _mm256_add_epi32(at, _mm256_set1_epi32(2 * LANES))) {
    __m256i agreed = load(b->lengths + i), distances = _mm256_sub_epi32(at, load(b->sources + i));
    __m256i lengths = top_bits(_mm256_andnot_si256(agreed, _mm256_add_epi32(agreed, _mm256_set1_epi32(1))));
    __m256i found = _mm256_cmpgt_epi32(lengths, _mm256_set1_epi32(KEY - 1)) &
                    _mm256_cmpgt_epi32(_mm256_set1_epi32(WINDOW), distances);
    store(b->lengths + i, lengths);
    b->found[i / LANES] = _mm256_movemask_ps(_mm256_castsi256_ps(found));
  }
}

// Where the range is wider, the batches find little. Those gaps are searched for pairs of numbers.
WIDE __attribute__((noinline)) static void search_gap(finder *f, cursor *shared, parse *out, uint32_t end) {
  const uint8_t *in = f->in;
  cursor c = *shared;
  for (uint32_t at = c.done | 1; at + SHORT_MATCH <= end;) {
    uint32_t source = enter(f->shorts, SHORT_BITS, in, at, SHORT_MATCH);
    if (is_match(in, at, source, SHORT_MATCH)) {
      uint32_t stop = at + __builtin_ctz(~agreement(in + at, in + source));
      add_match(&c, out, in, at, stop < end ? stop : end, at - source + 3);
      enter(f->shorts, SHORT_BITS, in, at + 2, SHORT_MATCH);
      at = c.done | 1;
    } else {
      at += 2;
    }
  }
  *shared = c;
}

INLINE void close_gap(finder *f, cursor *c, parse *out, uint64_t end) {
  if (RARELY(end >= c->done + LEAST_GAP)) {
    cursor copy = *c; // So that the caller's stays in registers.
    search_gap(f, &copy, out, end);
    *c = copy;
  }
}

// Takes the first match from where the last one ended. It may start with the high byte that ended that one.
INLINE void walk(finder *f, const batch *b, cursor *c, parse *out, uint64_t first, uint64_t count, uint32_t end) {
  const uint8_t *in = f->in;
  for (uint64_t part = 0; part < count; part += WALKED) {
    uint64_t found = word(b->found + part / 8), base = first + 2 * part, next = c->done > base ? (c->done - base) / 2 : 0;
    while (next < WALKED && found >> next) {
      next += __builtin_ctzll(found >> next);
      uint64_t at = base + 2 * next, length = b->lengths[part + next], distance = at - b->sources[part + next];
      if (RARELY(length == COMPARED)) length = end_of_match(in, at + COMPARED, distance, end) - at;
      close_gap(f, c, out, at);
      add_match(c, out, in, at < c->done ? c->done : at, at + length, distance + 3);
      next += length / 2;
    }
  }
}

// In smooth or repeated data, matches are longer than chance makes them, or go on after a mismatch. libzstd makes more of
// that than we do. So in a sample of matches, what follows the key is compared at its distance, and at one that is off.
WIDE static int64_t weigh_doubt(const uint8_t *in, const parse *p, uint32_t at, uint32_t end) {
  enum { SAMPLES = 512, UNIT = 16, ALLOWED = 6 };
  int64_t doubt = 0;
  for (uint32_t i = 0, step = p->count / SAMPLES + 1; i + step <= p->count;) {
    for (uint32_t last = i + step; i < last; i++) at += p->fields[LITERAL_LENGTH][i] + p->fields[MATCH_LENGTH][i];
    uint32_t distance = p->fields[OFFSET][i - 1] - 3, start = (at - p->fields[MATCH_LENGTH][i - 1] - 1) | 1;
    if (start + KEY + COMPARED > end) continue;
    const uint8_t *next = in + start + KEY, *source = next - distance;
    int excess = __builtin_popcount(agreement(next, source)) - __builtin_popcount(agreement(next, source - 4));
    doubt += (int64_t)step * (UNIT * excess - ALLOWED);
  }
  return doubt;
}

// Short runs of literals before a triple show where those were too rare to be found. libzstd would have matched pairs there.
WIDE static uint32_t count_stragglers(const parse *p) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < p->count; i++) {
    uint32_t literals = p->fields[LITERAL_LENGTH][i];
    count += (literals - 4 < LEAST_GAP - 4) & (p->fields[MATCH_LENGTH][i] >= KEY) ? literals : 0;
  }
  return count;
}

SHARED int search_narrow(finder *f, uint32_t from, uint32_t end, parse *out) {
  cursor c = {from, 0, out->literals};
  batch b;
  for (uint64_t first = from | 1; first + MARGIN + 2 * LANES <= end;) {
    uint64_t count = (end - MARGIN - first) / (2 * LANES) * LANES;
    count = count < PROBES ? count : PROBES;
    probe(f, &b, first, count);
    walk(f, &b, &c, out, first, count, end);
    first = c.done > first + 2 * count ? (c.done - 1) | 1 : first + 2 * count;
  }
  close_gap(f, &c, out, end > MARGIN ? end - MARGIN : 0);
  finish(&c, out, f->in, end);
  f->doubt += weigh_doubt(f->in, out, from, end);
  f->spare -= count_stragglers(out);
  return f->doubt <= 0 && f->spare >= 0;
}

// Where steps are middling, three numbers are too rare to have come before, and two are hardly worth a match.
SHARED int are_narrow(const uint8_t *in, uint64_t count) {
  enum { SAMPLES = RUNS * RUN_LENGTH };
  int equal = 0, near = 0, middling = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    const uint8_t *at = in + 2 * start_of_run(run, count);
    for (int i = 0; i < RUN_LENGTH; i++, at += 2) {
      int step = __builtin_abs((int)number(at, 2) - (int)number(at + 2, 2));
      near += at[1] == at[3];
      equal += step == 0;
      middling += step >= 16 && step < 64;
    }
  }
  return 3 * near > 2 * SAMPLES && 3 * equal < SAMPLES && 3 * middling < SAMPLES;
}
#endif
