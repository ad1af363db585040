// Encodes zstd's sequences. Noisy numbers have one for every few bytes, so no step branches on their values.

#include "zstd_encode.h"

#ifdef __x86_64__
// With more extra bits than this, a sequence does not fit between two flushes.
enum { FEW_EXTRA_BITS = 30 };

// How the lengths of one field get their symbols. From each step on, a length has one more extra bit, and its symbol is
// what remains without those bits, plus what the steps add. From `regular` on, each power of two has one symbol.
typedef struct {
  int least, steps, from[5], added[5], regular, past_top_bit;
} length_form;

static const length_form LITERAL_FORM = {0, 4, {16, 24, 32, 48}, {8, 6, 4, 3}, 64, 19};
static const length_form MATCH_FORM = {3, 5, {32, 40, 48, 64, 96}, {16, 10, 6, 4, 3}, 128, 36};

typedef struct {
  __m256i symbols, counts, bits;
} split;

INLINE __m256i at_least(__m256i values, int least) {
  return _mm256_cmpgt_epi32(values, _mm256_set1_epi32(least - 1));
}

INLINE __m256i lowest_bits(__m256i values, __m256i counts) {
  return _mm256_andnot_si256(_mm256_sllv_epi32(_mm256_set1_epi32(-1), counts), values);
}

INLINE split split_lengths(const uint32_t *lengths, const length_form *form) {
  __m256i values = _mm256_sub_epi32(load(lengths), _mm256_set1_epi32(form->least)), counts = {0}, added = {0};
#pragma GCC unroll 5
  for (int i = 0; i < form->steps; i++) {
    __m256i passed = at_least(values, form->from[i]);
    counts = _mm256_sub_epi32(counts, passed);
    added = _mm256_add_epi32(added, _mm256_and_si256(passed, _mm256_set1_epi32(form->added[i])));
  }
  __m256i is_regular = at_least(values, form->regular), top = top_bits(values);
  __m256i symbols = _mm256_blendv_epi8(_mm256_add_epi32(_mm256_srlv_epi32(values, counts), added),
                                       _mm256_add_epi32(top, _mm256_set1_epi32(form->past_top_bit)), is_regular);
  counts = _mm256_blendv_epi8(counts, top, is_regular);
  return (split){symbols, counts, lowest_bits(values, counts)};
}

// Fills in what is coded. In place of its offset, a sequence gets all its extra bits: the low 32 there, and the others
// in place of its match's length.
WIDE static void split_fields(parse *block) {
  for (uint32_t i = 0, count = block->count; i < count; i += LANES) {
    split literals = split_lengths(block->fields[LITERAL_LENGTH] + i, &LITERAL_FORM);
    split lengths = split_lengths(block->fields[MATCH_LENGTH] + i, &MATCH_FORM);
    __m256i offsets = load(block->fields[OFFSET] + i), top = top_bits(offsets), bits = lowest_bits(offsets, top);
    __m256i both = _mm256_add_epi32(literals.counts, lengths.counts);
    store(block->fields[OFFSET] + i,
          literals.bits | _mm256_sllv_epi32(lengths.bits, literals.counts) | _mm256_sllv_epi32(bits, both));
    store(block->fields[MATCH_LENGTH] + i, _mm256_srlv_epi32(bits, _mm256_sub_epi32(_mm256_set1_epi32(32), both)));
    store(block->coded + i, literals.symbols | _mm256_slli_epi32(top, 8 * OFFSET) |
                                _mm256_slli_epi32(lengths.symbols, 8 * MATCH_LENGTH) |
                                _mm256_slli_epi32(_mm256_add_epi32(both, top), 8 * FIELDS));
  }
}

// An increment waits for the last one of its counter, so neighbours have different ones.
WIDE static void count_uses(const parse *block, uint32_t uses[FIELDS][MOST_CODES]) {
  enum { WAYS = 4 };
  uint32_t parts[WAYS][FIELDS][MOST_CODES] = {0}, count = block->count;
  uint64_t at = 0;
  for (; at + WAYS <= count; at += WAYS) {
#pragma GCC unroll 12
    for (int i = 0; i < WAYS * FIELDS; i++) parts[i / FIELDS][i % FIELDS][block->coded[at + i / FIELDS].symbols[i % FIELDS]]++;
  }
  for (int field = 0; field < FIELDS; field++) {
    for (uint32_t i = at; i < count; i++) uses[field][block->coded[i].symbols[field]]++;
    for (int i = 0; i < WAYS * MOST_CODES; i++) uses[field][i % MOST_CODES] += parts[i / MOST_CODES][field][i % MOST_CODES];
  }
}

INLINE void put_extra_bits(bit_writer *w, const parse *block, int64_t i) {
  uint64_t count = block->coded[i].extra_count, bits = block->fields[OFFSET][i];
  if (RARELY(count > FEW_EXTRA_BITS)) {
    flush_bits(w);
    bits |= (uint64_t)block->fields[MATCH_LENGTH][i] << 32;
  }
  put_bits(w, bits, count);
  flush_bits(w);
}

// A stream starts with its last sequence.
WIDE __attribute__((noinline)) static uint8_t *encode_stream(const parse *block, const state_code *codes, uint8_t *out) {
  int64_t i = block->count - 1;
  bit_writer w = {out, 0, 0};
  uint64_t states[FIELDS];
#pragma GCC unroll 3
  for (int field = 0; field < FIELDS; field++) states[field] = codes[field].start[block->coded[i].symbols[field]];
  put_extra_bits(&w, block, i);
  while (--i >= 0) {
#define PUT(field) states[field] = put_symbol(&w, codes + field, states[field], block->coded[i].symbols[field])
    PUT(OFFSET), PUT(MATCH_LENGTH), PUT(LITERAL_LENGTH);
    put_extra_bits(&w, block, i);
  }
  put_state(&w, codes + MATCH_LENGTH, states[MATCH_LENGTH]);
  put_state(&w, codes + OFFSET, states[OFFSET]);
  put_state(&w, codes + LITERAL_LENGTH, states[LITERAL_LENGTH]);
  return close_stream(&w);
}

SHARED uint8_t *encode_sequences(parse *block, uint8_t *out, uint8_t *end) {
  enum { MOST_HEADER = 4, MOST_ENDING = 4 };
  uint32_t count = block->count, uses[FIELDS][MOST_CODES] = {0};
  if (end - out < (count == 0 ? 1 : MOST_HEADER + FIELDS * MOST_DESCRIPTION)) return NULL;
  if (count < 128) {
    out = put_number(out, count, 1);
  } else if (count < 0x7f00) {
    out = put_number(put_number(out, 128 + (count >> 8), 1), count, 1);
  } else {
    out = put_number(out, (count - 0x7f00) << 8 | 255, 3);
  }
  if (count == 0) return out;

  split_fields(block);
  count_uses(block, uses);
  state_code codes[FIELDS];
  uint8_t *modes = out++;
  int64_t most_bits = 0;
  *modes = 0;
  for (int i = 0; i < FIELDS; i++) {
    out = fit_states(codes + i, uses[i], FORMS[i].symbols, count, FORMS[i].most_log, out);
    *modes |= (codes[i].log == 0 ? RUN : COMPRESSED) << (6 - 2 * i);
    for (int symbol = 0; symbol < FORMS[i].symbols; symbol++) {
      most_bits += uses[i][symbol] * (FORMS[i].extra[symbol] + (codes[i].bits[symbol] >> 16) + 1);
    }
  }
  return most_bits / 8 + MOST_ENDING > end - out ? NULL : encode_stream(block, codes, out);
}
#endif
