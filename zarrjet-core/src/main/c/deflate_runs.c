// Deflates numbers that come in runs, as labels and masks do. RFC 1951 has the format.
//
// A general encoder enters every byte into its tables, and among runs finds mostly the run itself. This one enters only
// the edges, where the number changes. A match that reaches past the next edge must lie at an earlier edge between the
// same two numbers, so those are all that it tries.

#include <stdint.h>
#include <string.h>

#define INLINE static inline __attribute__((always_inline))

enum { WINDOW = 1 << 15, LEAST_MATCH = 3, LONGEST_MATCH = 258, HASH_BITS = 12, TRIES = 32, BLOCK_TOKENS = 1 << 14 };
enum { FEW_LITERALS = 64 };
enum { END_OF_BLOCK = 256, LITERAL_CODES = 286, DISTANCE_CODES = 30, LENGTH_CODES = 19 };

// A literal, if the distance is 0.
typedef struct {
  uint16_t length, distance;
} token;

typedef struct {
  uint32_t latest[1 << HASH_BITS]; // For each hash, the position of an edge, or 0.
  uint16_t gaps[WINDOW];           // From an edge back to the one before it with that hash, or 0.
  token tokens[BLOCK_TOKENS];
} encoder;

typedef struct {
  uint8_t *out, *end;
  uint64_t bits;
  int count;
} bit_writer;

typedef struct {
  uint32_t uses[LITERAL_CODES];
  uint16_t bits[LITERAL_CODES];
  uint8_t lengths[LITERAL_CODES];
} code;

// Without room, it goes on as if it had written.
static void put(bit_writer *w, uint32_t bits, int count) {
  w->bits |= (uint64_t)bits << w->count;
  for (w->count += count; w->count >= 8; w->count -= 8, w->bits >>= 8, w->out++) {
    if (w->out < w->end) *w->out = w->bits;
  }
}

// Huffman's method, on counts that lose `shift` bits. Returns the greatest length.
static int measure(code *c, int symbols, int shift) {
  uint32_t weights[2 * LITERAL_CODES];
  uint16_t parents[2 * LITERAL_CODES] = {0}, roots[LITERAL_CODES];
  int count = 0, longest = 0;
  for (int symbol = 0; symbol < symbols; symbol++) {
    weights[symbol] = (c->uses[symbol] + (1 << shift) - 1) >> shift;
    if (weights[symbol]) roots[count++] = symbol;
  }
  for (int node = symbols; count > 1; roots[count++] = node++) {
    weights[node] = 0;
    for (int child = 0; child < 2; child++) {
      int lightest = 0;
      for (int i = 1; i < count; i++) lightest = weights[roots[i]] < weights[roots[lightest]] ? i : lightest;
      weights[node] += weights[roots[lightest]];
      parents[roots[lightest]] = node;
      roots[lightest] = roots[--count];
    }
  }
  for (int symbol = 0; symbol < symbols; symbol++) {
    int length = 0;
    for (int node = parents[symbol]; node; node = parents[node]) length++;
    c->lengths[symbol] = length;
    longest = length > longest ? length : longest;
  }
  return longest;
}

// Returns the number of symbols up to the last that has a code. Not every decoder takes a code of fewer than two.
static int build(code *c, int symbols, int limit) {
  int used = 0, last = 0;
  for (int symbol = 0; symbol < symbols; symbol++) used += c->uses[symbol] > 0;
  for (int symbol = 0; used < 2; symbol++) used += c->uses[symbol]++ == 0;
  for (int shift = 0; measure(c, symbols, shift) > limit;) shift++;
  for (int length = 1, next = 0; length <= limit; length++, next *= 2) {
    for (int symbol = 0; symbol < symbols; symbol++) {
      if (c->lengths[symbol] != length) continue;
      c->bits[symbol] = 0;
      for (int bit = 0; bit < length; bit++) c->bits[symbol] |= (next >> bit & 1) << (length - 1 - bit);
      next++;
      last = symbol > last ? symbol : last;
    }
  }
  return last + 1;
}

