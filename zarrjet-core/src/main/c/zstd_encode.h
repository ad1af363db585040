// What the parts of our zstd encoder share.
#pragma once

#include "zstd.h"

#ifdef __x86_64__
// Bits fill a word from its lowest. A flush stores the whole word, and so up to 8 bytes past the last that counts.
typedef struct {
  uint8_t *out;
  uint64_t bits, count;
} bit_writer;

// There is room for 56 bits after a flush.
INLINE void put_bits(bit_writer *w, uint64_t bits, uint64_t count) {
  w->bits |= bits << w->count;
  w->count += count;
}

INLINE void flush_bits(bit_writer *w) {
  memcpy(w->out, &w->bits, sizeof w->bits);
  w->out += w->count >> 3;
  w->bits >>= w->count & 56;
  w->count &= 7;
}

// Ends a stream with its set bit, and returns where.
INLINE uint8_t *close_stream(bit_writer *w) {
  put_bits(w, 1, 8 - (w->count & 7));
  flush_bits(w);
  return w->out;
}

// Writes no more than `size` bytes.
INLINE uint8_t *put_number(uint8_t *out, uint64_t value, int size) {
  for (; size > 0; size--, value >>= 8) *out++ = value;
  return out;
}

enum { MOST_CODES = 53, MOST_DESCRIPTION = 96 };

// A table of finite state entropy, seen from the other side. Here a state is the decoder's plus 1 << log.
typedef struct {
  int log;
  int64_t bits[MOST_CODES];  // Added to a state, it gives the count of bits to write, times 1 << 16.
  int64_t first[MOST_CODES]; // Added to what is left of the state, it gives the place of the next one.
  uint16_t states[MOST_STATES], start[MOST_CODES];
} state_code;

// Fits a code to `total` uses of symbols, and writes its description, of less than MOST_DESCRIPTION bytes. For a single
// symbol, the code has a log of 0, and the description is that symbol.
SHARED uint8_t *fit_states(state_code *code, const uint32_t *uses, int symbols, uint32_t total, int most_log, uint8_t *out);

INLINE uint64_t put_symbol(bit_writer *w, const state_code *code, uint64_t state, uint64_t symbol) {
  uint64_t count = (state + code->bits[symbol]) >> 16;
  put_bits(w, _bzhi_u64(state, count), count);
  return code->states[(state >> count) + code->first[symbol]];
}

INLINE void put_state(bit_writer *w, const state_code *code, uint32_t state) {
  put_bits(w, state - (1 << code->log), code->log);
}

// Writes a block's section of literals. Returns where it ends, or null if that might be after `end`. Up to SLACK bytes
// past `end` may be overwritten.
SHARED uint8_t *encode_literals(const uint8_t *in, int64_t size, uint8_t *out, uint8_t *end);

// No search makes more than one sequence of every 4 bytes.
enum { LANES = 8, MOST_SEQUENCES = BLOCK_BYTES / 4 + 2 * LANES };

// A block as literals and matches. An offset is 1 for the latest distance, 2 for the one before, and else 3 more than its
// distance. After no literals, 1 is for the one before.
typedef struct {
  uint32_t count, literal_count;
  uint32_t fields[FIELDS][MOST_SEQUENCES];
  struct {
    uint8_t symbols[FIELDS], extra_count;
  } coded[MOST_SEQUENCES];
  uint8_t literals[BLOCK_BYTES + SLACK];
} parse;

// Writes a block's section of sequences, as encode_literals does. It uses up the parse's fields.
SHARED uint8_t *encode_sequences(parse *block, uint8_t *out, uint8_t *end);

INLINE __m256i load(const void *at) {
  return _mm256_loadu_si256(at);
}

INLINE void store(void *at, __m256i value) {
  _mm256_storeu_si256(at, value);
}

// The values have under 24 bits. Zero gives a negative result.
INLINE __m256i top_bits(__m256i values) {
  __m256i exponents = _mm256_srli_epi32(_mm256_castps_si256(_mm256_cvtepi32_ps(values)), 23);
  return _mm256_sub_epi32(exponents, _mm256_set1_epi32(127));
}
#endif
