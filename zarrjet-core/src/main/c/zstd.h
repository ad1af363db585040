// What the parts of our zstd code share. RFC 8878 has the format, and its words are used here.
//
// This code is for x86-64 with AVX2 and BMI2. Elsewhere it declines every frame, and libzstd does all the work.
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

// The result for a frame that is left to libzstd.
enum { DECLINED = -1 };

#ifdef __x86_64__
#include <immintrin.h>

#define WIDE __attribute__((target("avx2,bmi,bmi2,lzcnt,popcnt")))
#define INLINE static inline __attribute__((always_inline)) WIDE
#define SHARED __attribute__((visibility("hidden"))) WIDE
#define RARELY(condition) __builtin_expect(!!(condition), 0)

enum { BLOCK_BYTES = 128 << 10, CODE_BITS = 11, STREAMS = 4, SYMBOLS = 256, MOST_STATES = 512 };
enum { WEIGHT_LOG = 6, DIRECT_WEIGHTS = 128 };
enum { RAW, RUN, COMPRESSED, REPEATED }; // How a block, its literals, or a table of its sequences is stored.

#define MAGIC 0xfd2fb528

// Loops that copy whole vectors may touch this many bytes past the last one that counts.
enum { SLACK = 128 };

// Every processor that has these can also count bits.
static inline int is_wide(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
}

INLINE uint64_t word(const uint8_t *at) {
  uint64_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

// Reads no more than `size` bytes.
INLINE uint64_t number(const uint8_t *at, size_t size) {
  uint64_t value = 0;
  while (size--) value = value << 8 | at[size];
  return value;
}

INLINE int top_bit(uint32_t value) {
  return 31 - __builtin_clz(value);
}

// A stream is read from its last bit to its first. A position is the address of a bit: eight times that of its byte,
// plus its place there. Headers lie before every stream, so the word that ends just before its first bit can be read.
typedef struct {
  int64_t next, last; // The stream is used up when `next` is `last`, and overrun when it is less.
} bit_stream;

// A stream ends with a set bit, which is skipped.
INLINE int open_stream(bit_stream *stream, const uint8_t *start, const uint8_t *end) {
  if (end <= start || end[-1] == 0) return 0;
  *stream = (bit_stream){8 * (intptr_t)(end - 1) + top_bit(end[-1]) - 1, 8 * (intptr_t)start - 1};
  return 1;
}

// At least 57 bits, the next one on top.
INLINE uint64_t peek(int64_t position) {
  return word((const uint8_t *)(position >> 3) - 7) << (~position & 7);
}

// Gives zeros once the stream is overrun.
INLINE uint32_t take_bits(bit_stream *stream, int count) {
  uint64_t bits = RARELY(stream->next < stream->last) ? 0 : peek(stream->next);
  stream->next -= count;
  return bits >> 1 >> (63 - count);
}

// A table of finite state entropy. Each state stands for a symbol, and is followed by `base` plus the next `bits` bits.
typedef struct {
  int log;
  uint8_t symbol[MOST_STATES], bits[MOST_STATES];
  uint32_t base[MOST_STATES];
} state_table;

// The shares of the symbols add up to 1 << log. A share of -1 counts as 1.
SHARED void spread_states(state_table *table, const int16_t *shares, int symbols, int log);

// Returns where the table's description ends, or null if it is malformed.
SHARED const uint8_t *read_states(state_table *table, const uint8_t *in, const uint8_t *end, int symbols, int most_log);

// A Huffman code, looked up by the next CODE_BITS bits.
typedef struct {
  uint8_t length[1 << CODE_BITS], symbol[(1 << CODE_BITS) + SLACK];
} code_table;

// The literals of one block.
typedef struct {
  code_table code;
  struct lane {
    bit_stream stream;
    uint8_t *out, *end;
  } lanes[STREAMS];
  int lane_count, size;
  uint8_t room[BLOCK_BYTES + SLACK];
} literals;

// Reads a block's section of literals, all but its Huffman streams. Returns where it ends, or null if it is malformed.
// `code` points at the frame's latest code, or at null.
SHARED const uint8_t *open_literals(literals *to, const code_table **code, const uint8_t *in, const uint8_t *end);

// Decodes the streams of one block, or of both. Nothing before `frame` is read. Returns 0 if one is malformed.
SHARED int decode_literals(literals pair[2], int count, const uint8_t *frame);

// One of the three numbers of a sequence. Its state gives `least` plus the next `extra` bits.
typedef struct {
  state_table states;
  uint8_t extra[MOST_STATES];
  int32_t least[MOST_STATES];
  int64_t used[MOST_STATES]; // Minus the sum of the state's two counts of bits.
} field_table;

enum { LITERAL_LENGTH, OFFSET, MATCH_LENGTH, FIELDS };

typedef struct {
  int symbols, most_log, default_symbols, default_log;
  int32_t least;
  int16_t default_shares[53];
  uint8_t extra[53]; // Each symbol's values follow those of the one before.
} field_form;

__attribute__((visibility("hidden"))) extern const field_form FORMS[FIELDS];

// What the blocks of a frame hand on.
typedef struct {
  field_table fields[FIELDS];
  int has_tables, repeats_often;
  int32_t recent[4]; // Three offsets, as a vector.
  uint8_t *start, *end; // Of the whole output.
} history;

// Decodes a block's section of sequences at `out`. Returns where the block ends there, or null if it is malformed.
SHARED uint8_t *decode_sequences(history *frame, const literals *from, const uint8_t *in, const uint8_t *end, uint8_t *out);
#endif
