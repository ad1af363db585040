// Finds zstd's matches in numbers of 2 or 4 bytes that have many different values.
//
// Like zstd's default level, it is greedy and has two hash tables, for long matches and for short ones. Unlike it, it looks
// only at odd positions, for half the work. Little is lost by that. Numbers repeat at even distances, and a match that
// starts within a number starts in its high bytes, the last of which is at an odd position.

#include "zstd_search.h"

#ifdef __x86_64__
enum { LONG_MATCH = 8, REPEAT_MATCH = 4 };

INLINE uint32_t enter_long(finder *f, const uint8_t *in, uint32_t at) {
  return enter(f->longs, LONG_BITS, in, at, LONG_MATCH);
}

INLINE uint32_t enter_short(finder *f, const uint8_t *in, uint32_t at) {
  return enter(f->shorts, SHORT_BITS, in, at, SHORT_MATCH);
}

INLINE void remember(finder *f, const uint8_t *in, uint32_t at) {
  enter_long(f, in, at);
  enter_short(f, in, at);
}

SHARED int search_varied(finder *f, uint32_t from, uint32_t end, parse *out) {
  const uint8_t *in = f->in;
  cursor c = {from, 0, out->literals};
  recent_distances recent = f->recent;
  uint32_t limit = end > MARGIN ? end - MARGIN : 0;
  for (uint32_t at = from | 1; at < limit;) {
    uint32_t far = enter_long(f, in, at), near = enter_short(f, in, at), distance, stop;
    if (agree(in + at + 1, in + at + 1 - recent.latest, REPEAT_MATCH)) {
      distance = recent.latest;
      stop = end_of_match(in, ++at + REPEAT_MATCH, distance, end);
    } else if (is_match(in, at, far, LONG_MATCH)) {
      distance = at - far;
      stop = end_of_match(in, at + LONG_MATCH, distance, end);
    } else if (is_match(in, at, near, SHORT_MATCH + (at < c.done))) {
      distance = at - near;
      stop = end_of_match(in, at + SHORT_MATCH, distance, end);
      // A short match gives way to a long one at the next position.
      far = enter_long(f, in, at + 2);
      uint32_t other = is_match(in, at + 2, far, LONG_MATCH) ? end_of_match(in, at + 2, at + 2 - far, end) : 0;
      if (other > stop + 2) {
        at += 2;
        distance = at - far;
        stop = other;
      }
    } else {
      // The longer nothing matches, the larger the steps.
      at += 2 + 2 * ((at + 1 - c.done) >> 8);
      continue;
    }
    uint32_t start = at < c.done ? c.done : at;
    while (start > c.done && start > distance && in[start - 1] == in[start - 1 - distance]) start--;
    add_match(&c, out, in, start, stop, name(&recent, distance, start > c.done));
    if (c.done >= limit) break;
    remember(f, in, (at | 1) + 2);
    remember(f, in, (c.done - 4) | 1);
    while (c.done < limit && agree(in + c.done, in + c.done - recent.previous, REPEAT_MATCH)) {
      remember(f, in, c.done | 1);
      stop = end_of_match(in, c.done + REPEAT_MATCH, recent.previous, end);
      add_match(&c, out, in, c.done, stop, name(&recent, recent.previous, 0));
    }
    // The next number is looked up with the high byte before it, although that is encoded already.
    at = (c.done - 1) | 1;
  }
  finish(&c, out, in, end);
  f->recent = recent;
  return 1;
}

SHARED int are_varied(const uint8_t *in, uint64_t count, uint64_t size) {
  enum { BITS = 11, MOST_REPEATS = 16 };
  uint64_t seen[1 << BITS] = {0};
  int repeats = 0;
  for (uint64_t run = 0; run < RUNS; run++) {
    for (uint64_t i = start_of_run(run, count), end = i + RUN_LENGTH; i < end; i++) {
      uint64_t value = 1ULL << 32 | number(in + i * size, size), *slot = seen + (value * GOLDEN >> (64 - BITS));
      repeats += *slot == value;
      *slot = value;
    }
  }
  return repeats <= MOST_REPEATS;
}
#endif
