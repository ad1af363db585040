// Decodes zstd's literals, which are nearly all of a chunk of noisy numbers.
//
// Each symbol of a stream waits for the length of the one before it, and a block's four streams leave the processor half
// idle. So two blocks are decoded side by side, the length has a table of its own, and symbols collect in a vector.

#include "zstd.h"

#ifdef __x86_64__
// A word holds this many symbols of any length, and they move its stream by at most ROUND_BYTES.
enum { WORD_BYTES = 8, ROUND = 5, ROUND_BYTES = 7 };

// Two states take turns on one stream, until it is overrun. Returns the number of weights, or 0.
WIDE static int decode_weights(uint8_t *weights, const uint8_t *in, const uint8_t *end) {
  state_table table;
  bit_stream stream;
  in = read_states(&table, in, end, CODE_BITS + 1, WEIGHT_LOG);
  if (!in || !open_stream(&stream, in, end)) return 0;
  uint32_t state = take_bits(&stream, table.log), other = take_bits(&stream, table.log);
  if (stream.next < stream.last) return 0;
  for (int count = 0; count < SYMBOLS - 2;) {
    weights[count++] = table.symbol[state];
    uint32_t next = table.base[state] + take_bits(&stream, table.bits[state]);
    if (stream.next < stream.last) {
      weights[count++] = table.symbol[other];
      return count;
    }
    state = other;
    other = next;
  }
  return 0;
}

// Which of 64 symbols have a weight.
INLINE uint64_t having(const uint8_t *weights, int weight) {
  __m256i wanted = _mm256_set1_epi8(weight);
  uint32_t low = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)weights), wanted));
  uint32_t high = _mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_loadu_si256((const __m256i *)weights + 1), wanted));
  return (uint64_t)high << 32 | low;
}

// The last weight is not stored: it fills the code.
WIDE static int build_code(code_table *code, uint8_t *weights, int count) {
  uint32_t total = 0;
  for (int i = 0; i < count; i++) total += 1u << weights[i] >> 1;
  int log = total ? top_bit(total) + 1 : 0;
  uint32_t rest = (1u << log) - total, at = 0;
  if (log == 0 || log > CODE_BITS || (rest & (rest - 1))) return 0;
  weights[count] = top_bit(rest) + 1;
  for (int weight = 1; weight <= log; weight++) {
    uint32_t start = at, run = 1u << (CODE_BITS - log + weight - 1);
    for (int first = 0; first <= count; first += 64) {
      for (uint64_t found = having(weights + first, weight); found; found &= found - 1, at += run) {
        __m128i copies = _mm_set1_epi8(first + __builtin_ctzll(found));
        _mm_storeu_si128((__m128i *)(code->symbol + at), copies);
        for (uint32_t i = sizeof copies; i < run; i += sizeof copies) {
          _mm_storeu_si128((__m128i *)(code->symbol + at + i), copies);
        }
      }
    }
    if (at == 0) return 0; // The longest codes must have the length that the weights imply.
    memset(code->length + start, log + 1 - weight, at - start);
  }
  return 1;
}

WIDE static const uint8_t *read_code(code_table *code, const uint8_t *in, const uint8_t *end) {
  if (in == end) return NULL;
  uint8_t weights[SYMBOLS] = {0};
  int header = *in++, count = header - (DIRECT_WEIGHTS - 1), size = count > 0 ? (count + 1) / 2 : header;
  if (size > end - in) return NULL;
  for (int i = 0; i < count; i++) weights[i] = in[i / 2] >> (i % 2 ? 0 : 4) & 15;
  return build_code(code, weights, count > 0 ? count : decode_weights(weights, in, in + size)) ? in + size : NULL;
}

WIDE static int open_lanes(literals *to, int count, int64_t size, const uint8_t *in, const uint8_t *end) {
  const uint8_t *sizes = in;
  int64_t each = (size + count - 1) / count;
  if (end - in < 2 * (count - 1) || (count > 1 && size < 6) || size == 0) return 0;
  in += 2 * (count - 1);
  for (int i = 0; i < count; i++) {
    int64_t length = i < count - 1 ? (int64_t)number(sizes + 2 * i, 2) : end - in;
    if (length > end - in || !open_stream(&to->lanes[i].stream, in, in + length)) return 0;
    to->lanes[i].out = to->room + i * each;
    to->lanes[i].end = to->room + (i < count - 1 ? (i + 1) * each : size);
    in += length;
  }
  to->lane_count = count;
  return 1;
}

