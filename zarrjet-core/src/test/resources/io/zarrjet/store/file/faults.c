// Preloaded into a JVM, this makes the C library's file calls fail as those of other file systems do. It reaches the
// JDK's calls and the store's direct ones alike. Faults.java sets the rules.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static struct { char call[16], path[PATH_MAX]; int error, times, seen; } rules[32];
static int count;
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

// A call on a path that starts with `path` fails `times` times. With an error of 0 it is only counted.
int fault_add(const char *call, const char *path, int error, int times) {
    pthread_mutex_lock(&mutex);
    int rule = count++;
    strcpy(rules[rule].call, call);
    strcpy(rules[rule].path, path);
    rules[rule].error = error;
    rules[rule].times = times;
    rules[rule].seen = 0;
    pthread_mutex_unlock(&mutex);
    return rule;
}

int fault_seen(int rule) { return rules[rule].seen; }

void fault_clear(void) { count = 0; }

// Locks a file as another process would, until the descriptor is closed.
int fault_hold(const char *path) {
    int fd = syscall(SYS_openat, AT_FDCWD, path, O_RDWR | O_CREAT, 0644);
    struct flock whole = {.l_type = F_WRLCK};
    if (syscall(SYS_fcntl, fd, F_OFD_SETLK, &whole) == 0) return fd;
    close(fd);
    return -1;
}

void fault_release(int fd) { close(fd); }

static int fails(const char *call, const char *path) {
    int error = 0;
    pthread_mutex_lock(&mutex);
    for (int i = 0; i < count && !error; i++) {
        if (rules[i].times && !strcmp(rules[i].call, call) && !strncmp(path, rules[i].path, strlen(rules[i].path))) {
            rules[i].times--;
            rules[i].seen++;
            error = rules[i].error;
        }
    }
    pthread_mutex_unlock(&mutex);
    if (error) errno = error;
    return error;
}

static const char *path_of(int fd, char *path) {
    char link[32];
    snprintf(link, sizeof link, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(link, path, PATH_MAX - 1);
    path[length < 0 ? 0 : length] = 0;
    return path;
}

static int fails_on(const char *call, int fd) {
    char path[PATH_MAX];
    return count && fails(call, path_of(fd, path));
}

static int is_open(const char *file) {
    char path[PATH_MAX];
    for (int fd = 0; fd < 256; fd++) {
        if (!strcmp(path_of(fd, path), file)) return 1;
    }
    return 0;
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    if (!strcmp(path, "/proc/self/mounts")) path = getenv("FAULTS_MOUNTS");
    if (count) {
        int exists = syscall(SYS_faccessat, AT_FDCWD, path, F_OK) == 0;
        if (fails("open", path) || (!exists && flags & O_CREAT && fails("create", path))
                || (exists && flags & O_ACCMODE && fails("open-to-write", path))) return -1;
    }
    return syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int fcntl(int fd, int command, ...) {
    va_list rest;
    va_start(rest, command);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if ((command == F_SETLK || command == F_OFD_SETLK) && fails_on("lock", fd)) return -1;
    return syscall(SYS_fcntl, fd, command, argument);
}

// The rule "tick" holds the milliseconds that times are rounded down to. All files of one name then share an inode.
int statx(int folder, const char *path, int flags, unsigned mask, struct statx *found) {
    char own[PATH_MAX];
    const char *name = count && !*path ? path_of(folder, own) : path;
    if (fails("stat", name) || syscall(SYS_statx, folder, path, flags, mask, found)) return -1;
    long long tick = fails("tick", name);
    if (tick) {
        long long millis = (found->stx_mtime.tv_sec * 1000 + found->stx_mtime.tv_nsec / 1000000) / tick * tick;
        found->stx_mtime.tv_sec = millis / 1000;
        found->stx_mtime.tv_nsec = millis % 1000 * 1000000;
        for (found->stx_ino = 0; *name; name++) found->stx_ino = found->stx_ino * 31 + *name;
    }
    return 0;
}

int rename(const char *from, const char *to) {
    if (fails("rename", to) || (count && is_open(to) && fails("replace-open", to))) return -1;
    return syscall(SYS_renameat2, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int link(const char *from, const char *to) {
    return fails("link", to) ? -1 : syscall(SYS_linkat, AT_FDCWD, from, AT_FDCWD, to, 0);
}

int unlink(const char *path) { return fails("unlink", path) ? -1 : syscall(SYS_unlinkat, AT_FDCWD, path, 0); }

int access(const char *path, int mode) {
    return mode & W_OK && fails("may-write", path) ? -1 : syscall(SYS_faccessat, AT_FDCWD, path, mode);
}

int mkdir(const char *path, mode_t mode) {
    return fails("create", path) ? -1 : syscall(SYS_mkdirat, AT_FDCWD, path, mode);
}

int fsync(int fd) {
    struct stat found;
    return fails_on(!fstat(fd, &found) && S_ISDIR(found.st_mode) ? "sync-folder" : "sync", fd) ? -1 : 0;
}

int futimens(int fd, const struct timespec times[2]) {
    return fails_on("set-time", fd) ? -1 : syscall(SYS_utimensat, fd, NULL, times, 0);
}

int utimensat(int folder, const char *path, const struct timespec times[2], int flags) {
    return fails("set-time", path) ? -1 : syscall(SYS_utimensat, folder, path, times, flags);
}

ssize_t pread(int fd, void *into, size_t length, off_t position) {
    return fails_on("read", fd) ? -1 : syscall(SYS_pread64, fd, into, length, position);
}

int open64(const char *, int, ...) __attribute__((alias("open")));
int fcntl64(int, int, ...) __attribute__((alias("fcntl")));
ssize_t pread64(int, void *, size_t, off_t) __attribute__((alias("pread")));

// Java finds the functions for direct calls in the C library itself, past whatever is preloaded.
void *dlsym(void *library, const char *name) {
    static const struct { const char *name; void *function; } own[] = {
        {"open", open}, {"fcntl", fcntl}, {"statx", statx}, {"fsync", fsync}, {"futimens", futimens}, {"pread", pread},
        {"mkdir", mkdir}, {"link", link}, {"unlink", unlink}};
    for (size_t i = 0; i < sizeof own / sizeof *own; i++) {
        if (!strcmp(name, own[i].name)) return own[i].function;
    }
    void *(*real)(void *, const char *) = dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.34");
    return real(library, name);
}
