// What the parts of read_chunks share.
#pragma once

#include "boxes.h"
#include "zstd_decode.h"

enum { MOST_RANK = 8 };

// Some bytes of a chunk in C order, and where they go: runs of one length, in a grid. One more axis is spare.
typedef struct {
  int rank;
  axis axes[MOST_RANK + 1];
  int64_t start, run, end; // In the chunk, from the first run's first byte to past the last one's last.
} runs;

typedef struct {
  int (*lz4)(const uint8_t *in, uint8_t *out, int size, int capacity);
  int (*lz4_prefix)(const uint8_t *in, uint8_t *out, int size, int wanted, int capacity);
  void *zstd_room;
  int64_t zstd_room_size;
  uint8_t *block_room;
  int64_t block_room_size;
  int64_t item_size, chunk_size;
  int64_t from, to; // Only this part of a chunk is read. If it is not all, the end of the frame may be missing.
  int64_t decoded;  // Counts bytes.
} decoder;

// Decodes at least `wanted` of exactly `capacity` bytes, and counts them. Returns 0 to decline.
HIDDEN int read_zstd(decoder *d, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity, int64_t wanted);

// Returns 0 to decline. The first run goes to `out`.
HIDDEN int read_blosc(decoder *d, const uint8_t *in, int64_t size, const runs *r, uint8_t *out);

// Narrows a Blosc frame to its one stream of zstd, or returns 0 if it is not like that.
HIDDEN int unwrap_blosc(const decoder *d, span *bytes);
