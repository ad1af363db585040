// BloscKernelTest compares real frames with Java's. Here pages beside each buffer show that the kernel keeps within them,
// around a stand-in for LZ4.

#include "check.h"

enum { HEADER = 16, RANK = 2, NO_GAIN = -1, EFFORT = 7 };

// Takes bytes whose second half is zero, and keeps the first half.
static int halve(const uint8_t *in, uint8_t *out, int size, int capacity, int effort) {
  EXPECT(effort == EFFORT);
  for (int i = size / 2; i < size; i++) {
    if (in[i]) return 0;
  }
  if (size / 2 > capacity) return 0;
  memcpy(out, in, size / 2);
  return size / 2;
}

static void put(uint8_t *at, int32_t number) {
  memcpy(at, &number, sizeof number);
}

CHECK(rows_become_the_streams_of_a_frame, 300) {
  int64_t item = 1 << between(0, 4), planes = between(0, 3) ? item : 1, streams = between(0, 1) ? item : 1;
  int64_t run = item * between(1, 90), rows = between(1, 6), layers = between(1, 3), size = run * rows * layers;
  int64_t stride = run + between(0, 9), layer_stride = rows * stride + between(0, 9), zeros = between(0, 3) ? size : between(0, size);
  int64_t block = item * between(size / item / 4 + 1, size / item), blocks = (size + block - 1) / block;
  uint8_t *in = random_bytes((layers - 1) * layer_stride + (rows - 1) * stride + run), *chunk = random_bytes(size);
  memset(chunk + size - zeros + zeros / 8, 0, zeros - zeros / 8);
  for (int64_t row = 0; row < rows * layers; row++) memcpy(in + row / rows * layer_stride + row % rows * stride, chunk + row * run, run);
  int64_t words[] = {0, (intptr_t)halve, EFFORT, (intptr_t)random_bytes(block), size, block, planes, streams,
                     run, RANK, layers, layer_stride, rows, stride};
  int64_t *job = copy_of(words, sizeof words), at = HEADER + 4 * blocks;
  uint8_t *frame = random_bytes(HEADER + size);
  CALL(write_blosc, in, frame, &job);
  uint8_t *wanted = random_bytes(at + 4 * blocks * streams + size), *shuffled = random_bytes(block);
  for (int64_t start = 0; start < size; start += block) {
    int64_t length = size - start < block ? size - start : block, count = length / planes;
    int64_t each = length == block ? length / streams : length;
    for (int64_t i = 0; i < length; i++) shuffled[i] = chunk[start + i % count * planes + i / count];
    put(wanted + HEADER + 4 * (start / block), at);
    for (int64_t first = 0, stored; first < length; first += each, at += 4 + stored) {
      memcpy(wanted + at + 4, shuffled + first, each);
      stored = halve(shuffled + first, wanted + at + 4, each, each, EFFORT);
      put(wanted + at, stored = stored ? stored : each);
    }
  }
  EXPECT(at > HEADER + size ? job[0] == NO_GAIN : job[0] == at && !memcmp(frame + HEADER, wanted + HEADER, at - HEADER));
}
