// BloscKernelTest compares real frames with Java's. Here pages beside each buffer show that the kernel keeps within them,
// around a stand-in for LZ4.

#include "check.h"

enum { HEADER = 16, RANK = 2, PADDING = 8, NO_GAIN = -1, EFFORT = 7 };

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
  int is_padded = between(0, 1);
  int64_t given[] = {between(is_padded ? 1 : layers, layers), between(is_padded ? 1 : rows, rows),
                     item * between(is_padded ? 1 : run / item, run / item)};
  uint8_t *in = random_bytes((given[0] - 1) * layer_stride + (given[1] - 1) * stride + given[2]);
  uint8_t *chunk = random_bytes(size), *padding = random_bytes(16);
  memset(chunk + size - zeros + zeros / 8, 0, zeros - zeros / 8);
  if (between(0, 1)) memset(padding, 0, 16);
  for (int64_t at = 0; at < size; at++) {
    int64_t layer = at / run / rows, row = at / run % rows;
    if (layer < given[0] && row < given[1] && at % run < given[2]) {
      in[layer * layer_stride + row * stride + at % run] = chunk[at];
    } else {
      chunk[at] = padding[at % planes];
    }
  }
  int64_t words[] = {0, (intptr_t)halve, EFFORT, (intptr_t)random_bytes(block), size, block, planes, streams, 0, 0,
                     run, given[2], RANK, layers, given[0], layer_stride, rows, given[1], stride};
  memcpy(words + PADDING, padding, 16);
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
