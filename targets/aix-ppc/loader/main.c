// Runs an XCOFF program in a 32-bit PowerPC Linux process.
#include "module.h"
#include "notes.h"
#include "signals.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_USAGE = 2, EXIT_CANNOT_LOAD = 255 };

static void map_page_zero(void)
{
    if (mmap(NULL, getpagesize(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) ==
        MAP_FAILED)
        needs_aix_host("a readable page zero (run qemu-ppc with -B)");
}

int main(int count, char **arguments)
{
    if (count < 2) {
        fputs("usage: loader PROGRAM [ARGUMENT...]\n       loader --list-imports\n", stderr);
        return EXIT_USAGE;
    }
    if (strcmp(arguments[1], "--list-imports") == 0) {
        bridge_list();
        return 0;
    }
    park_thread_pointer();
    notes_start();
    map_page_zero();
    signals_start();
    const struct module *program = module_load_program(arguments[1]);
    const struct descriptor *entry = program ? module_find(program, "main") : NULL;
    if (!entry) {
        fprintf(stderr, "aix-ppc: %s\n", program ? "the program has no main" : module_problem());
        return EXIT_CANNOT_LOAD;
    }
    errno = 0;
    return (int)call_aix(count - 1, (uintptr_t)(arguments + 1), (uintptr_t)environ, entry);
}
