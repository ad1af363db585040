// Reads zstd's tables of finite state entropy.

#include "zstd.h"

#ifdef __x86_64__
SHARED void spread_states(state_table *table, const int16_t *shares, int symbols, int log) {
  uint32_t size = 1u << log, common = size, step = (size >> 1) + (size >> 3) + 3, filled = 0;
  uint16_t seen[SYMBOLS];
  uint8_t sorted[MOST_STATES + sizeof(uint64_t)];
  for (int symbol = 0; symbol < symbols; symbol++) {
    int share = shares[symbol];
    seen[symbol] = share < 0 ? 1 : share;
    if (share < 0) table->symbol[--common] = symbol;
    uint64_t copies = symbol * 0x0101010101010101ULL;
    for (int i = 0; i < share; i += sizeof copies) memcpy(sorted + filled + i, &copies, sizeof copies);
    filled += share < 0 ? 0 : share;
  }
  // The rare symbols have the last states, which this walk passes over.
  for (uint32_t i = 0, state = 0; i < filled; state = (state + step) & (size - 1)) {
    if (state < common) table->symbol[state] = sorted[i++];
  }
  for (uint32_t state = 0; state < size; state++) {
    uint32_t rank = seen[table->symbol[state]]++, bits = log - top_bit(rank);
    table->bits[state] = bits;
    table->base[state] = (rank << bits) - size;
  }
  table->log = log;
}

// At least 17 bits of a description, which runs forwards. There are zeros past its end.
INLINE uint32_t bits_at(const uint8_t *in, size_t size, size_t position) {
  size_t at = position >> 3;
  return (at + sizeof(uint64_t) <= size ? word(in + at) : at < size ? number(in + at, size - at) : 0) >> (position & 7);
}

SHARED const uint8_t *read_states(state_table *table, const uint8_t *in, const uint8_t *end, int symbols, int most_log) {
  size_t size = end - in, position = 4;
  int log = (bits_at(in, size, 0) & 15) + 5, count = 0;
  if (log > most_log) return NULL;
  int16_t shares[SYMBOLS];
  for (uint32_t left = 1u << log; left > 0;) {
    if (count == symbols) return NULL;
    // A value is at most left + 1. The smallest ones are a bit shorter.
    uint32_t bits = bits_at(in, size, position), width = top_bit(left + 1), shorter = (2u << width) - 2 - left;
    uint32_t value = _bzhi_u32(bits, width), is_long = value >= shorter;
    value += is_long && (bits >> width & 1) ? (1u << width) - shorter : 0;
    position += width + is_long;
    shares[count++] = (int)value - 1;
    left -= value == 0 ? 1 : value - 1;
    for (int zeros = value == 1 ? 3 : 0; zeros == 3; position += 2) {
      zeros = bits_at(in, size, position) & 3;
      if (zeros > symbols - count) return NULL;
      for (int i = 0; i < zeros; i++) shares[count++] = 0;
    }
  }
  if ((position + 7) / 8 > size) return NULL;
  spread_states(table, shares, count, log);
  return in + (position + 7) / 8;
}
#endif