// Counts a symbol, or with a writer, writes it and its extra bits.
INLINE void emit(bit_writer *w, code *c, int symbol, uint32_t extra, int extra_count) {
  if (w) {
    put(w, c->bits[symbol] | extra << c->lengths[symbol], c->lengths[symbol] + extra_count);
  } else {
    c->uses[symbol]++;
  }
}

// Past the first few values, `1 << kept` symbols share each power of two.
INLINE void emit_scaled(bit_writer *w, code *c, int first, uint32_t value, int kept) {
  int extra = 31 - __builtin_clz(value | 1 << kept) - kept;
  emit(w, c, first + (extra << kept) + (value >> extra), value & ((1 << extra) - 1), extra);
}

static void emit_tokens(bit_writer *w, code *literals, code *distances, const token *t, const token *end) {
  for (; t < end; t++) {
    if (t->distance == 0 || t->length == LONGEST_MATCH) {
      emit(w, literals, t->distance ? LITERAL_CODES - 1 : t->length, 0, 0);
    } else {
      emit_scaled(w, literals, END_OF_BLOCK + 1, t->length - LEAST_MATCH, 2);
    }
    if (t->distance) emit_scaled(w, distances, 0, t->distance - 1, 1);
  }
  emit(w, literals, END_OF_BLOCK, 0, 0);
}

static void emit_lengths(bit_writer *w, code *c, const uint8_t *lengths, int count) {
  enum { FEW_ZEROS = 17, MANY_ZEROS = 18, MOST_ZEROS = 138 };
  for (int at = 0, zeros; at < count; at += zeros < 3 ? 1 : zeros) {
    for (zeros = 0; at + zeros < count && zeros < MOST_ZEROS && lengths[at + zeros] == 0;) zeros++;
    if (zeros < 3) {
      emit(w, c, lengths[at], 0, 0);
    } else if (zeros < 11) {
      emit(w, c, FEW_ZEROS, zeros - 3, 3);
    } else {
      emit(w, c, MANY_ZEROS, zeros - 11, 7);
    }
  }
}

static void write_block(bit_writer *w, const token *tokens, const token *end, int is_last) {
  static const uint8_t ORDER[LENGTH_CODES] = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
  enum { DYNAMIC = 2 };
  code literals = {0}, distances = {0}, lengths = {0};
  emit_tokens(0, &literals, &distances, tokens, end);
  int literal_count = build(&literals, LITERAL_CODES, 15), distance_count = build(&distances, DISTANCE_CODES, 15);
  emit_lengths(0, &lengths, literals.lengths, literal_count);
  emit_lengths(0, &lengths, distances.lengths, distance_count);
  build(&lengths, LENGTH_CODES, 7);
  put(w, is_last | DYNAMIC << 1 | (literal_count - 257) << 3 | (distance_count - 1) << 8 | (LENGTH_CODES - 4) << 13, 17);
  for (int i = 0; i < LENGTH_CODES; i++) put(w, lengths.lengths[ORDER[i]], 3);
  emit_lengths(w, &lengths, literals.lengths, literal_count);
  emit_lengths(w, &lengths, distances.lengths, distance_count);
  emit_tokens(w, &literals, &distances, tokens, end);
}

INLINE uint64_t number(const uint8_t *at, int size) {
  uint64_t value = 0;
  memcpy(&value, at, size);
  return value;
}

// Where the bytes from `at` on stop being those at a distance before them.
INLINE uint32_t end_of_match(const uint8_t *in, uint32_t at, uint32_t distance, uint32_t end) {
  for (; at + 8 <= end; at += 8) {
    uint64_t difference = number(in + at, 8) ^ number(in + at - distance, 8);
    if (difference) return at + __builtin_ctzll(difference) / 8;
  }
  while (at < end && in[at] == in[at - distance]) at++;
  return at;
}

// The first edge from a number's position on, or the end.
INLINE uint32_t next_edge(const uint8_t *in, uint32_t at, uint32_t end, int size) {
  return end_of_match(in, at, size, end) / size * size;
}

