// Copies a compiled leaf function, so that it needs no emitter.
// UNSUPPORTED: route=build-only
// RUN: %cc -O1 -falign-functions=16 %s -o %t || %cc -O1 %s -o %t
// RUN: for way in rwx mprotect heap dual-mapping; do %run %t $way || echo fact code-$way no; done
#include "fact.h"

#include <fcntl.h>
#ifdef _AIX
#include <sys/cache.h>
#endif

// Under NetBSD's PaX, a mapping can gain only the rights that mmap was told to expect.
#ifndef PROT_MPROTECT
#define PROT_MPROTECT(rights) 0
#endif

enum { SIZE = 1 << 16, CODE_SIZE = 64 };

static int (*volatile callable)(void);
static volatile int result;

static int first(void)
{
    return 41;
}

static int second(void)
{
    return 42;
}

static void call(void)
{
    result = callable();
}

static void flush(char *code)
{
#ifdef _AIX
    _sync_cache_range(code, CODE_SIZE);
#else
    __builtin___clear_cache(code, code + CODE_SIZE);
#endif
}

// Whether `function`, written at `writable`, gives `expected` when it is run from `code`.
static int runs(int (*volatile function)(void), int expected, char *writable, char *code,
                int protect)
{
    static volatile uintptr_t descriptor[3];
    uintptr_t entry = has_descriptors() ? *(uintptr_t *)(uintptr_t)function : (uintptr_t)function;
    // Bit 0 of a pointer selects Thumb on ARM, where it is no part of the address.
    uintptr_t mode = entry & 1;
    if (writable == MAP_FAILED || code == MAP_FAILED)
        return 0;
    memcpy(writable, (char *)(entry - mode), CODE_SIZE);
    if (protect && mprotect(code, SIZE, PROT_READ | PROT_EXEC) != 0)
        return 0;
    flush(writable);
    flush(code);
    descriptor[0] = (uintptr_t)code + mode;
    callable = (int (*)(void))(has_descriptors() ? (uintptr_t)descriptor : descriptor[0]);
    return !signal_from(call) && result == expected;
}

static int dual_mapping_works(void)
{
    int file = open("code", O_RDWR | O_CREAT, 0700);
    if (file < 0 || ftruncate(file, SIZE) != 0)
        return 0;
    char *writable = mmap(NULL, SIZE, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    char *code = mmap(NULL, SIZE, PROT_READ | PROT_EXEC, MAP_SHARED, file, 0);
    return runs(first, 41, writable, code, 0) && runs(second, 42, writable, code, 0);
}

int main(int count, char **words)
{
    static char *heap;
    check(count == 2, "a way is named");
    int rwx = strcmp(words[1], "rwx") == 0, protect = strcmp(words[1], "mprotect") == 0, works;
    if (rwx || protect) {
        char *code =
            mmap(NULL, SIZE, PROT_READ | PROT_WRITE | (rwx ? PROT_EXEC : PROT_MPROTECT(PROT_EXEC)),
                 MAP_PRIVATE | MAP_ANON, -1, 0);
        works = runs(first, 41, code, code, protect);
    } else if (strcmp(words[1], "heap") == 0) {
        heap = malloc(CODE_SIZE);
        works = heap && runs(first, 41, heap, heap, 0);
    } else {
        works = dual_mapping_works();
    }
    printf("fact code-%s %s\n", words[1], works ? "yes" : "no");
    return 0;
}
