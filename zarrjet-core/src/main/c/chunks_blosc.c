// Reads the usual Blosc frames: LZ4 or zstd, with whole elements shuffled by bytes or not at all.
//
// A block is decoded when the first run reaches it, and only as far as the last one does. Runs are unshuffled straight to
// their places. No byte of the frame is trusted: all else is declined, and Java's reader decodes it or names the damage.

#include "chunks.h"

enum { HEADER = 16, BYTE_SHUFFLE = 1, PLAIN_COPY = 2, BIT_SHUFFLE = 4, RESERVED = 8, NOT_SPLIT = 16, FORMAT_SHIFT = 5 };
enum { LZ4 = 1, ZSTD = 4, MOST_STREAMS = 16, LEAST_STREAM = 128 };

// liblz4 copies the match in which it stops byte by byte. What shrank more than this decodes sooner in full.
enum { MOST_PREFIX_RATIO = 16 };

typedef struct {
  const uint8_t *in;
  int64_t size, block_size, blocks;
  int flags, type_size, plane_count;
  int64_t start, end; // Of the block at hand.
  const uint8_t *planes[MOST_STREAMS];
} frame;

INLINE int64_t number_at(const uint8_t *at) {
  int32_t value;
  memcpy(&value, at, sizeof value);
  return value;
}

static int open_frame(frame *f, const decoder *d, const uint8_t *in, int64_t size) {
  if (size < HEADER || in[0] < 1 || in[0] > 2 || (in[2] & RESERVED) || number_at(in + 4) != d->chunk_size) return 0;
  int64_t declared = number_at(in + 12);
  if (declared > size && d->to - d->from == d->chunk_size) return 0;
  *f = (frame){in, declared < size ? declared : size, number_at(in + 8), 0, in[2], in[3], 1, 0, 0, {in + HEADER}};
  if (f->flags & PLAIN_COPY) {
    f->end = d->chunk_size;
    return f->size >= HEADER + d->chunk_size;
  }
  if (f->type_size == 0 || f->block_size <= 0 || f->block_size % f->type_size != 0) return 0;
  f->blocks = (d->chunk_size + f->block_size - 1) / f->block_size;
  if (f->size < HEADER + 4 * f->blocks) return 0;
  if (!(f->flags & BYTE_SHUFFLE) || f->type_size == 1) return !(f->flags & BIT_SHUFFLE);
  f->plane_count = f->type_size;
  return f->type_size == d->item_size && f->type_size <= MOST_STREAMS && (f->type_size & (f->type_size - 1)) == 0;
}

static int read_stream(decoder *d, int format, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity, int64_t wanted) {
  if (format == ZSTD) return read_zstd(d, in, size, out, capacity, wanted);
  if (format != LZ4 || !d->lz4) return 0;
  if (size <= capacity / MOST_PREFIX_RATIO) wanted = capacity;
  d->decoded += wanted;
  return (wanted < capacity ? d->lz4_prefix(in, out, size, wanted, wanted) : d->lz4(in, out, size, capacity)) == wanted;
}

// Makes the planes hold a chunk's bytes from `first` on, up to `last` or the end of that block. If the block is not
// shuffled and all wanted, it goes to `direct`, unless that is null.
static int open_block(frame *f, decoder *d, int64_t first, int64_t last, uint8_t *direct) {
  int64_t block = first / f->block_size, at = number_at(f->in + HEADER + 4 * block);
  f->start = block * f->block_size;
  f->end = f->start + f->block_size < d->chunk_size ? f->start + f->block_size : d->chunk_size;
  int64_t size = f->end - f->start, plane_size = size / f->plane_count;
  int64_t from = (first - f->start) / f->plane_count, to = ((last < f->end ? last : f->end) - f->start) / f->plane_count;
  int is_split = !(f->flags & NOT_SPLIT) && size == f->block_size && f->type_size <= MOST_STREAMS &&
                 size / f->type_size >= LEAST_STREAM;
  int streams = is_split ? f->type_size : 1;
  if (!direct && size > d->block_room_size) return 0;
  uint8_t *room = direct ? direct : d->block_room;
  for (int i = 0; i < f->plane_count; i++) f->planes[i] = room + i * plane_size;
  for (int64_t i = 0, each = size / streams, length; i < streams; i++, at += length) {
    if (at < HEADER + 4 * f->blocks || at + 4 > f->size) return 0;
    length = number_at(f->in + at);
    at += 4;
    if (length <= 0 || length > f->size - at) return 0;
    // Either a stream holds whole planes, or the one plane holds all streams.
    int64_t skipped = f->plane_count > 1 ? from : from > i * each ? from - i * each : 0;
    int64_t wanted = f->plane_count > 1 ? each - plane_size + to : to - i * each < each ? to - i * each : each;
    if (skipped >= wanted) continue;
    if (length != each) {
      if (!read_stream(d, f->flags >> FORMAT_SHIFT, f->in + at, length, room + i * each, each, wanted)) return 0;
      continue;
    }
    d->decoded += wanted - skipped;
    if (streams == f->plane_count && !direct) {
      f->planes[i] = f->in + at;
    } else {
      memcpy(room + i * each + skipped, f->in + at + skipped, wanted - skipped);
    }
  }
  return 1;
}

