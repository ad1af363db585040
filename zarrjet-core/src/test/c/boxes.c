// The whole target is compared, so that a stray write shows too.

#include "check.h"

enum { AXES = 3, SIZE = 3 * AXES };

// Gives one side's axes strides, in some order, with or without gaps, and some backwards. Returns the bytes that they span.
static int64_t lay_out(int64_t *box, int side, int64_t *first) {
  int64_t span = box[SIZE];
  *first = 0;
  for (int turn = 0, start = between(0, 1) ? 0 : between(0, 2); turn < AXES; turn++) {
    int64_t *axis = box + 3 * (AXES - 1 - (start + turn) % AXES), stride = span + (between(0, 2) ? 0 : between(1, 70));
    axis[side] = between(0, 7) ? stride : -stride;
    *first += axis[side] < 0 ? (axis[0] - 1) * stride : 0;
    span += (axis[0] - 1) * stride;
  }
  return span;
}

CHECK(boxes_are_copied, 600) {
  int is_run = between(0, 1);
  int64_t size = is_run ? between(1, 1 << between(2, 10)) : 1 << between(0, 3), edge = is_run ? 6 : 150 / size;
  int64_t box[] = {between(1, 3), 0, 0, between(1, edge), 0, 0, between(1, edge), 0, 0, size}, from_at, to_at;
  int64_t from_size = lay_out(box, 1, &from_at), to_size = lay_out(box, 2, &to_at);
  uint8_t *from = random_bytes(from_size), *to = random_bytes(to_size), *wanted = copy_of(to, to_size);
  for (int64_t plane = 0; plane < box[0]; plane++) {
    for (int64_t row = 0; row < box[3]; row++) {
      for (int64_t column = 0; column < box[6]; column++) {
        memcpy(wanted + to_at + plane * box[2] + row * box[5] + column * box[8],
               from + from_at + plane * box[1] + row * box[4] + column * box[7], size);
      }
    }
  }
  CALL(copy_box, from + from_at, to + to_at, box);
  EXPECT(!memcmp(to, wanted, to_size));
}
