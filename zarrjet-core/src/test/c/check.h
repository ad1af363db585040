// A program that loads libzarrjet as Java does, and compares its functions with plain C on seeded inputs.
// scripts/compile-kernels builds it from all files in this folder, and runs it, for ARM64 under an emulator.
//
// Each file of the library has one of the same name here. To check a new function, write a CHECK that calls it. The
// program fails if the library exports a function that no check has called.

#include <stdint.h>
#include <string.h>

// Defines a check that is run `rounds` times, each time with another seed.
#define CHECK(name, rounds)                                         \
  static void name(void);                                           \
  __attribute__((constructor)) static void add_##name(void) {       \
    add_check(#name, name, rounds);                                 \
  }                                                                 \
  static void name(void)

// Ends the program unless the condition holds.
#define EXPECT(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

// Calls a function of the library through the trampoline, with up to seven integers or pointers.
#define CALL(...) CALL_SEVEN(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0)
#define CALL_SEVEN(name, a, b, c, d, e, f, g, ...)                                                             \
  trampoline(function(#name), (int64_t)(a), (int64_t)(b), (int64_t)(c), (int64_t)(d), (int64_t)(e), (int64_t)(f), \
             (int64_t)(g))

void add_check(const char *name, void (*run)(void), int rounds);
_Noreturn void fail(const char *file, int line, const char *what);

// A function of the library, or of the C library beneath it.
void *function(const char *name);
int64_t trampoline(void *target, int64_t a, int64_t b, int64_t c, int64_t d, int64_t e, int64_t f, int64_t g);

uint64_t random_bits(void);

// Both bounds are inclusive.
int64_t between(int64_t least, int64_t most);

// Random bytes that last until the round ends. Half the time they start, and else they end, at a page that kills
// whoever touches it.
void *random_bytes(int64_t size);
void *copy_of(const void *bytes, int64_t size);

// Checks what the library's file needs of a system, and that `was_called` holds for all that it exports.
void check_file(const char *path, int (*was_called)(const char *name));

// Whether this processor gets our own zstd code.
static inline int expects_zstd(void) {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
#else
  return 0;
#endif
}
