// Decodes the zstd frames that chunks nearly always are: one frame, without a dictionary or a checksum.
//
// It trusts no byte of the input. What it cannot vouch for it declines, and libzstd then decodes that or names the damage.

#include "zstd.h"
#include "zstd_decode.h"

#ifdef __x86_64__
typedef struct {
  history history;
  literals pair[2];
  // Where the blocks start whose literals were decoded ahead, or null, and where their sequences do.
  const uint8_t *ahead[2], *sequences[2];
} decoder;

typedef struct {
  int type, is_last;
  int64_t size;
  const uint8_t *start, *end;
} block;

typedef struct {
  const uint8_t *start, *end;
  int64_t largest_block;
} frame;

INLINE int read_block(block *b, const uint8_t *in, const frame *f) {
  if (f->end - in < 3) return 0;
  int header = number(in, 3), type = header >> 1 & 3, size = header >> 3, stored = type == RUN ? 1 : size;
  if (type > COMPRESSED || size > f->largest_block || stored > f->end - in - 3) return 0;
  *b = (block){type, header & 1, size, in + 3, in + 3 + stored};
  return 1;
}

// Returns where the blocks start, or null. The size is -1 if it is not declared.
WIDE static const uint8_t *read_header(frame *f, int64_t *size) {
  enum { SINGLE_SEGMENT = 0x20, UNUSUAL = 0x1f, LARGEST_WINDOW_LOG = 30 };
  const uint8_t *in = f->start;
  if (f->end - in < 6 || number(in, 4) != MAGIC || (in[4] & UNUSUAL)) return NULL;
  int is_single = (in[4] & SINGLE_SEGMENT) != 0, width = in[4] >> 6 ? 1 << (in[4] >> 6) : is_single;
  int window_log = 10 + (in[5] >> 3), eighths = 8 + (in[5] & 7);
  in += 6 - is_single;
  if (width > f->end - in || (!is_single && window_log > LARGEST_WINDOW_LOG)) return NULL;
  *size = width ? (int64_t)number(in, width) + (width == 2 ? 256 : 0) : -1;
  int64_t window = is_single ? *size : (int64_t)eighths << (window_log - 3);
  f->largest_block = window < BLOCK_BYTES ? window : BLOCK_BYTES;
  return width && *size < 0 ? NULL : in + width;
}

// Whether the blocks from here on end just where the input does.
WIDE static int is_complete(const uint8_t *in, const frame *f) {
  for (block b; read_block(&b, in, f); in = b.end) {
    if (b.is_last) return b.end == f->end;
  }
  return 0;
}

// Decodes a compressed block, and the next as well if that is compressed and wanted. Leaves the last of them in `b`.
WIDE static uint8_t *decode_blocks(decoder *d, const code_table **code, const frame *f, block *b, uint8_t *out,
                                   int64_t wanted) {
  for (int i = 0; i < 2; i++) {
    if (d->ahead[i] != b->start) continue;
    uint8_t *end = decode_sequences(&d->history, &d->pair[i], d->sequences[i], b->end, out);
    return end && end - out <= f->largest_block ? end : NULL;
  }
  d->ahead[0] = d->ahead[1] = NULL;
  block both[2] = {*b};
  int count = 1 + (!b->is_last && wanted > BLOCK_BYTES && read_block(&both[1], b->end, f) && both[1].type == COMPRESSED);
  const uint8_t *sequences[2];
  for (int i = 0; i < count; i++) {
    if (!(sequences[i] = open_literals(&d->pair[i], code, both[i].start, both[i].end))) return NULL;
  }
  if (!decode_literals(d->pair, count, f->start)) return NULL;
  for (int i = 0; i < count; i++) {
    uint8_t *end = decode_sequences(&d->history, &d->pair[i], sequences[i], both[i].end, out);
    if (!end || end - out > f->largest_block) return NULL;
    out = end;
  }
  *b = both[count - 1];
  return out;
}

WIDE static int64_t decode_frame(decoder *d, frame *f, uint8_t *start, int64_t capacity, int64_t wanted) {
  int64_t size;
  const uint8_t *in = read_header(f, &size);
  if (!in || size > capacity || (wanted < capacity && size != capacity) || !is_complete(in, f)) return DECLINED;
  history *h = &d->history;
  h->has_tables = 0;
  h->recent[0] = 1, h->recent[1] = 4, h->recent[2] = 8;
  h->start = start;
  h->end = start + (size < 0 ? capacity : size);
  const code_table *code = NULL;
  uint8_t *out = start;
  for (block b; read_block(&b, in, f); in = b.end) {
    if (b.type == COMPRESSED) {
      out = decode_blocks(d, &code, f, &b, out, wanted - (out - start));
      if (!out) return DECLINED;
    } else if (b.size > h->end - out) {
      return DECLINED;
    } else {
      out = (uint8_t *)(b.type == RUN ? memset(out, *b.start, b.size) : memcpy(out, b.start, b.size)) + b.size;
    }
    if (b.is_last) return size < 0 || out == h->end ? out - start : DECLINED;
    if (out - start >= wanted && out - start < capacity) return out - start;
  }
  return DECLINED;
}

WIDE static void decode_ahead(decoder *d, const span frames[2]) {
  block both[2];
  for (int i = 0; i < 2; i++) {
    frame f = {frames[i].start, frames[i].start + frames[i].size, 0};
    const code_table *code = NULL;
    int64_t size;
    const uint8_t *in = read_header(&f, &size);
    if (!in || !read_block(both + i, in, &f) || !both[i].is_last || both[i].type != COMPRESSED) return;
    if (!(d->sequences[i] = open_literals(&d->pair[i], &code, both[i].start, both[i].end))) return;
  }
  if (!decode_literals(d->pair, 2, frames[frames[1].start < frames[0].start].start)) return;
  for (int i = 0; i < 2; i++) d->ahead[i] = both[i].start;
}
#endif

int has_zstd(void) {
#ifdef __x86_64__
  return is_wide();
#else
  return 0;
#endif
}

void zstd_look_ahead(void *room, int64_t room_size, const span frames[2]) {
#ifdef __x86_64__
  if (!is_wide() || room_size < (int64_t)sizeof(decoder)) return;
  decoder *d = room;
  d->ahead[0] = d->ahead[1] = NULL;
  if (frames) decode_ahead(d, frames);
#endif
  (void)room, (void)room_size, (void)frames;
}

int64_t zstd_decode_next(void *room, int64_t room_size, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity,
                         int64_t wanted) {
#ifdef __x86_64__
  frame f = {in, in + size, 0};
  if (is_wide() && room_size >= (int64_t)sizeof(decoder)) return decode_frame(room, &f, out, capacity, wanted);
#endif
  (void)room, (void)room_size, (void)in, (void)size, (void)out, (void)capacity, (void)wanted;
  return DECLINED;
}

// Decodes whole blocks until `wanted` bytes are out, and returns how many are. To stop early, the frame must declare
// `capacity` as its size. `room` is working memory, aligned to a word.
int64_t zstd_decode(void *room, int64_t room_size, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity,
                    int64_t wanted) {
  zstd_look_ahead(room, room_size, NULL);
  return zstd_decode_next(room, room_size, in, size, out, capacity, wanted);
}
