#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "check.h"

static int64_t received[7];

static int64_t receive(int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g) {
  memcpy(received, (int64_t[]){a, b, c, d, e, f, g}, sizeof received);
  return ~g;
}

// The last arguments lie on the stack on both processors.
CHECK(the_trampoline_passes_seven_words_and_returns_one, 20) {
  int64_t *sent = random_bytes(sizeof received);
  EXPECT(trampoline(receive, sent[0], sent[1], sent[2], sent[3], sent[4], sent[5], sent[6]) == ~sent[6]);
  EXPECT(!memcmp(sent, received, sizeof received));
  EXPECT(trampoline(NULL, 1, 2, 3, 4, 5, 6, 7) == 0);
}

// Java finds these through our library, and calls them all alike, although open and fcntl are variadic.
CHECK(the_trampoline_reaches_the_c_library, 1) {
  int descriptor = CALL(open, "/dev/zero", O_RDONLY, 0666);
  EXPECT(descriptor >= 0);
  int twin = CALL(fcntl, descriptor, F_DUPFD_CLOEXEC, descriptor + 9);
  EXPECT(twin >= descriptor + 9);
  EXPECT((int)CALL(close, twin) == 0 && (int)CALL(close, descriptor) == 0);
  int *error = (int *)CALL(__errno_location);
  EXPECT((int)CALL(close, descriptor) == -1 && *error == EBADF);

  int64_t size = (2 << 20) + 1;
  uint8_t *memory = (uint8_t *)CALL(mmap, 0, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  EXPECT(memory != MAP_FAILED && memory[size - 1] == 0);
  EXPECT((int)CALL(munmap, memory, size) == 0);
}
