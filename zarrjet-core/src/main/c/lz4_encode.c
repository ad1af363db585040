// Writes an LZ4 block: a run of one byte itself, and all else through liblz4.

#include "lz4_encode.h"

#include <string.h>

enum { LEAST_RUN = 8 << 10 };

// Writes what liblz4 does for a run, several times as fast, or returns 0 if there is no room. After a shuffle, the high bytes
// of small numbers and the low ones of rounded numbers are runs.
//
// It is one literal, a match at distance 1, and the five literals with which LZ4 must end. A token counts 4 to 19 bytes of the
// match, and the bytes after its distance add up to the rest.
static int64_t write_run(uint8_t value, int64_t size, uint8_t *out, int64_t room) {
  int64_t rest = size - 1 - 5 - 19, full = rest / 255;
  uint8_t head[] = {0x1f, value, 1, 0}, tail[] = {rest % 255, 0x50, value, value, value, value, value};
  int64_t length = sizeof head + full + sizeof tail;
  if (length > room) return 0;
  memcpy(out, head, sizeof head);
  memset(out + sizeof head, 255, full);
  memcpy(out + sizeof head + full, tail, sizeof tail);
  return length;
}

int write_lz4(const uint8_t *in, uint8_t *out, int size, int capacity, int effort, lz4_encoder *compress) {
  int is_run = size >= LEAST_RUN && memcmp(in, in + 1, size - 1) == 0;
  return is_run ? write_run(*in, size, out, capacity) : compress(in, out, size, capacity, effort);
}

int lz4_encode(const uint8_t *in, uint8_t *out, int size, int capacity, int effort, lz4_encoder *compress) {
  return write_lz4(in, out, size, capacity, effort, compress);
}
