// Decodes zstd's sequences and carries them out. Arrays of numbers have one for every few bytes, so the loop is kept
// short: all six fields of a sequence come out of one word, and nearly every copy is one vector.

#include "zstd.h"

#ifdef __x86_64__
enum { VECTOR = 16, WORD_BITS = 57 };

// The offset values 1 to 3 name recent offsets. We subtract this, so that they are not positive and others are exact.
enum { RECENT = 3 };

const field_form FORMS[FIELDS] = {
    [LITERAL_LENGTH] = {36, 9, 36, 6, 0,
        {4, 3, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 1, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 2, 1, 1, 1, 1, 1, -1, -1, -1, -1},
        {[16] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
    // Offsets of 2 GiB and more are left to libzstd.
    [OFFSET] = {31, 8, 29, 5, 1 - RECENT,
        {1, 1, 1, 1, 1, 1, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1},
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30}},
    [MATCH_LENGTH] = {53, 9, 53, 6, 3,
        {1, 4, 3, 2, 2, 2, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
         1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, -1, -1, -1, -1},
        {[32] = 1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16}},
};

WIDE static const uint8_t *read_field(field_table *field, const field_form *form, int mode, const uint8_t *in,
                                      const uint8_t *end) {
  state_table *states = &field->states;
  if (mode == RAW) {
    spread_states(states, form->default_shares, form->default_symbols, form->default_log);
  } else if (mode == RUN) {
    if (in == end || *in >= form->symbols) return NULL;
    states->log = states->bits[0] = states->base[0] = 0;
    states->symbol[0] = *in++;
  } else if (!(in = read_states(states, in, end, form->symbols, form->most_log))) {
    return NULL;
  }
  int32_t least[sizeof form->extra];
  for (int64_t symbol = 0, next = form->least; symbol < form->symbols; next += 1 << form->extra[symbol++]) {
    least[symbol] = next;
  }
  for (int state = 0, size = 1 << states->log; state < size; state++) {
    int symbol = states->symbol[state], extra = form->extra[symbol];
    field->extra[state] = extra;
    field->least[state] = least[symbol];
    field->used[state] = -extra - states->bits[state];
  }
  return in;
}

// Whether recent offsets are named so often that a branch on them would be mispredicted.
WIDE static int repeats_often(const state_table *offsets) {
  int size = 1 << offsets->log, repeats = 0;
  for (int state = 0; state < size; state++) repeats += offsets->symbol[state] < 2;
  return repeats * 12 > size;
}

WIDE static const uint8_t *read_fields(history *frame, const uint8_t *in, const uint8_t *end) {
  if (in == end || (*in & 3)) return NULL;
  int modes = *in++;
  for (int i = 0; i < FIELDS && in; i++) {
    int mode = modes >> (6 - 2 * i) & 3;
    in = mode != REPEATED ? read_field(&frame->fields[i], &FORMS[i], mode, in, end) : frame->has_tables ? in : NULL;
  }
  frame->has_tables = 1;
  frame->repeats_often = in && repeats_often(&frame->fields[OFFSET].states);
  return in;
}

INLINE void copy_vector(uint8_t *to, const uint8_t *from) {
  _mm_storeu_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
}

// Copies forwards, and up to four vectors too many. The source may lie as little as a vector before the target.
INLINE void copy_vectors(uint8_t *to, const uint8_t *from, int64_t length) {
  for (int64_t at = 0; at < length; at += 4 * VECTOR) {
#pragma GCC unroll 4
    for (int i = 0; i < 4 * VECTOR; i += VECTOR) copy_vector(to + at + i, from + at + i);
  }
}

// Copies SLACK bytes.
INLINE void copy_literals(uint8_t *to, const uint8_t *from) {
#pragma GCC unroll 8
  for (int at = 0; at < SLACK; at += sizeof(__m256i)) {
    _mm256_storeu_si256((__m256i *)(to + at), _mm256_loadu_si256((const __m256i *)(from + at)));
  }
}

#define MODULO4(i, n) (i) % (n), (i + 1) % (n), (i + 2) % (n), (i + 3) % (n)
#define CYCLE(n) {MODULO4(0, n), MODULO4(4, n), MODULO4(8, n), MODULO4(12, n), VECTOR % (n)}
static const uint8_t CYCLES[VECTOR + 1][VECTOR + 1] = {
    {0},      CYCLE(1),  CYCLE(2),  CYCLE(3),  CYCLE(4),  CYCLE(5),  CYCLE(6),  CYCLE(7), CYCLE(8),
    CYCLE(9), CYCLE(10), CYCLE(11), CYCLE(12), CYCLE(13), CYCLE(14), CYCLE(15), CYCLE(16)};

// The first bytes of a vector, over and over.
INLINE __m128i repeated(__m128i bytes, int64_t count) {
  return _mm_shuffle_epi8(bytes, _mm_loadu_si128((const __m128i *)CYCLES[count]));
}

// For a match that is longer than its first vector, which has been copied.
INLINE void copy_long_match(uint8_t *to, int64_t offset, int64_t length, __m128i first) {
  if (offset > VECTOR) {
    copy_vectors(to + VECTOR, to + VECTOR - offset, length - VECTOR);
    return;
  }
  // The pattern starts over after the most whole cycles that fit.
  __m128i pattern = repeated(first, offset);
  int64_t step = VECTOR - CYCLES[offset][VECTOR];
  for (int64_t at = 0; at < length; at += 4 * step) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) _mm_storeu_si128((__m128i *)(to + at + i * step), pattern);
  }
}

