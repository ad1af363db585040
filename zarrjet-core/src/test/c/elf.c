// What the library's file exports, and what it needs of the system that loads it.

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "check.h"

// glibc 2.17 is the first for ARM64, and the oldest that Java runs on.
enum { NEWEST_GLIBC = 17 };

#ifdef __aarch64__
enum { LARGEST_PAGE = 64 << 10 };
#else
enum { LARGEST_PAGE = 4 << 10 };
#endif

static void check_symbols(const char *file, const Elf64_Shdr *table, const Elf64_Shdr *strings,
                          int (*was_called)(const char *)) {
  const char *names = file + strings->sh_offset;
  const Elf64_Sym *symbols = (const void *)(file + table->sh_offset);
  for (uint64_t i = 0; i < table->sh_size / sizeof *symbols; i++) {
    const char *name = names + symbols[i].st_name;
    // Some linkers export their own _init and _fini.
    if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx && *name != '_' && !was_called(name)) {
      fprintf(stderr, "%s is exported\n", name);
      fail(__FILE__, __LINE__, "no check calls it");
    }
  }
  for (const char *name = names; name < names + strings->sh_size; name += strlen(name) + 1) {
    int minor;
    if (!strncmp(name, "GLIBC_", 6) && (sscanf(name, "GLIBC_2.%d", &minor) != 1 || minor > NEWEST_GLIBC)) {
      fprintf(stderr, "%s is needed\n", name);
      fail(__FILE__, __LINE__, "older systems could not load the library");
    }
  }
}

void check_file(const char *path, int (*was_called)(const char *)) {
  int descriptor = open(path, O_RDONLY), tables = 0;
  const char *file = mmap(NULL, lseek(descriptor, 0, SEEK_END), PROT_READ, MAP_PRIVATE, descriptor, 0);
  EXPECT(file != MAP_FAILED);
  const Elf64_Ehdr *header = (const void *)file;
  const Elf64_Phdr *segments = (const void *)(file + header->e_phoff);
  for (int i = 0; i < header->e_phnum; i++) {
    EXPECT(segments[i].p_type != PT_LOAD || segments[i].p_align >= LARGEST_PAGE);
  }
  const Elf64_Shdr *sections = (const void *)(file + header->e_shoff);
  for (int i = 0; i < header->e_shnum; i++) {
    if (sections[i].sh_type == SHT_DYNSYM) {
      check_symbols(file, &sections[i], &sections[sections[i].sh_link], was_called);
      tables++;
    }
  }
  EXPECT(tables == 1);
}
