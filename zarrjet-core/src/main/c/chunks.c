// Decodes compressed chunks and copies their wanted elements to the caller's memory, many in one call. Where chunks are
// small, running and compiling Java's steps for each takes about as long as decoding it.
//
// It trusts the job, which io.zarrjet.codec.array.ChunkKernel has checked, but no byte of a chunk.

#include "chunks.h"

// Shorter runs are copied faster in a pass of their own.
enum { LONG_RUN = 256 };

// For a box, the wanted indexes and the caller's stride. For points, an index is position / stride % extent - start.
typedef struct {
  int64_t edge, start, extent, stride;
} job_axis;

// `part` is the chunk's number among those that a box meets, or how many of the points are its own.
typedef struct {
  int64_t offset, length, part;
} chunk;

typedef struct {
  int64_t position, place; // In the array, and the offset in the caller's memory.
} point;

// The axes are followed by the chunks, and those by their points.
typedef struct {
  int64_t done, copied; // With the decoder's count, the results.
  decoder decoder;
  int64_t is_blosc, has_points, rank, count;
  uint8_t *slots;
  int64_t slot_size, slot_count, input_size;
  job_axis axes[];
} job;

int read_zstd(decoder *d, const uint8_t *in, int64_t size, uint8_t *out, int64_t capacity, int64_t wanted) {
  int64_t length = zstd_decode_next(d->zstd_room, d->zstd_room_size, in, size, out, capacity, wanted);
  // Only a frame that declares its size can stop early.
  if (length < 0 && wanted < capacity) return read_zstd(d, in, size, out, capacity, capacity);
  d->decoded += length;
  return length >= wanted;
}

// Chunks go in pairs, since two are decoded in little more time than one.
static void look_ahead(job *j, const uint8_t *in, const chunk *c) {
  int64_t number = c - (const chunk *)(j->axes + j->rank);
  if (number % 2 != 0 || number + 1 == j->count) return;
  span frames[2] = {{in + c[0].offset, c[0].length}, {in + c[1].offset, c[1].length}};
  if (!j->is_blosc || (unwrap_blosc(&j->decoder, frames) && unwrap_blosc(&j->decoder, frames + 1))) {
    zstd_look_ahead(j->decoder.zstd_room, j->decoder.zstd_room_size, frames);
  }
}

// Decodes a chunk's bytes from `start` to `end` to their places in a slot.
static int read_span(job *j, const uint8_t *in, const chunk *c, int64_t start, int64_t end, uint8_t *slot) {
  decoder *d = &j->decoder;
  look_ahead(j, in, c);
  return j->is_blosc ? read_blosc(d, in + c->offset, c->length, &(runs){.start = start, .run = end - start, .end = end}, slot + start)
                     : read_zstd(d, in + c->offset, c->length, slot, d->chunk_size, end);
}

// Finds a chunk's part of the box, and returns where that starts in the caller's memory. `whole` is set to how many
// chunks from this one on lie side by side with all of their rows in the box.
static int64_t find_runs(const job *j, int64_t part, runs *r, int64_t *whole) {
  axis axes[MOST_RANK];
  int64_t place = 0, stride = j->decoder.item_size, reach = r->run = stride;
  int rank = 0;
  r->start = *whole = 0;
  for (int i = j->rank - 1; i >= 0; stride *= j->axes[i--].edge) {
    job_axis a = j->axes[i];
    int64_t first = a.start / a.edge, cells = (a.start + a.extent - 1) / a.edge - first + 1;
    int64_t origin = (first + part % cells) * a.edge, low = a.start > origin ? a.start - origin : 0;
    int64_t left = a.start + a.extent - origin, count = (left < a.edge ? left : a.edge) - low;
    part /= cells;
    if (i == j->rank - 1 && low == 0) *whole = left / a.edge;
    r->start += low * stride;
    place += (origin + low - a.start) * a.stride;
    reach += (count - 1) * stride;
    if (rank == 0 && stride == r->run && a.stride == r->run) {
      r->run *= count;
    } else if (count > 1) {
      axes[rank++] = (axis){count, stride, a.stride};
    }
  }
  r->end = r->start + reach;
  for (r->rank = 0; rank > 0;) r->axes[r->rank++] = axes[--rank];
  return place;
}