SHARED const uint8_t *open_literals(literals *to, const code_table **code, const uint8_t *in, const uint8_t *end) {
  if (in == end) return NULL;
  int type = *in & 3, form = *in >> 2 & 3, is_coded = type >= COMPRESSED;
  int header_size = is_coded ? (form < 2 ? 3 : form + 2) : form == 3 ? 3 : 1 + (form & 1), width = 4 * header_size - 2;
  if (header_size > end - in) return NULL;
  int64_t header = number(in, header_size) >> (header_size == 1 ? 3 : 4);
  int64_t size = is_coded ? header & ((1 << width) - 1) : header;
  int64_t stored = is_coded ? header >> width : type == RUN ? 1 : size;
  in += header_size;
  if (size > BLOCK_BYTES || stored > end - in) return NULL;
  const uint8_t *next = in + stored;
  to->lane_count = 0;
  to->size = size;
  if (type == RUN) {
    memset(to->room, *in, size);
  } else if (type == RAW) {
    memcpy(to->room, in, size);
  } else {
    if (type == COMPRESSED) {
      in = read_code(&to->code, in, next);
    } else if (!*code) {
      return NULL;
    } else if (*code != &to->code) {
      to->code = **code;
    }
    *code = &to->code;
    if (!in || !open_lanes(to, form == 0 ? 1 : STREAMS, size, in, next)) return NULL;
  }
  return next;
}

#define EACH_LANE _Pragma("GCC unroll 8") for (int i = 0; i < count; i++)
#define EACH_PLACE(step) step(0) step(1) step(2) step(3) step(4)

// In both loops, the pointers stay in memory to spare registers, and the shift is in one, since that needs no copy.
INLINE uint64_t index_shift(void) {
  uint64_t shift = 64 - CODE_BITS;
  __asm__("" : "+r"(shift));
  return shift;
}

// Eight lanes keep the processor busy, so the fewest instructions win: a set bit below a word's unread ones tells how
// far it has been shifted.
INLINE void decode_two_blocks(literals *pair, struct lane **lanes, int64_t rounds) {
  enum { count = 2 * STREAMS };
  const uint8_t *volatile in[count];
  uint8_t *volatile out[count];
  uint64_t bits[count], shift = index_shift();
  __m128i symbols[count];
  EACH_LANE {
    in[i] = (const uint8_t *)(lanes[i]->stream.next >> 3) - 7;
    bits[i] = (word(in[i]) | 1) << (~lanes[i]->stream.next & 7);
    out[i] = lanes[i]->out += rounds * ROUND;
    symbols[i] = _mm_setzero_si128();
  }
  for (int64_t at = -rounds * ROUND; at < 0; at += ROUND) {
#define SHIFT_OUT(place)                                                                         \
  EACH_LANE {                                                                                    \
    const code_table *code = &pair[i / STREAMS].code;                                            \
    uint64_t index = bits[i] >> shift;                                                           \
    bits[i] <<= code->length[index] & 63;                                                        \
    __asm__("vpinsrb %2, %1, %0, %0" : "+x"(symbols[i]) : "m"(code->symbol[index]), "i"(place)); \
  }
    EACH_PLACE(SHIFT_OUT)
    EACH_LANE {
      uint64_t used = __builtin_ctzll(bits[i]);
      const uint8_t *next = in[i] - (used >> 3);
      in[i] = next;
      bits[i] = (word(next) | 1) << (used & 7);
      _mm_storel_epi64((__m128i *)(out[i] + at), symbols[i]);
    }
  }
  EACH_LANE lanes[i]->stream.next = 8 * (intptr_t)in[i] + 63 - __builtin_ctzll(bits[i]);
}

