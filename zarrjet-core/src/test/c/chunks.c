// ChunkKernelTest reads real frames. Here pages beside each buffer show that neither geometry nor damage leads the kernel
// astray. The frames are Blosc's, around a stand-in for LZ4.

#include "check.h"

enum { RANK = 3, ZSTD_ROOM = 320 << 10, HEADER = 16, SHUFFLE = 1, NOT_SPLIT = 16, LZ4 = 1 << 5, MASK = 0x55 };
enum { DONE, LZ4_CALLS = 2, ROOMS = 4, SIZES = 8, IS_BLOSC = 13, AXES = 21 };

// A stream is its bytes under a mask, and one more.
static int unmask_some(const uint8_t *in, uint8_t *out, int size, int wanted, int capacity) {
  if (size <= wanted || wanted > capacity) return -1;
  for (int i = 0; i < wanted; i++) out[i] = in[i] ^ MASK;
  return wanted;
}

static int unmask(const uint8_t *in, uint8_t *out, int size, int capacity) {
  return unmask_some(in, out, size, capacity, capacity);
}

static uint8_t *put(uint8_t *out, int32_t number) {
  return (uint8_t *)memcpy(out, &number, sizeof number) + sizeof number;
}

static int64_t write_frame(uint8_t *frame, const uint8_t *chunk, int64_t size, int item) {
  int flags = LZ4 | between(0, 1) * SHUFFLE | between(0, 1) * NOT_SPLIT, planes = flags & SHUFFLE ? item : 1;
  int64_t block = item * between(size / item / 3 + 1, size / item + 1), blocks = (size + block - 1) / block;
  uint8_t *out = frame + HEADER + 4 * blocks;
  for (int64_t start = 0; start < size; start += block) {
    int64_t length = size - start < block ? size - start : block, count = length / planes;
    int64_t each = !(flags & NOT_SPLIT) && length == block && block / item >= 128 ? length / item : length;
    put(frame + HEADER + 4 * (start / block), out - frame);
    for (int64_t first = 0; first < length; first += each) {
      int is_coded = between(0, 2) > 0;
      out = put(out, each + is_coded);
      for (int64_t i = first; i < first + each; i++) *out++ = chunk[start + i % count * planes + i / count] ^ is_coded * MASK;
      out += is_coded;
    }
  }
  put(put(put(put(frame, 2 | 1 << 8 | flags << 16 | item << 24), size), block), out - frame);
  return out - frame;
}

CHECK(a_box_is_read_from_chunks_within_its_buffers, 300) {
  int64_t item = 1 << between(0, 4), edges[RANK], starts[RANK], extents[RANK], cells[RANK], strides[RANK];
  int64_t size = item, count = 1, bytes = item, slots = between(1, 4), length = 0;
  for (int i = RANK - 1; i >= 0; i--) {
    size *= edges[i] = between(1, i == RANK - 1 && between(0, 1) ? 150 : 6);
    starts[i] = between(0, edges[i] - 1);
    extents[i] = between(1, 3 * edges[i]);
    count *= cells[i] = (starts[i] + extents[i] - 1) / edges[i] + 1;
    strides[i] = bytes;
    bytes *= extents[i];
  }
  uint8_t *values = random_bytes(count * size), *frames = random_bytes(count * (size + 400)), *out = random_bytes(bytes);
  int64_t *job = random_bytes(8 * (AXES + 4 * RANK + 3 * count)), *chunks = job + AXES + 4 * RANK;
  for (int64_t i = 0; i < count; length += chunks[3 * i++ + 1]) {
    memcpy(chunks + 3 * i, (int64_t[]){length, write_frame(frames + length, values + i * size, size, item), i}, 24);
  }
  uint8_t *in = copy_of(frames, length);
  memcpy(job + LZ4_CALLS, (void *[]){unmask, unmask_some}, 16);
  memcpy(job + ROOMS, (int64_t[]){(intptr_t)random_bytes(ZSTD_ROOM), ZSTD_ROOM, (intptr_t)random_bytes(size), size}, 32);
  memcpy(job + SIZES, (int64_t[]){item, size, 0, size}, 32);
  memcpy(job + IS_BLOSC, (int64_t[]){1, 0, RANK, count, (intptr_t)random_bytes(slots * size), size, slots, length}, 64);
  for (int i = 0; i < RANK; i++) memcpy(job + AXES + 4 * i, (int64_t[]){edges[i], starts[i], extents[i], strides[i]}, 32);

  job[DONE] = 0;
  CALL(read_chunks, in, out, &job);
  EXPECT(job[DONE] == count);
  for (int64_t at = 0; at < bytes; at += item) {
    int64_t cell = 0, place = 0;
    for (int i = 0; i < RANK; i++) {
      int64_t index = starts[i] + at / strides[i] % extents[i];
      cell = cell * cells[i] + index / edges[i];
      place = place * edges[i] + index % edges[i];
    }
    EXPECT(!memcmp(out + at, values + cell * size + place * item, item));
  }
  for (int round = 0; round < 20; round++) {
    memcpy(in, frames, length);
    int64_t *chunk = chunks + 3 * between(0, count - 1);
    for (int left = between(1, 3); left > 0; left--) in[chunk[0] + between(0, 31) % chunk[1]] ^= 1 << between(0, 7);
    job[DONE] = 0;
    CALL(read_chunks, in, out, &job);
    EXPECT(job[DONE] <= count);
  }
}
