// The decoder for a caller that has several frames in one buffer.
#pragma once

#include <stdint.h>

#include "hidden.h"

typedef struct {
  const uint8_t *start;
  int64_t size;
} span;

// Names the next two frames, or with null, none. If each has one block, their literals are decoded side by side.
HIDDEN void zstd_look_ahead(void *room, int64_t room_size, const span frames[2]);

// As zstd_decode, once the room has been through the above. No frame may have changed since.
HIDDEN int64_t zstd_decode_next(void *room, int64_t room_size, const uint8_t *in, int64_t size, uint8_t *out,
                                int64_t capacity, int64_t wanted);