// Fewer lanes would wait for each word. So `held` counts the bits before it, and its address is known a round ahead.
INLINE void decode_one_block(const code_table *code, struct lane **lanes, int count, int64_t rounds) {
  const uint8_t *volatile in[STREAMS];
  uint8_t *volatile out[STREAMS];
  uint64_t bits[STREAMS], held[STREAMS], shift = index_shift();
  __m128i symbols[STREAMS];
  EACH_LANE {
    int64_t next = lanes[i]->stream.next;
    bits[i] = peek(next);
    held[i] = 56 + ((next + 1) & 7);
    in[i] = (const uint8_t *)((next - held[i]) >> 3) - 7;
    out[i] = lanes[i]->out += rounds * ROUND;
    symbols[i] = _mm_setzero_si128();
  }
  for (int64_t at = -rounds * ROUND; at < 0; at += ROUND) {
#define COUNT_OUT(place)                                                 \
  EACH_LANE {                                                            \
    uint64_t index = bits[i] >> shift, length = code->length[index];     \
    __asm__("vpinsrb %4, %3, %0, %0; shlx %5, %1, %1; sub %5, %2"        \
            : "+x"(symbols[i]), "+&r"(bits[i]), "+&r"(held[i])           \
            : "m"(code->symbol[index]), "i"(place), "r"(length)          \
            : "cc");                                                     \
  }
    EACH_PLACE(COUNT_OUT)
    EACH_LANE {
      const uint8_t *next = in[i];
      bits[i] |= word(next) >> held[i];
      in[i] = next + (held[i] >> 3) - 7;
      held[i] |= 56;
      _mm_storel_epi64((__m128i *)(out[i] + at), symbols[i]);
    }
  }
  EACH_LANE lanes[i]->stream.next = 8 * (intptr_t)in[i] + 63 + held[i];
}

// How many rounds some lanes can go together, before one might leave the frame or its part of the output.
WIDE static int64_t safe_rounds(struct lane **lanes, int count, const uint8_t *frame) {
  int64_t symbols = BLOCK_BYTES, bytes = INT64_MAX;
  for (int i = 0; i < count; i++) {
    int64_t fit = lanes[i]->end - lanes[i]->out, before = (lanes[i]->stream.next >> 3) - (intptr_t)frame;
    symbols = fit < symbols ? fit : symbols;
    bytes = before < bytes ? before : bytes;
  }
  symbols = (symbols - (WORD_BYTES - ROUND)) / ROUND;
  bytes = (bytes - 2 * WORD_BYTES) / ROUND_BYTES;
  return symbols < bytes ? symbols : bytes;
}

WIDE __attribute__((noinline)) static void decode_eight(literals *pair, struct lane **lanes, const uint8_t *frame) {
  for (int64_t rounds; (rounds = safe_rounds(lanes, 2 * STREAMS, frame)) > 0;) decode_two_blocks(pair, lanes, rounds);
}

WIDE __attribute__((noinline)) static void decode_four(const code_table *code, struct lane **lanes, const uint8_t *frame) {
  for (int64_t rounds; (rounds = safe_rounds(lanes, STREAMS, frame)) > 0;) decode_one_block(code, lanes, STREAMS, rounds);
}

WIDE static int finish_lane(const code_table *code, struct lane *lane, const uint8_t *frame) {
  for (int64_t rounds; (rounds = safe_rounds(&lane, 1, frame)) > 0;) decode_one_block(code, &lane, 1, rounds);
  bit_stream stream = lane->stream;
  for (uint8_t *out = lane->out, *end = lane->end; out < end; out++) {
    if (stream.next <= stream.last) return 0;
    uint64_t index = peek(stream.next) >> (64 - CODE_BITS);
    *out = code->symbol[index];
    stream.next -= code->length[index];
  }
  return stream.next == stream.last;
}

SHARED int decode_literals(literals pair[2], int count, const uint8_t *frame) {
  struct lane *lanes[2 * STREAMS];
  for (int i = 0; i < 2 * STREAMS; i++) lanes[i] = &pair[i / STREAMS].lanes[i % STREAMS];
  if (count == 2 && pair[0].lane_count == STREAMS && pair[1].lane_count == STREAMS) decode_eight(pair, lanes, frame);
  for (int block = 0; block < count; block++) {
    const code_table *code = &pair[block].code;
    if (pair[block].lane_count == STREAMS) decode_four(code, lanes + block * STREAMS, frame);
    for (int i = 0; i < pair[block].lane_count; i++) {
      if (!finish_lane(code, lanes[block * STREAMS + i], frame)) return 0;
    }
  }
  return 1;
}
#endif
