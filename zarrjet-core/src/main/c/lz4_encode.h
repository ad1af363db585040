// liblz4's encoders, with a shortcut for runs.
#pragma once

#include <stdint.h>

#include "hidden.h"

typedef int lz4_encoder(const uint8_t *in, uint8_t *out, int size, int capacity, int effort);

// Returns the block's length, or 0 if it does not fit.
HIDDEN int write_lz4(const uint8_t *in, uint8_t *out, int size, int capacity, int effort, lz4_encoder *compress);