INLINE void unshuffle_run(const frame *f, int64_t first, int64_t count, uint8_t *out, int64_t ahead, int size) {
  const uint8_t *planes[MOST_STREAMS];
#pragma GCC unroll 16
  for (int i = 0; i < size; i++) planes[i] = f->planes[i] + first;
  for (int64_t at = 0; count < VECTOR && at < count * size; at++) out[at] = planes[at % size][at / size];
  for (int64_t next = 0; count >= VECTOR && next < count; next += VECTOR) {
    int64_t at = next + VECTOR <= count ? next : count - VECTOR;
    vector v[VECTOR];
#pragma GCC unroll 16
    for (int i = 0; i < size; i++) {
      if (i * VECTOR % CACHE_LINE == 0) __builtin_prefetch((const void *)((uintptr_t)out + ahead + at * size + i * VECTOR));
      memcpy(&v[i], planes[i] + at, VECTOR);
    }
    rotate(v, size, 1, __builtin_ctz(size));
#pragma GCC unroll 16
    for (int i = 0; i < size; i++) memcpy(out + at * size + i * VECTOR, &v[i], VECTOR);
  }
}

// Moves bytes of the block at hand, and asks for the memory `ahead` of them.
static void take(const frame *f, int64_t from, int64_t to, uint8_t *out, int64_t ahead) {
  int64_t first = from - f->start, size = to - from;
  switch (f->plane_count) {
    case 2: unshuffle_run(f, first / 2, size / 2, out, ahead, 2); break;
    case 4: unshuffle_run(f, first / 4, size / 4, out, ahead, 4); break;
    case 8: unshuffle_run(f, first / 8, size / 8, out, ahead, 8); break;
    case 16: unshuffle_run(f, first / 16, size / 16, out, ahead, 16); break;
    default:
      if (f->planes[0] + first != out) memcpy(out, f->planes[0] + first, size);
  }
}

int read_blosc(decoder *d, const uint8_t *in, int64_t size, const runs *r, uint8_t *out) {
  frame f;
  if (!open_frame(&f, d, in, size)) return 0;
  // Start at the last run that begins no later than the part to read.
  int64_t index[MOST_RANK], at = r->start, last = r->end < d->to ? r->end : d->to;
  for (int i = 0; i < r->rank; i++) {
    int64_t skipped = d->from > at ? (d->from - at) / r->axes[i].from : 0;
    index[i] = skipped < r->axes[i].count ? skipped : r->axes[i].count - 1;
    at += index[i] * r->axes[i].from;
    out += index[i] * r->axes[i].to;
  }
  int64_t ahead = r->rank == 0 || r->run > AHEAD ? AHEAD : lead(r->axes[r->rank - 1].to, r->run);
  while (at < last) {
    int64_t stop = at + r->run < last ? at + r->run : last;
    for (int64_t from = at < d->from ? d->from : at, to; from < stop; from = to) {
      if (from >= f.end) {
        int is_filled = from % f.block_size == 0 && (from + f.block_size <= stop || stop == d->chunk_size);
        if (!open_block(&f, d, from, last, is_filled && f.plane_count == 1 ? out + (from - at) : NULL)) return 0;
      }
      to = stop < f.end ? stop : f.end;
      take(&f, from, to, out + (from - at), ahead);
    }
    int i = r->rank - 1;
    for (; i >= 0 && ++index[i] == r->axes[i].count; index[i--] = 0) {
      at -= (index[i] - 1) * r->axes[i].from;
      out -= (index[i] - 1) * r->axes[i].to;
    }
    if (i < 0) break;
    at += r->axes[i].from;
    out += r->axes[i].to;
  }
  return 1;
}

int unwrap_blosc(const decoder *d, span *bytes) {
  frame f;
  if (!open_frame(&f, d, bytes->start, bytes->size) || f.blocks != 1 || f.flags >> FORMAT_SHIFT != ZSTD) return 0;
  int64_t at = number_at(f.in + HEADER);
  if (at < HEADER || at + 4 > f.size) return 0;
  *bytes = (span){f.in + at + 4, number_at(f.in + at)};
  return bytes->size > 0 && bytes->size == f.size - at - 4;
}