// Left to itself, the compiler spends a register on the address of each table, and runs out of them.
#define MEMBER(field, member) "i"(offsetof(history, fields[field].member))

// The states are added in the order in which they become known.
INLINE int64_t bits_used(const history *frame, uint64_t ll_state, uint64_t of_state, uint64_t ml_state) {
  int64_t used;
  __asm__("mov %c5(%1,%2,8), %0; add %c6(%1,%3,8), %0; add %c7(%1,%4,8), %0"
          : "=&r"(used)
          : "r"(frame), "r"(of_state), "r"(ml_state), "r"(ll_state), MEMBER(OFFSET, used), MEMBER(MATCH_LENGTH, used),
            MEMBER(LITERAL_LENGTH, used));
  return used;
}

// Sets `value` to a state's entry in `bases` plus as many of the lowest bits as it has in `counts`, and drops those.
#define TAKE(value, field, state, counts, bases)                                                           \
  __asm__("movzbl %c5(%3,%4), %k2; bzhi %k2, %k1, %k0; shrx %2, %1, %1; add %c6(%3,%4,4), %k0"             \
          : "=&r"(value), "+&r"(bits), "=&r"(spare)                                                        \
          : "r"(frame), "r"(state), MEMBER(field, counts), MEMBER(field, bases))

typedef struct {
  int64_t literals, length, offset;
} sequence;

// How far a block has got.
typedef struct {
  bit_stream stream;
  uint32_t states[FIELDS];
  int64_t count;
  const uint8_t *literal;
  uint8_t *out, *start, *end;
  sequence unusual; // Read, but not carried out, unless its length is 0.
} cursor;

WIDE static sequence read_slowly(history *frame, cursor *c) {
  const field_table *fields = frame->fields;
  static const int VALUE_ORDER[] = {OFFSET, MATCH_LENGTH, LITERAL_LENGTH}, STATE_ORDER[] = {LITERAL_LENGTH, MATCH_LENGTH, OFFSET};
  int64_t values[FIELDS];
  for (int i = 0; i < FIELDS; i++) {
    int field = VALUE_ORDER[i], state = c->states[field];
    values[field] = (int64_t)fields[field].least[state] + take_bits(&c->stream, fields[field].extra[state]);
  }
  // No states follow the last sequence.
  for (int i = 0; i < FIELDS && c->count > 1; i++) {
    int field = STATE_ORDER[i], state = c->states[field];
    c->states[field] = fields[field].states.base[state] + take_bits(&c->stream, fields[field].states.bits[state]);
  }
  int32_t *recent = frame->recent, place = values[OFFSET] > 0 ? 3 : values[OFFSET] + 2 + (values[LITERAL_LENGTH] == 0);
  int32_t offset = values[OFFSET] > 0 ? values[OFFSET] : place == 3 ? recent[0] - 1 : recent[place];
  for (int i = place < 2 ? place : 2; i > 0; i--) recent[i] = recent[i - 1];
  recent[0] = offset;
  return (sequence){values[LITERAL_LENGTH], values[MATCH_LENGTH], offset};
}