INLINE uint32_t *latest_like(encoder *e, const uint8_t *edge, int size) {
  uint64_t key = (number(edge - size, size) * 0x9e3779b97f4a7c15ULL + number(edge, size)) * 0xc2b2ae3d27d4eb4fULL;
  return &e->latest[key >> (64 - HASH_BITS)];
}

// The longest match at `at`, in or before the number at `edge`. Its length is 0 if there is none.
INLINE token best_match(encoder *e, const uint8_t *in, uint32_t at, uint32_t edge, uint32_t end, int size) {
  uint32_t limit = end - at < LONGEST_MATCH ? end : at + LONGEST_MATCH, best = size;
  uint32_t stop = at < edge ? (edge < limit ? edge : limit) : at;
  stop = end_of_match(in, stop, size, limit);
  uint32_t before = edge < limit ? *latest_like(e, in + edge, size) : 0, gap = 1;
  for (int tries = 0; before && gap && stop < limit && tries < TRIES; tries++, before -= gap = e->gaps[before % WINDOW]) {
    uint32_t distance = edge - before;
    if (distance > WINDOW || distance > at) break;
    uint32_t reach = in[stop] == in[stop - distance] ? end_of_match(in, at, distance, limit) : 0;
    if (reach > stop) stop = reach, best = distance;
  }
  return (token){stop - at < LEAST_MATCH ? 0 : stop - at, best};
}

// Gives up, and returns 0, where most tokens are literals. There the numbers are new ones, parts of which may match.
INLINE int encode(encoder *e, const uint8_t *in, uint32_t end, bit_writer *w, int size) {
  memset(e->latest, 0, sizeof e->latest);
  token *next = e->tokens;
  for (uint32_t at = 0, literals = 0, edge = next_edge(in, size, end, size); at < end;) {
    for (; edge + size <= at; edge = next_edge(in, edge + size, end, size)) {
      uint32_t *latest = latest_like(e, in + edge, size);
      e->gaps[edge % WINDOW] = *latest && edge - *latest < WINDOW ? edge - *latest : 0;
      *latest = edge;
    }
    token match = at < (uint32_t)size ? (token){0, 0} : best_match(e, in, at, edge, end, size);
    *next++ = match.length ? match : (token){in[at], 0};
    at += match.length ? match.length : 1;
    literals += match.length == 0;
    if (literals > FEW_LITERALS + (next - e->tokens) / 2) return 0;
    if (at == end || next == e->tokens + BLOCK_TOKENS) {
      write_block(w, e->tokens, next, at == end);
      next = e->tokens;
      literals = 0;
    }
  }
  put(w, 0, 7);
  return 1;
}

// Whether, in a sample, runs are long enough to make this the faster way.
static int comes_in_runs(const uint8_t *in, uint64_t count, int size) {
  enum { PARTS = 64, PART = 32, RUN_BYTES = 24 };
  int edges = 0;
  if (count < 2 * PARTS * PART) return 0;
  for (uint64_t part = 0, each = count / PARTS; part < PARTS; part++) {
    const uint8_t *at = in + (part * each + (part * 0x9e3779b97f4a7c15ULL >> 32) % (each - PART)) * size;
    for (int i = 0; i < PART; i++, at += size) edges += memcmp(at, at + size, size) != 0;
  }
  return edges * RUN_BYTES <= PARTS * PART * size;
}

// Returns the length of the stream, or 0 if the numbers do not come in runs or it does not fit. They have 1, 2, 4 or 8
// bytes. `room` is working memory, aligned to a word.
int64_t deflate_runs(void *room, int64_t room_size, const uint8_t *in, int64_t length, uint8_t *out, int64_t capacity,
                     int64_t size) {
  if (room_size < (int64_t)sizeof(encoder) || length > INT32_MAX || length % size || !comes_in_runs(in, length / size, size)) {
    return 0;
  }
  bit_writer w = {out, out + capacity, 0, 0};
  int is_done = size == 1   ? encode(room, in, length, &w, 1)
                : size == 2 ? encode(room, in, length, &w, 2)
                : size == 4 ? encode(room, in, length, &w, 4)
                            : encode(room, in, length, &w, 8);
  return is_done && w.out <= w.end ? w.out - out : 0;
}
