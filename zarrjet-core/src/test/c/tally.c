// The plain loops add in the order of JavaTallies, and results must agree to the last bit. So a multiplication that the
// compiler has fused with an addition shows here. Only the bits of a NaN may differ, as they do between processors.

#include <math.h>

#include "check.h"

enum { INT8, UINT8, INT16, UINT16, INT32, UINT32, INT64, UINT64, FLOAT16, BFLOAT16, FLOAT32, FLOAT64 };
enum { COUNT = 1, MIN = 2, MAX = 4, SUM = 8, HIGH = 16, WEIGHT = 32, MEAN = 64, SQUARES = 128 };
enum { PIECE = 2048, LANES = 16 };

static const int SIZES[] = {1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
static const uint64_t TOP = 1ULL << 63;

typedef union {
  uint64_t bits;
  int64_t whole;
  double real;
} word;

typedef struct {
  int64_t kind, wants, marked;
  word mark, weight;
  int64_t from_plane, to_plane, outer, outer_from, outer_to, rows, row_from, width, step_from, step_to;
} plan;

typedef union {
  struct {
    word count, min, max, sum, high, weight, mean, squares;
  };
  word planes[8];
} tally;

// An integer widened to 64 bits, or a real number as a double.
static word load(const uint8_t *numbers, int64_t index, int kind) {
  union {
    uint64_t bits;
    float single;
  } raw = {0};
  int unused = 64 - 8 * SIZES[kind];
  for (int i = 0; i < SIZES[kind]; i++) raw.bits |= (uint64_t)numbers[index * SIZES[kind] + i] << 8 * i;
  if (kind == FLOAT16) {
    int exponent = raw.bits >> 10 & 31, fraction = raw.bits & 1023;
    double value = exponent == 31 ? (fraction ? NAN : INFINITY)
                                  : ldexp(fraction + (exponent ? 1024 : 0), (exponent ? exponent : 1) - 25);
    return (word){.real = raw.bits >> 15 ? -value : value};
  }
  if (kind == BFLOAT16) raw.bits <<= 16;
  if (kind == BFLOAT16 || kind == FLOAT32) return (word){.real = raw.single};
  return (word){kind < UINT64 && kind % 2 == 0 ? (uint64_t)((int64_t)(raw.bits << unused) >> unused) : raw.bits};
}

static double real(word number, int kind) {
  return kind >= FLOAT16 ? number.real : kind == UINT64 ? (double)number.bits : (double)number.whole;
}

static int is_missing(word number, const plan *p) {
  return p->kind >= FLOAT16 ? isnan(number.real) || number.real == p->mark.real : p->marked && number.bits == p->mark.bits;
}

static double total(const word *numbers, int length, int lanes, double mean, int squared, const plan *p) {
  double sums[LANES] = {0};
  for (int i = 0; i < length; i++) {
    double term = real(numbers[i], p->kind) - mean;
    if (!is_missing(numbers[i], p)) sums[i % lanes] += squared ? term * term : term;
  }
  for (int half = lanes / 2; half > 0; half /= 2) {
    for (int i = 0; i < half; i++) sums[i] += sums[i + half];
  }
  return sums[0];
}

static tally measure(const word *numbers, int length, int lanes, const plan *p) {
  tally t = {0};
  int64_t count = 0, lows = 0, highs = 0;
  uint64_t squares = 0;
  for (int i = 0; i < length; i++) {
    word n = numbers[i];
    if (is_missing(n, p)) continue;
    uint64_t rank = p->kind == UINT64 ? n.bits : p->kind >= FLOAT16 && n.whole < 0 ? ~n.bits : n.bits ^ TOP;
    if (~rank > t.min.bits) t.min.bits = ~rank;
    if (rank > t.max.bits) t.max.bits = rank;
    count++, lows += n.bits & UINT32_MAX, squares += n.bits * n.bits;
    highs += p->kind == UINT64 ? (int64_t)(n.bits >> 32) : n.whole >> 32;
  }
  __int128 exact = (__int128)highs * 0x100000000 + lows;
  double sum = p->kind >= FLOAT16 ? total(numbers, length, lanes, 0, 0, p) : highs * 0x1p32 + lows;
  int64_t divisor = count ? count : 1;
  t.count.whole = count;
  t.sum = p->wants & HIGH ? (word){exact} : (word){.real = p->weight.real * sum};
  t.high.whole = exact >> 64;
  t.weight.real = p->weight.real * count;
  t.mean.real = sum / divisor;
  t.squares.real = p->weight.real * (p->kind <= UINT16 ? (double)(int64_t)(squares * count - exact * exact) / divisor
                                                       : total(numbers, length, lanes, t.mean.real, 1, p));
  return t;
}

static tally merged(tally t, tally other, int wants) {
  t.count.bits += other.count.bits;
  if (other.min.bits > t.min.bits) t.min = other.min;
  if (other.max.bits > t.max.bits) t.max = other.max;
  if (wants & HIGH) {
    t.high.bits += other.high.bits + __builtin_add_overflow(t.sum.bits, other.sum.bits, &t.sum.bits);
  } else {
    t.sum.real += other.sum.real;
  }
  double both = t.weight.real + other.weight.real, share = other.weight.real / (both > 0 ? both : 1);
  double apart = other.mean.real - t.mean.real;
  t.squares.real += other.squares.real + (apart * share) * (apart * t.weight.real);
  t.mean.real += apart * share;
  t.weight.real = both;
  return t;
}

static tally read_cell(const word *cell, int64_t cells, int wants) {
  tally t = {0};
  for (int i = 0, kept = 0; i < 8; i++) {
    if (wants >> i & 1) t.planes[i] = cell[kept++ * cells];
  }
  return t;
}

static void write_cell(word *cell, int64_t cells, int wants, tally t) {
  for (int i = 0, kept = 0; i < 8; i++) {
    if (wants >> i & 1) cell[kept++ * cells] = t.planes[i];
  }
}

static int is_real_plane(int plane, int wants) {
  return plane >= 5 || (1 << plane == SUM && !(wants & HIGH));
}

static int64_t bytes_of(int64_t cells, int wants) {
  return cells * __builtin_popcount(wants) * sizeof(word);
}

static word *random_cells(int64_t cells, int wants) {
  word *all = random_bytes(bytes_of(cells, wants));
  for (int64_t cell = 0; cell < cells; cell++) {
    tally t = between(0, 2) ? read_cell(all + cell, cells, wants) : (tally){0};
    for (int i = 0; i < 8; i++) {
      if (is_real_plane(i, wants)) t.planes[i].real = t.planes[i].bits / 0x1.7p57;
    }
    write_cell(all + cell, cells, wants, t);
  }
  return all;
}

static void expect_equal(const word *found, const word *wanted, int64_t cells, int wants) {
  for (int64_t cell = 0; cell < cells; cell++) {
    tally a = read_cell(found + cell, cells, wants), b = read_cell(wanted + cell, cells, wants);
    for (int i = 0; i < 8; i++) {
      int both_nan = is_real_plane(i, wants) && isnan(a.planes[i].real) && isnan(b.planes[i].real);
      EXPECT(a.planes[i].bits == b.planes[i].bits || both_nan);
    }
  }
}

// One of the forms that TallyForm makes.
static int random_wants(int kind) {
  int sum = (int[]){0, kind >= FLOAT16 ? SUM : SUM | HIGH, SUM | WEIGHT}[between(0, 2)];
  return COUNT | between(0, 1) * MIN | between(0, 1) * MAX | sum | between(0, 1) * (WEIGHT | MEAN | SQUARES);
}

// Mostly, real numbers are of like size, so that every rounding shows in their sum. Else they are any bits at all.
static uint8_t *random_numbers(int64_t count, int kind) {
  int size = SIZES[kind], is_tame = kind >= FLOAT16 && between(0, 3);
  uint8_t *numbers = random_bytes(count * size);
  for (int64_t i = 0; i < count; i++) {
    uint8_t *number = numbers + i * size, *last = number + size - 1;
    if (is_tame) *last = (*last & (kind == FLOAT16 ? 0x87 : 0x80)) | 0x40;
    if (is_tame && kind == FLOAT64) last[-1] &= 0x3f;
    switch (random_bits() % 64) {
      case 0: memset(number, 0xff, size); break;                  // NaN, -1 or the greatest
      case 1: memset(number, 0, size), *last = 0x80; break;       // -0.0 or the least
      case 2: memset(number, 0, size); break;
      case 3: memmove(number, numbers, size); break;              // The mark
    }
  }
  return numbers;
}

// On x86 without AVX2, Java does not call these loops either. Every ARM64 processor must run them.
static int can_run(const char *name) {
  int can = function(name) && (int)CALL(can_tally);
#ifndef __x86_64__
  EXPECT(can);
#endif
  return can;
}

CHECK(numbers_are_tallied, 900) {
  if (!can_run("add_to_tallies")) return;
  plan p = {.kind = between(INT8, FLOAT64), .marked = between(0, 1), .outer = between(1, 2), .step_from = 1};
  p.wants = random_wants(p.kind);
  p.weight.real = p.wants & WEIGHT && between(0, 1) ? between(1, 1000) / 7.0 : 1;
  p.step_to = between(0, 2);
  int across = p.step_to == 0, is_long = between(0, 5) == 0, is_tall = between(0, 1);
  p.rows = across ? 1 : is_long && is_tall ? between(PIECE, PIECE + 9) : between(1, 6);
  p.width = !is_long ? between(1, 90) : across ? between(PIECE - 9, 2 * PIECE + 9) : is_tall ? 2 : between(505, 530);
  p.row_from = p.width + between(0, 3), p.outer_from = p.rows * p.row_from;
  int64_t row_cells = (p.width - 1) * p.step_to + 1, run = across ? p.width : p.rows, step = across ? 1 : p.row_from;
  p.outer_to = between(0, 1) * row_cells, p.to_plane = (p.outer - 1) * p.outer_to + row_cells;
  uint8_t *numbers = random_numbers(p.outer * p.outer_from - p.row_from + p.width, p.kind);
  p.mark = p.marked ? load(numbers, 0, p.kind) : (word){.real = NAN};
  word *to = random_cells(p.to_plane, p.wants), *wanted = copy_of(to, bytes_of(p.to_plane, p.wants)), piece[PIECE];
  for (int64_t i = 0; i < p.outer; i++) {
    for (int64_t j = 0; j < (across ? 1 : p.width); j++) {
      word *cell = wanted + i * p.outer_to + j * p.step_to;
      tally t = read_cell(cell, p.to_plane, p.wants);
      for (int64_t done = 0; done < run; done += PIECE) {
        int length = run - done < PIECE ? run - done : PIECE;
        for (int k = 0; k < length; k++) piece[k] = load(numbers, i * p.outer_from + j + (done + k) * step, p.kind);
        t = merged(t, measure(piece, length, across ? LANES : 1, &p), p.wants);
      }
      write_cell(cell, p.to_plane, p.wants, t);
    }
  }
  CALL(add_to_tallies, numbers, to, &p);
  expect_equal(to, wanted, p.to_plane, p.wants);
}

CHECK(tallies_are_merged, 200) {
  if (!can_run("merge_tallies")) return;
  plan p = {.wants = random_wants(between(INT8, FLOAT64)), .outer = between(1, 3), .width = between(1, 40)};
  p.step_from = between(1, 2), p.step_to = between(1, 2);
  p.outer_from = p.width * p.step_from, p.outer_to = between(0, 1) * p.width * p.step_to;
  p.from_plane = p.outer * p.outer_from, p.to_plane = p.outer * p.width * p.step_to;
  word *from = random_cells(p.from_plane, p.wants), *to = random_cells(p.to_plane, p.wants);
  word *wanted = copy_of(to, bytes_of(p.to_plane, p.wants));
  for (int64_t i = 0; i < p.outer; i++) {
    for (int64_t j = 0; j < p.width; j++) {
      word *cell = wanted + i * p.outer_to + j * p.step_to;
      tally other = read_cell(from + i * p.outer_from + j * p.step_from, p.from_plane, p.wants);
      write_cell(cell, p.to_plane, p.wants, merged(read_cell(cell, p.to_plane, p.wants), other, p.wants));
    }
  }
  CALL(merge_tallies, from, to, &p);
  expect_equal(to, wanted, p.to_plane, p.wants);
}
