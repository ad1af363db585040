// The JNI side of Trampoline.java. It needs nothing of the JVM, and so not jni.h either.
#include <stdint.h>

typedef int64_t word;
typedef word (*function)(word, word, word, word, word, word, word);

word Java_io_zarrjet_io_memory_Trampoline_call(
        void *env, void *type, word target, word a, word b, word c, word d, word e, word f, word g) {
    (void) env;
    (void) type;
    return target ? ((function) target)(a, b, c, d, e, f, g) : 0;
}

// A JNI environment points at a table of functions, whose places the specification fixes.
enum { GET_BYTE_ARRAY_REGION = 200, GET_LONG_ARRAY_REGION = 204, SET_BYTE_ARRAY_REGION = 208 };
enum { GET_ARRAY_CRITICAL = 222, RELEASE_ARRAY_CRITICAL = 223, WITHOUT_COPYING_BACK = 2 };
enum { WORDS = 10, MOST_COPIED = 2048 };

// Calls target(in, out, words). Each address counts from the first element of its Java array, unless that is null.
//
// Returns 0 without calling if an array cannot be held, and an exception is then pending, or if the JVM hands out a copy
// of the output: putting that back would undo what other threads have written. Under -Xcheck:jni, HotSpot copies without
// saying so. To find that out, pass one array twice and no target: the result is whether both lay at one address.
uint8_t Java_io_zarrjet_io_memory_Trampoline_callOnArrays(void ***env, void *type, word target, void *in_array, word in,
                                                          void *out_array, word out, void *word_array) {
  (void)type;
  void *(*hold)(void *, void *, void *) = (*env)[GET_ARRAY_CRITICAL];
  void (*release)(void *, void *, void *, int) = (*env)[RELEASE_ARRAY_CRITICAL];
  void (*get_words)(void *, void *, int, int, word *) = (*env)[GET_LONG_ARRAY_REGION];
  word words[WORDS];
  get_words(env, word_array, 0, WORDS, words);
  void *in_start = in_array ? hold(env, in_array, 0) : 0;
  if (in_array && !in_start) return 0;
  uint8_t is_copy = 0;
  void *out_start = out_array ? hold(env, out_array, &is_copy) : 0;
  int is_held = (!out_array || out_start) && !is_copy && (target || in_start == out_start);
  if (is_held && target) ((function)target)((word)in_start + in, (word)out_start + out, (word)words, 0, 0, 0, 0);
  if (out_start) release(env, out_array, out_start, is_held ? 0 : WITHOUT_COPYING_BACK);
  if (in_start) release(env, in_array, in_start, WITHOUT_COPYING_BACK);
  return is_held;
}

// Calls target(a, b, c, d, e) while a copy of a Java array of bytes, and a zero after them, lie on the stack. Each
// argument whose bit is set in `offsets` counts from that copy's start. The array then takes what the call has left there.
word Java_io_zarrjet_io_memory_Trampoline_callOnCopy(void ***env, void *type, word target, void *array, int size, int offsets,
                                                     word a, word b, word c, word d, word e) {
  (void)type;
  void (*get_bytes)(void *, void *, int, int, void *) = (*env)[GET_BYTE_ARRAY_REGION];
  void (*set_bytes)(void *, void *, int, int, void *) = (*env)[SET_BYTE_ARRAY_REGION];
  word copy[MOST_COPIED / sizeof(word) + 1], arguments[] = {a, b, c, d, e};
  get_bytes(env, array, 0, size, copy);
  ((char *)copy)[size] = 0;
  for (int i = 0; i < 5; i++) arguments[i] += offsets >> i & 1 ? (word)copy : 0;
  word result = ((function)target)(arguments[0], arguments[1], arguments[2], arguments[3], arguments[4], 0, 0);
  set_bytes(env, array, 0, size, copy);
  return result;
}
