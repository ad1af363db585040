// Runs the checks. Usage: PROGRAM LIBRARY

#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

enum { MOST_CHECKS = 256, MOST_FUNCTIONS = 256, MOST_BLOCKS = 16, BLOCK_BYTES = 16 << 20, GUARD_BYTES = 64 << 10 };

static struct {
  const char *name;
  void (*run)(void);
  int rounds;
} checks[MOST_CHECKS];

static const char *called[MOST_FUNCTIONS], *path, *running = "loading";
static uint8_t *blocks[MOST_BLOCKS];
static int check_count, called_count, blocks_in_use, round_number;
static uint64_t state;
static void *library;

void add_check(const char *name, void (*run)(void), int rounds) {
  EXPECT(check_count < MOST_CHECKS);
  checks[check_count++] = (__typeof__(*checks)){name, run, rounds};
}

void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: %s, in round %d of %s, with %s\n", file, line, what, round_number, running, path);
  _exit(1);
}

static void crash(int number) {
  fail(__FILE__, __LINE__, strsignal(number));
}

static int was_called(const char *name) {
  for (int i = 0; i < called_count; i++) {
    if (!strcmp(called[i], name)) return 1;
  }
  return 0;
}

void *function(const char *name) {
  void *found = dlsym(library, name);
  if (!found) fail(__FILE__, __LINE__, dlerror());
  EXPECT(called_count < MOST_FUNCTIONS);
  if (!was_called(name)) called[called_count++] = name;
  return found;
}

int64_t trampoline(void *target, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g) {
  static int64_t (*call)(void *, void *, void *, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t);
  if (!call) call = function("Java_io_zarrjet_io_memory_Trampoline_call");
  return call(NULL, NULL, target, a, b, c, d, e, f, g);
}

// SplitMix64.
uint64_t random_bits(void) {
  uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

int64_t between(int64_t least, int64_t most) {
  return least + random_bits() % (most - least + 1);
}

static uint8_t *guarded(int64_t size) {
  EXPECT(size <= BLOCK_BYTES && blocks_in_use < MOST_BLOCKS);
  uint8_t **block = &blocks[blocks_in_use++];
  if (!*block) {
    uint8_t *all = mmap(NULL, BLOCK_BYTES + 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(all != MAP_FAILED && !mprotect(all + GUARD_BYTES, BLOCK_BYTES, PROT_READ | PROT_WRITE));
    *block = all + GUARD_BYTES;
  }
  return between(0, 1) ? *block : *block + BLOCK_BYTES - size;
}

void *random_bytes(int64_t size) {
  uint8_t *bytes = guarded(size);
  int64_t at = 0;
  for (; at + 8 <= size; at += 8) memcpy(bytes + at, &(uint64_t){random_bits()}, 8);
  for (; at < size; at++) bytes[at] = random_bits();
  return bytes;
}

void *copy_of(const void *bytes, int64_t size) {
  return memcpy(guarded(size), bytes, size);
}

int main(int count, char **arguments) {
  EXPECT(count == 2);
  path = arguments[1];
  signal(SIGSEGV, crash), signal(SIGBUS, crash), signal(SIGILL, crash), signal(SIGFPE, crash);
  library = dlopen(path, RTLD_NOW);
  if (!library) fail(__FILE__, __LINE__, dlerror());
  for (int i = 0; i < check_count; i++) {
    running = checks[i].name;
    for (round_number = 0; round_number < checks[i].rounds; round_number++) {
      state = round_number;
      blocks_in_use = 0;
      checks[i].run();
    }
  }
  running = "the check of the file", round_number = 0;
  check_file(path, was_called);
  return 0;
}