// Writes no byte too many. Returns 0 if the sequence leaves the output.
WIDE static int run_slowly(cursor *c, sequence s) {
  if (s.literals + s.length > c->end - c->out || s.offset == 0 || s.offset > c->out - c->start + s.literals) return 0;
  memcpy(c->out, c->literal, s.literals);
  c->literal += s.literals;
  c->out += s.literals;
  for (const uint8_t *from = c->out - s.offset, *end = c->out + s.length; c->out < end;) {
    int64_t part = c->out - from < end - c->out ? c->out - from : end - c->out;
    c->out = (uint8_t *)memcpy(c->out, from, part) + part;
  }
  c->count--;
  return 1;
}

// For each of the three recent offsets, and for a new one in the fourth lane, the order that puts it first.
#define LANES(a, b, c) {0x03020100 + 0x04040404 * a, 0x03020100 + 0x04040404 * b, 0x03020100 + 0x04040404 * c, 0}
static const uint32_t PROMOTIONS[4][4] = {LANES(0, 1, 2), LANES(1, 0, 2), LANES(2, 0, 1), LANES(3, 0, 1)};

// Goes on until it meets the last sequence or an unusual one, which it leaves undone.
INLINE void run_quickly(history *frame, cursor *c, int often, int sparse) {
  uint64_t ll_state = c->states[LITERAL_LENGTH], of_state = c->states[OFFSET], ml_state = c->states[MATCH_LENGTH];
  int64_t position = c->stream.next;
  const uint8_t *literal = c->literal;
  uint8_t *out = c->out;
  __m128i recent = _mm_loadu_si128((const __m128i *)frame->recent);
  // These stay in memory, to spare registers.
  volatile int64_t last = c->stream.last, start = (intptr_t)c->start, roomy_end = (intptr_t)c->end - SLACK;
  int64_t count = c->count;
  c->unusual.length = 0;
  while (--count > 0) {
    int64_t used = bits_used(frame, ll_state, of_state, ml_state);
    if (RARELY(used < -WORD_BITS) || RARELY(position < last)) break;
    uint64_t bits = peek(position) >> (used & 63), spare, ll_next, of_next, ml_next, literals, length, offset;
    position += used;
    TAKE(of_next, OFFSET, of_state, states.bits, states.base);
    TAKE(ml_next, MATCH_LENGTH, ml_state, states.bits, states.base);
    TAKE(ll_next, LITERAL_LENGTH, ll_state, states.bits, states.base);
    TAKE(literals, LITERAL_LENGTH, ll_state, extra, least);
    TAKE(length, MATCH_LENGTH, ml_state, extra, least);
    TAKE(offset, OFFSET, of_state, extra, least);
    ll_state = ll_next, of_state = of_next, ml_state = ml_next;
    if (often || RARELY((int32_t)offset <= 0)) {
      int32_t place = offset + (literals == 0);
      __asm__("cmp %1, %0; cmovg %1, %0" : "+r"(place) : "r"(1) : "cc"); // Not a branch.
      __m128i order = _mm_loadu_si128((const __m128i *)PROMOTIONS + 2 + place);
      // The latest offset less one comes out as 0.
      __m128i promoted = _mm_shuffle_epi8(_mm_insert_epi32(recent, offset, 3), order);
      offset = (uint32_t)_mm_cvtsi128_si32(promoted);
      if (RARELY(offset == 0)) promoted = _mm_insert_epi32(promoted, offset = (uint32_t)_mm_cvtsi128_si32(recent) - 1, 0);
      recent = promoted;
    } else {
      recent = _mm_insert_epi32(_mm_slli_si128(recent, 4), offset, 0);
    }
    intptr_t match = (intptr_t)out + literals, source = match - offset;
    if (RARELY(source < start) || RARELY((intptr_t)(match + length) > roomy_end)) {
      c->unusual = (sequence){literals, length, offset};
      break;
    }
    if (sparse) {
      copy_literals(out, literal);
      for (uint64_t at = SLACK; RARELY(at < literals); at += SLACK) copy_literals(out + at, literal + at);
    } else {
      copy_vector(out, literal);
      if (RARELY(literals > VECTOR)) copy_vectors(out + VECTOR, literal + VECTOR, literals - VECTOR);
    }
    literal += literals;
    __m128i matched = _mm_loadu_si128((const __m128i *)source);
    _mm_storeu_si128((__m128i *)match, matched);
    if (RARELY(length > VECTOR) || RARELY(length > offset)) {
      if (offset == 0) {
        c->unusual = (sequence){0, length, 0};
        break;
      }
      copy_long_match((uint8_t *)match, offset, length, matched);
    }
    out = (uint8_t *)match + length;
  }
  _mm_storeu_si128((__m128i *)frame->recent, recent);
  c->states[LITERAL_LENGTH] = ll_state, c->states[OFFSET] = of_state, c->states[MATCH_LENGTH] = ml_state;
  c->stream.next = position, c->count = count + 1, c->literal = literal, c->out = out;
}

