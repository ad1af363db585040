// Makes and describes zstd's tables of finite state entropy.

#include "zstd_encode.h"

#ifdef __x86_64__
// Rounds each symbol's share of `size` states, and then gives or takes single states where that costs least.
WIDE static void share_out(int16_t *shares, const uint32_t *uses, int symbols, uint32_t total, int size) {
  int left = size;
  for (int i = 0; i < symbols; i++) {
    int share = ((uint64_t)uses[i] * size + total / 2) / total;
    left -= shares[i] = share + (share == 0 && uses[i] > 0);
  }
  for (int step = left > 0 ? 1 : -1; left != 0; left -= step) {
    int best = -1;
    for (int i = 0; i < symbols; i++) {
      if (uses[i] == 0 || shares[i] + step == 0) continue;
      if (best < 0 || step * ((int64_t)uses[i] * (2 * shares[best] + step) - (int64_t)uses[best] * (2 * shares[i] + step)) > 0) {
        best = i;
      }
    }
    shares[best] += step;
  }
}

WIDE static uint8_t *describe(const int16_t *shares, int log, uint8_t *out) {
  bit_writer w = {out, log - 5, 4};
  for (uint32_t left = 1u << log; left > 0; flush_bits(&w)) {
    uint32_t value = *shares + 1, width = top_bit(left + 1), shorter = (2u << width) - 2 - left;
    put_bits(&w, value >> width ? value + shorter : value, width + (value >= shorter));
    left -= *shares++;
    for (int zeros = value == 1 ? 3 : 0; zeros == 3; shares += zeros) {
      for (zeros = 0; zeros < 3 && shares[zeros] == 0;) zeros++;
      put_bits(&w, zeros, 2);
    }
  }
  return w.out + (w.count > 0);
}

SHARED uint8_t *fit_states(state_code *code, const uint32_t *uses, int symbols, uint32_t total, int most_log, uint8_t *out) {
  int16_t shares[MOST_CODES];
  int used = 0, last = 0;
  for (int i = 0; i < symbols; i++) used += uses[i] > 0, last = uses[i] > 0 ? i : last;
  int log = top_bit(total) - 2, least_log = used > 16 ? 6 : 5;
  code->log = log = used == 1 ? 0 : log < least_log ? least_log : log > most_log ? most_log : log;
  share_out(shares, uses, symbols, total, 1 << log);

  state_table table;
  spread_states(&table, shares, symbols, log);
  int next[MOST_CODES];
  for (int i = 0, place = 0; i < symbols; place += shares[i++]) {
    int most_bits = log - top_bit(shares[i] | 1);
    code->bits[i] = (most_bits << 16) - (shares[i] << most_bits);
    code->first[i] = (next[i] = place) - shares[i];
  }
  for (int state = 0; state < 1 << log; state++) code->states[next[table.symbol[state]]++] = state + (1 << log);
  // A symbol's first state is followed by the most bits.
  for (int i = 0; i < symbols; i++) code->start[i] = shares[i] ? code->states[next[i] - shares[i]] : 0;
  return log == 0 ? put_number(out, last, 1) : describe(shares, log, out);
}
#endif
