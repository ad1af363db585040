// Writes the blocks of a Blosc frame with LZ4, straight from the rows of the caller's array, padded as need be.
// LZ4 is so fast that Java's steps for each block and stream would count.
//
// It trusts the job, which io.zarrjet.codec.blosc.BloscKernel has checked.

#include "kernels.h"
#include "lz4_encode.h"

enum { HEADER = 16, MOST_PLANES = 16, NO_GAIN = -1 };

typedef struct {
  int64_t end; // The result.
  lz4_encoder *compress;
  int64_t effort;
  uint8_t *planes; // Room for a block.
  int64_t size, block_size, plane_count, streams;
  uint8_t padding[MOST_PLANES]; // Its byte in each plane.
  // The chunk is a grid of runs, each of whole elements. Only the first `given` bytes or steps lie in memory.
  int64_t run, given, rank;
  struct {
    int64_t count, given, stride;
  } axes[];
} job;

INLINE void put_number(uint8_t *at, int32_t value) {
  memcpy(at, &value, sizeof value);
}

// Moves `rows` rows of `count` elements to the planes, which are `plane_size` apart.
static void split_rows(const uint8_t *in, int64_t stride, int64_t rows, int64_t count, uint8_t *planes, int64_t plane_size,
                       int64_t plane_count) {
  if (plane_count > 1 && count >= VECTOR) {
    shuffle_to_planes(in, stride, rows, count, planes, plane_size, plane_count);
    return;
  }
  for (; rows > 0; rows--, in += stride, planes += count) {
    if (plane_count == 1) {
      memcpy(planes, in, count);
    } else {
      for (int64_t at = 0; at < count * plane_count; at++) planes[at % plane_count * plane_size + at / plane_count] = in[at];
    }
  }
}

INLINE int64_t least(int64_t a, int64_t b) {
  return a < b ? a : b;
}

// Returns the chunk's bytes from `start` on as they are to be compressed.
static const uint8_t *gather(const job *j, const uint8_t *in, int64_t start, int64_t size) {
  if (j->rank == 0 && j->plane_count == 1 && start + size <= j->given) return in + start;
  int64_t plane_size = size / j->plane_count;
  for (int64_t done = 0, rows, length; done < size; done += rows * length) {
    int64_t run = (start + done) / j->run, at = (start + done) % j->run, stride = 0;
    length = least(j->run - at, size - done);
    int64_t given = at < j->given ? least(j->given - at, length) : 0;
    rows = 1;
    for (int64_t i = j->rank - 1; i >= 0; run /= j->axes[i--].count) {
      int64_t index = run % j->axes[i].count, end = index < j->axes[i].given ? j->axes[i].given : j->axes[i].count;
      if (index >= j->axes[i].given) given = 0;
      at += index * j->axes[i].stride;
      if (i < j->rank - 1) continue;
      stride = j->axes[i].stride;
      if (length == j->run) rows = least(end - index, (size - done) / length);
    }
    if (given > 0 && given < length) rows = 1;
    uint8_t *planes = j->planes + done / j->plane_count;
    if (given > 0) split_rows(in + at, stride, rows, given / j->plane_count, planes, plane_size, j->plane_count);
    for (int64_t i = 0; given < length && i < j->plane_count; i++) {
      memset(planes + i * plane_size + given / j->plane_count, j->padding[i], (rows * length - given) / j->plane_count);
    }
  }
  return j->planes;
}

// Returns the stream's length, which is `size` if it is stored as it is.
static int64_t write_stream(const job *j, const uint8_t *in, int64_t size, uint8_t *out, int64_t room) {
  int64_t length = write_lz4(in, out, size, room, j->effort, j->compress);
  if (length > 0 && length < size) return length;
  if (size > room) return NO_GAIN;
  memcpy(out, in, size);
  return size;
}

// The frame has room for a header and a plain copy. It is given all but the header, or the job ends in NO_GAIN.
void write_blosc(const uint8_t *in, uint8_t *frame, job *const *words) {
  job *j = words[0];
  int64_t blocks = (j->size + j->block_size - 1) / j->block_size, at = HEADER + 4 * blocks, limit = HEADER + j->size;
  j->end = NO_GAIN;
  for (int64_t block = 0, start = 0; block < blocks; block++, start += j->block_size) {
    if (at > limit) return;
    put_number(frame + HEADER + 4 * block, at);
    int64_t size = j->size - start < j->block_size ? j->size - start : j->block_size;
    int64_t each = size == j->block_size ? size / j->streams : size;
    const uint8_t *bytes = gather(j, in, start, size);
    for (int64_t from = 0; from < size; from += each) {
      int64_t length = at + 4 < limit ? write_stream(j, bytes + from, each, frame + at + 4, limit - at - 4) : NO_GAIN;
      if (length == NO_GAIN) return;
      put_number(frame + at, length);
      at += 4 + length;
    }
  }
  j->end = at;
}