WIDE __attribute__((noinline)) static void run_repeating(history *frame, cursor *c) {
  run_quickly(frame, c, 1, 0);
}

WIDE __attribute__((noinline)) static void run_fresh(history *frame, cursor *c) {
  run_quickly(frame, c, 0, 0);
}

// Where matches are few, the runs of literals between them vary so much that a branch on their length would often miss.
WIDE __attribute__((noinline)) static void run_sparse(history *frame, cursor *c) {
  run_quickly(frame, c, 0, 1);
}

// No block makes more bytes than the literals have room for, so sequences that take too many stay inside it.
WIDE static uint8_t *run_sequences(history *frame, const literals *from, bit_stream stream, int64_t count, uint8_t *out) {
  cursor c = {stream, {0}, count, from->room, out, frame->start, frame->end - out < BLOCK_BYTES ? frame->end : out + BLOCK_BYTES, {0}};
  for (int i = 0; i < FIELDS; i++) c.states[i] = take_bits(&c.stream, frame->fields[i].states.log);
  while (c.count > 0) {
    (frame->repeats_often ? run_repeating : from->size > VECTOR / 2 * count ? run_sparse : run_fresh)(frame, &c);
    if (!run_slowly(&c, c.unusual.length > 0 ? c.unusual : read_slowly(frame, &c))) return NULL;
  }
  int64_t rest = from->room + from->size - c.literal;
  if (c.stream.next != c.stream.last || rest < 0 || rest > c.end - c.out) return NULL;
  return (uint8_t *)memcpy(c.out, c.literal, rest) + rest;
}

SHARED uint8_t *decode_sequences(history *frame, const literals *from, const uint8_t *in, const uint8_t *end, uint8_t *out) {
  int size = in == end || *in < 128 ? 1 : *in < 255 ? 2 : 3;
  if (size > end - in) return NULL;
  int64_t count = size == 1 ? in[0] : size == 2 ? (in[0] - 128) << 8 | in[1] : 0x7f00 + (int)number(in + 1, 2);
  in += size;
  if (count == 0) {
    return in != end || from->size > frame->end - out ? NULL : (uint8_t *)memcpy(out, from->room, from->size) + from->size;
  }
  bit_stream stream;
  in = read_fields(frame, in, end);
  if (!in || !open_stream(&stream, in, end)) return NULL;
  return run_sequences(frame, from, stream, count, out);
}
#endif
