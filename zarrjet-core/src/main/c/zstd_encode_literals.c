// Encodes zstd's literals, with a Huffman code of their own in each block.

#include "zstd_encode.h"

#ifdef __x86_64__
enum { PLAIN_HEADER = 3, CODED_HEADER = 5, JUMP_TABLE = 6, LEAST_CODED = 64, GROUP = 5 };

typedef struct {
  uint64_t bits[SYMBOLS];
  uint8_t length[SYMBOLS];
} huffman_code;

// An increment waits for the last one of its counter, so neighbours have different ones. The padding keeps those of one
// symbol from looking alike to the processor.
WIDE static void count_uses(uint32_t *uses, const uint8_t *in, int64_t size) {
  enum { WAYS = 8 };
  uint16_t parts[WAYS][SYMBOLS + 8] = {0};
  int64_t at = 0;
  for (; at + WAYS <= size; at += WAYS) {
#pragma GCC unroll 8
    for (int i = 0; i < WAYS; i++) parts[i][in[at + i]]++;
  }
  for (int symbol = 0; symbol < SYMBOLS; symbol++) uses[symbol] = 0;
  for (int i = 0; i < WAYS; i++) {
    for (int symbol = 0; symbol < SYMBOLS; symbol++) uses[symbol] += parts[i][symbol];
  }
  for (; at < size; at++) uses[in[at]]++;
}

// Lists the symbols that are used, the rarest first, and returns how many there are.
WIDE static int sort_symbols(uint8_t *sorted, const uint32_t *uses) {
  enum { DIGIT = 6, DIGITS = 3 };
  uint8_t before[SYMBOLS];
  int count = 0;
  for (int symbol = 0; symbol < SYMBOLS; symbol++) sorted[count] = symbol, count += uses[symbol] > 0;
  for (int shift = 0; shift < DIGIT * DIGITS; shift += DIGIT) {
    uint16_t places[(1 << DIGIT) + 1] = {0};
    memcpy(before, sorted, SYMBOLS);
    for (int i = 0; i < count; i++) places[_bextr_u32(uses[before[i]], shift, DIGIT) + 1]++;
    for (int i = 1; i < 1 << DIGIT; i++) places[i] += places[i - 1];
    for (int i = 0; i < count; i++) sorted[places[_bextr_u32(uses[before[i]], shift, DIGIT)]++] = before[i];
  }
  return count;
}

// Counts the codes of each length. Rare symbols are weighed as if they filled a longest code, so few go beyond it.
WIDE static void count_lengths(int *having, const uint8_t *sorted, int count, const uint32_t *uses, uint32_t total) {
  uint32_t weights[2 * SYMBOLS], least = total >> CODE_BITS;
  uint16_t parents[2 * SYMBOLS], depths[2 * SYMBOLS];
  for (int i = 0; i < count; i++) weights[i] = uses[sorted[i]] < least ? least : uses[sorted[i]];
  int root = 2 * count - 2, filled = 0;
  for (int leaf = 0, inner = count, node = count; node <= root; node++) {
    uint32_t sum = 0;
    weights[node] = UINT32_MAX;
    for (int child = 0; child < 2; child++) {
      int is_leaf = (leaf < count) & (weights[leaf] <= weights[inner]), lightest = is_leaf ? leaf : inner;
      leaf += is_leaf, inner += !is_leaf;
      parents[lightest] = node;
      sum += weights[lightest];
    }
    weights[node] = sum;
  }
  depths[root] = 0;
  for (int node = root - 1; node >= 0; node--) depths[node] = depths[parents[node]] + 1;
  for (int i = 0; i < count; i++) {
    int length = depths[i] < CODE_BITS ? depths[i] : CODE_BITS;
    having[length]++;
    filled += 1 << (CODE_BITS - length);
  }
  // Each step pairs one of the longest codes with a shorter one, which grows by a bit.
  for (; filled > 1 << CODE_BITS; filled--) {
    int length = CODE_BITS - 1;
    while (having[length] == 0) length--;
    having[CODE_BITS]--, having[length]--, having[length + 1] += 2;
  }
}

// Returns the greatest length.
WIDE static int build_code(huffman_code *code, const uint8_t *sorted, int count, const uint32_t *uses, uint32_t total) {
  int having[CODE_BITS + 1] = {0};
  uint32_t next[CODE_BITS + 1] = {0};
  count_lengths(having, sorted, count, uses, total);
  memset(code->length, 0, SYMBOLS);
  for (int length = CODE_BITS, place = 0; length > 0; length--) {
    for (int i = 0; i < having[length]; i++) code->length[sorted[place++]] = length;
    next[length - 1] = (next[length] + having[length]) / 2;
  }
  for (int symbol = 0; symbol < SYMBOLS; symbol++) code->bits[symbol] = next[code->length[symbol]]++;
  return code->length[sorted[0]];
}

