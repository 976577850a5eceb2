// What POSIX does not offer. system.c uses Linux's calls, and falls back where they are missing.
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include "base/arena.h"

#include <sys/types.h>

// The running program's own file; `argv0` is the fallback. NULL if it cannot be found.
const char *system_own_path(Arena *arena, const char *argv0);

// From now on, a descendant whose parent dies becomes a child of this process.
void system_adopt_orphans(void);

// Kills and reaps every child of this process, and so every adopted descendant.
void system_kill_children(void);

// The same for the children that are in another session, but for those that `is_wanted` claims.
void system_kill_strays(bool (*is_wanted)(pid_t child, const void *context), const void *context);

// The bytes that this process's descendants have in use, apart from mapped files; 0 where that cannot be known.
double system_memory_of_descendants(void);

// As /proc/PID/maps has it; "" where that cannot be known.
char *system_memory_map(Arena *arena, pid_t process);

// From now on, the newer calls that take a path fail with ENOSYS in this process and its descendants,
// so that libc and qemu use the older ones.
void system_hide_newer_path_calls(void);

// Another path for a folder, of letters, digits and slashes, which holds for as long as this process
// lasts. NULL where there can be none.
const char *system_folder_alias(Arena *arena, const char *folder);

int system_processors(void);

// Whether `path` stands for a stream that this process was given, as a shell's <(...) does.
bool system_names_own_stream(const char *path);

// Whose a file is, by the folder at the top of its absolute path.
typedef enum {
    OWNER_USER,
    OWNER_SYSTEM, // it was installed with the system
    OWNER_ADD_ON, // it belongs to software that another machine of this system need not have
    OWNER_KERNEL, // it is made up as the system runs
} Owner;

Owner system_owner(const char *path);

// Whether a module is the dynamic linker, a part of the C library, or the compiler's support library.
bool system_is_c_library(const char *path);

// Whether every machine of this system has a file of its own there.
bool system_provides(const char *path);

#endif
