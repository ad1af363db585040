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

// In this JVM, an array is a pointer to its elements.
static int held;

static void get_words(void *env, int64_t *array, int start, int count, int64_t *words) {
  (void)env;
  memcpy(words, array + start, count * sizeof *words);
}

static void *hold(void *env, void *array, void *is_copy) {
  (void)env, (void)is_copy;
  held++;
  return array;
}

static void release(void *env, void *array, void *elements, int mode) {
  (void)env, (void)mode;
  held -= array == elements;
}

static void copy_last_word(uint8_t *in, uint8_t *out, int64_t *words) {
  *out = *in + words[9] + held;
}

CHECK(arrays_are_held_for_the_length_of_a_call, 8) {
  void *table[224] = {[204] = get_words, [222] = hold, [223] = release}, *env = table;
  uint8_t (*call)(void *, void *, void *, void *, int64_t, void *, int64_t, void *) =
      function("Java_io_zarrjet_io_memory_Trampoline_callOnArrays");
  uint8_t in[] = {0, 30}, out[3] = {0}, *in_array = between(0, 1) ? in : NULL, *out_array = between(0, 1) ? out : NULL;
  int64_t words[10] = {[9] = 7}, from = (intptr_t)(in + 1) - (intptr_t)in_array, to = (intptr_t)(out + 2) - (intptr_t)out_array;
  EXPECT(call(&env, NULL, copy_last_word, in_array, from, out_array, to, words));
  EXPECT(out[2] == 37 + !!in_array + !!out_array && held == 0);
}

// This JVM hands out copies, and may or may not say so.
static uint8_t copies[2], admits_copying;
static int put_back;

static void *hold_copy(void *env, void *array, uint8_t *is_copy) {
  (void)env, (void)array;
  if (is_copy) *is_copy = admits_copying;
  return &copies[held++];
}

static void release_copy(void *env, void *array, void *elements, int mode) {
  (void)env, (void)array, (void)elements;
  held--;
  put_back += mode == 0;
}

CHECK(a_copy_of_an_array_is_noticed_and_never_put_back, 1) {
  void *table[224] = {[204] = get_words, [222] = hold, [223] = release}, *env = table;
  uint8_t (*call)(void *, void *, void *, void *, int64_t, void *, int64_t, void *) =
      function("Java_io_zarrjet_io_memory_Trampoline_callOnArrays");
  int64_t words[10] = {0};
  EXPECT(call(&env, NULL, NULL, words, 0, words, 0, words));
  table[222] = hold_copy, table[223] = release_copy;
  EXPECT(!call(&env, NULL, NULL, words, 0, words, 0, words));
  admits_copying = 1;
  EXPECT(!call(&env, NULL, copy_last_word, words, 0, words, 0, words));
  EXPECT(held == 0 && put_back == 0 && copies[1] == 0);
}

static void get_bytes(void *env, uint8_t *array, int start, int count, uint8_t *bytes) {
  (void)env;
  memcpy(bytes, array + start, count);
}

static void set_bytes(void *env, uint8_t *array, int start, int count, uint8_t *bytes) {
  (void)env;
  memcpy(array + start, bytes, count);
}

static int64_t mark_and_measure(char *text, int64_t mark, int64_t c, int64_t d, char *last) {
  *last = mark;
  return (uintptr_t)text % 8 == 0 ? (int64_t)strlen(text) + c + d : -1;
}

CHECK(a_function_works_on_a_copy_that_ends_in_a_zero, 20) {
  void *table[224] = {[200] = get_bytes, [208] = set_bytes}, *env = table;
  int64_t (*call)(void *, void *, void *, void *, int, int, int64_t, int64_t, int64_t, int64_t, int64_t) =
      function("Java_io_zarrjet_io_memory_Trampoline_callOnCopy");
  char text[2049];
  int size = between(0, 1) ? 2048 : between(1, 2048);
  memset(text, 'a', sizeof text);
  EXPECT(call(&env, NULL, mark_and_measure, text, size, 1 | 1 << 4, 0, 'b', 5, 6, size - 1) == size + 11);
  EXPECT(text[size - 1] == 'b' && text[size] == 'a');
}