// Two states take turns on one stream. Returns null if the weights are all equal.
WIDE static uint8_t *encode_weights(const uint8_t *weights, int count, uint8_t *out) {
  uint32_t uses[CODE_BITS + 1] = {0}, states[2];
  for (int i = 0; i < count; i++) uses[weights[i]]++;
  state_code code;
  bit_writer w = {fit_states(&code, uses, CODE_BITS + 1, count, WEIGHT_LOG, out), 0, 0};
  if (code.log == 0) return NULL;
  for (int i = count - 1; i >= 0; i--, flush_bits(&w)) {
    states[i % 2] = i >= count - 2 ? code.start[weights[i]] : put_symbol(&w, &code, states[i % 2], weights[i]);
  }
  put_state(&w, &code, states[1]);
  put_state(&w, &code, states[0]);
  return close_stream(&w);
}

// Returns the size of the description, or 0 if the format has none for this code.
WIDE static int describe_code(const huffman_code *code, int longest, uint8_t *out) {
  uint8_t weights[SYMBOLS];
  int count = 0;
  for (int symbol = 0; symbol < SYMBOLS; symbol++) {
    weights[symbol] = code->length[symbol] ? longest + 1 - code->length[symbol] : 0;
    count = code->length[symbol] ? symbol : count;
  }
  weights[count] = 0;
  uint8_t *end = encode_weights(weights, count, out + 1);
  if (end && end - out <= (count > DIRECT_WEIGHTS ? DIRECT_WEIGHTS : count / 2)) {
    *out = end - out - 1;
    return end - out;
  }
  if (count > DIRECT_WEIGHTS) return 0;
  *out = DIRECT_WEIGHTS - 1 + count;
  for (int i = 0; i < count; i += 2) out[1 + i / 2] = weights[i] << 4 | weights[i + 1];
  return 1 + (count + 1) / 2;
}

INLINE void put_group(bit_writer *w, const huffman_code *code, const uint8_t *in, int count) {
  uint64_t bits = 0, length = 0;
#pragma GCC unroll 5
  for (int i = 0; i < count; i++) {
    bits = bits << (code->length[in[i]] & 63) | code->bits[in[i]];
    length += code->length[in[i]];
  }
  put_bits(w, bits, length);
  flush_bits(w);
}

// A stream starts with its last symbol. The groups do not depend on each other, so the processor overlaps them.
WIDE static uint8_t *encode_stream(const huffman_code *code, const uint8_t *in, int64_t size, uint8_t *out) {
  bit_writer w = {out, 0, 0};
  for (; size >= GROUP; size -= GROUP) put_group(&w, code, in + size - GROUP, GROUP);
  for (; size > 0; size--) put_group(&w, code, in + size - 1, 1);
  return close_stream(&w);
}

WIDE static uint8_t *store_plainly(int type, const uint8_t *in, int64_t size, uint8_t *out, uint8_t *end) {
  int64_t stored = type == RUN ? 1 : size;
  if (PLAIN_HEADER + stored > end - out) return NULL;
  return (uint8_t *)memcpy(put_number(out, size << 4 | 3 << 2 | type, PLAIN_HEADER), in, stored) + stored;
}

SHARED uint8_t *encode_literals(const uint8_t *in, int64_t size, uint8_t *out, uint8_t *end) {
  if (size < LEAST_CODED) return store_plainly(RAW, in, size, out, end);
  uint32_t uses[SYMBOLS];
  uint8_t sorted[SYMBOLS] = {0}, description[2 * SYMBOLS];
  count_uses(uses, in, size);
  int count = sort_symbols(sorted, uses);
  if (count == 1) return store_plainly(RUN, in, size, out, end);
  huffman_code code;
  int described = describe_code(&code, build_code(&code, sorted, count, uses, size), description);
  int64_t bits = 0, each = (size + STREAMS - 1) / STREAMS;
  for (int symbol = 0; symbol < SYMBOLS; symbol++) bits += uses[symbol] * code.length[symbol];
  int64_t most = CODED_HEADER + described + JUMP_TABLE + bits / 8 + STREAMS;
  // Plain bytes are much quicker to read, so a code must save a little.
  if (described == 0 || most > size - size / 64 || most > end - out) return store_plainly(RAW, in, size, out, end);

  uint8_t *jumps = (uint8_t *)memcpy(out + CODED_HEADER, description, described) + described, *next = jumps + JUMP_TABLE;
  for (int i = 0; i < STREAMS - 1; i++) {
    uint8_t *start = next;
    next = encode_stream(&code, in + i * each, each, start);
    jumps = put_number(jumps, next - start, 2);
  }
  next = encode_stream(&code, in + (STREAMS - 1) * each, size - (STREAMS - 1) * each, next);
  put_number(out, (next - out - CODED_HEADER) << 22 | size << 4 | 3 << 2 | COMPRESSED, CODED_HEADER);
  return next;
}
#endif