static void copy_runs(const uint8_t *from, uint8_t *to, const axis *axes, int rank, int64_t run) {
  if (rank > 3) {
    for (int64_t i = 0; i < axes->count; i++) copy_runs(from + i * axes->from, to + i * axes->to, axes + 1, rank - 1, run);
    return;
  }
  axis one = {1, 0, 0};
  copy_box(from, to, &(box){rank > 2 ? axes[rank - 3] : one, rank > 1 ? axes[rank - 2] : one, rank > 0 ? axes[rank - 1] : one, run});
}

// Returns how many chunks it has read. Neighbours with short rows are decoded side by side, and copied as one strip.
static int64_t read_box(job *j, const uint8_t *in, const chunk *c, int64_t left, uint8_t *out) {
  decoder *d = &j->decoder;
  runs r;
  int64_t whole, count = 1;
  out += find_runs(j, c->part, &r, &whole);
  int64_t bytes = r.run;
  for (int i = 0; i < r.rank; i++) bytes *= r.axes[i].count;
  if (!j->is_blosc && r.run == d->chunk_size) return read_span(j, in, c, 0, r.run, out);
  if (j->is_blosc && (r.rank == 0 || r.run >= LONG_RUN || j->slot_count == 0)) {
    j->copied += r.run == d->chunk_size ? 0 : bytes;
    look_ahead(j, in, c);
    return read_blosc(d, in + c->offset, c->length, &r, out);
  }
  if (j->slot_count == 0) return 0;
  if (r.run != j->axes[j->rank - 1].edge * d->item_size) whole = 0;
  while (count < left && count < whole && count < j->slot_count && c[count].part == c->part + count) count++;
  for (int64_t i = 0; i < count; i++) {
    if (!read_span(j, in, c + i, r.start, r.end, j->slots + i * j->slot_size)) return 0;
  }
  if (count > 1 || r.run > d->item_size) r.axes[r.rank++] = (axis){count, j->slot_size, r.run};
  copy_runs(j->slots + r.start, out, r.axes, r.rank, r.run);
  j->copied += count * bytes;
  return count;
}

// Leaves each point's offset in the chunk in place of its position.
static int read_points(job *j, const uint8_t *in, const chunk *c, point *points, uint8_t *out) {
  int64_t size = j->decoder.item_size, start = INT64_MAX, end = 0;
  for (point *p = points; p < points + c->part; p++) {
    uint64_t offset = 0;
    for (const job_axis *a = j->axes; a < j->axes + j->rank; a++) {
      offset = offset * a->edge + ((uint64_t)p->position / a->stride % a->extent - a->start) % a->edge;
    }
    p->position = offset * size;
    start = p->position < start ? p->position : start;
    end = p->position + size > end ? p->position + size : end;
  }
  if (!read_span(j, in, c, start, end, j->slots)) return 0;
  for (point *p = points; p < points + c->part; p++) memcpy(out + p->place, j->slots + p->position, size);
  j->copied += c->part * size;
  return 1;
}

// Stops at the first chunk that it declines. That and the later ones may have been written in part.
void read_chunks(const uint8_t *in, uint8_t *out, job *const *words) {
  job *j = words[0];
  chunk *chunks = (chunk *)(j->axes + j->rank);
  point *points = (point *)(chunks + j->count);
  for (const chunk *c = chunks; c < chunks + j->count; c++) {
    if (c->offset < 0 || c->length < 0 || c->length > j->input_size - c->offset) return;
  }
  zstd_look_ahead(j->decoder.zstd_room, j->decoder.zstd_room_size, NULL);
  for (int64_t read; j->done < j->count; j->done += read) {
    const chunk *c = chunks + j->done;
    int64_t decoded = j->decoder.decoded, copied = j->copied;
    read = j->has_points ? read_points(j, in, c, points, out) : read_box(j, in, c, j->count - j->done, out);
    if (read == 0) {
      j->decoder.decoded = decoded, j->copied = copied;
      return;
    }
    if (j->has_points) points += c->part;
  }
}
