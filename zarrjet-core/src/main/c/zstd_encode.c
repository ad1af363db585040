// Encodes a zstd frame of numbers, where one of our searches stores them about as small as libzstd does, and is faster.
// All else is declined.

#include "zstd_search.h"

#ifdef __x86_64__
enum { MOST_HEADER = 10, BLOCK_HEADER = 3, DEFAULT_LEVEL = 3 };

// Below this, clearing the tables costs more than a search gains, and libzstd looks for shorter matches.
enum { LEAST_SIZE = 256 << 10 };

// Varied numbers without matches are often a slope, whose high bytes drift. In short blocks, the codes can follow them.
enum { SHORT_BLOCK = 32 << 10 };

// A search gives up once more than one byte in so many is stored worse than libzstd would store it.
enum { STRAGGLING_PARTS = 7 };

typedef struct {
  finder finder;
  parse block;
} encoder;

WIDE static uint8_t *put_header(uint8_t *out, int64_t size) {
  enum { FOUR_BYTE_SIZE = 2 << 6, SINGLE_SEGMENT = 0x20 };
  out = put_number(out, MAGIC, 4);
  *out++ = FOUR_BYTE_SIZE | (size <= WINDOW ? SINGLE_SEGMENT : 0);
  // An eighth more than WINDOW, since a distance must be less than what is declared.
  if (size > WINDOW) *out++ = (WINDOW_LOG - 10) << 3 | 1;
  return put_number(out, size, 4);
}

// Without a search, all bytes are literals.
WIDE static int64_t encode_frame(encoder *e, search *find, const uint8_t *in, int64_t size, uint8_t *start) {
  finder *f = &e->finder;
  parse *block = &e->block;
  if (find) memset(f, 0, sizeof *f);
  f->in = in;
  f->spare = size / STRAGGLING_PARTS;
  f->recent = (recent_distances){1, 4};
  uint8_t *out = put_header(start, size);
  for (int64_t at = 0, length, longest = find == search_varied ? SHORT_BLOCK : BLOCK_BYTES; at < size; at += length) {
    length = size - at < longest ? size - at : longest;
    recent_distances before = f->recent;
    block->count = 0;
    if (find && !find(f, at, at + length, block)) return DECLINED;
    if (find == search_varied) longest = block->literal_count > length * 7 / 8 ? SHORT_BLOCK : BLOCK_BYTES;
    uint8_t *body = out + BLOCK_HEADER, *end = body + length - 1;
    uint8_t *next = encode_literals(find ? block->literals : in + at, find ? block->literal_count : length, body, end);
    next = next ? encode_sequences(block, next, end) : NULL;
    int type = next ? COMPRESSED : RAW;
    if (type == RAW) {
      next = (uint8_t *)memcpy(body, in + at, length) + length;
      f->recent = before;
    }
    put_number(out, (next - body) << 3 | type << 1 | (at + length == size), BLOCK_HEADER);
    out = next;
  }
  // Where next to nothing is left, our tables are most of it. libzstd has shorter forms, and is quick with such data.
  return out - start < size / 256 ? DECLINED : out - start;
}

WIDE static search *choose_search(const uint8_t *in, int64_t size, int level, int width) {
  if (width == 8) return level <= DEFAULT_LEVEL && are_padded(in, size / width) ? search_wide : NULL;
  if (level != DEFAULT_LEVEL || (width != 2 && width != 4)) return NULL;
  if (are_varied(in, size / width, width)) return search_varied;
  return width == 2 && are_narrow(in, size / width) ? search_narrow : NULL;
}
#endif

// Returns the length of the frame. `setting` is 256 times the level, from 1 on, plus the size of a number; or 0 for noise,
// which is not searched. `room` is working memory, aligned to a word.
int64_t zstd_encode(void *room, int64_t room_size, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity,
                    int64_t setting) {
#ifdef __x86_64__
  int64_t most = MOST_HEADER + size + (size / SHORT_BLOCK + 1) * BLOCK_HEADER + SLACK;
  if (is_wide() && room_size >= (int64_t)sizeof(encoder) && size >= LEAST_SIZE && size <= INT32_MAX && capacity >= most) {
    search *find = choose_search(in, size, setting >> 8, setting & 255);
    if (find || setting == 0) return encode_frame(room, find, in, size, out);
  }
#endif
  (void)room, (void)room_size, (void)in, (void)size, (void)out, (void)capacity, (void)setting;
  return DECLINED;
}
