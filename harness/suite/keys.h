// The keys of target.ini and runtime.ini. docs/reference.md describes them.
#ifndef SUITE_KEYS_H
#define SUITE_KEYS_H

#include "base/text.h"

// Code names a key by one of these, so that a slip does not compile.
typedef enum {
    // Of both files.
    KEY_DESCRIPTION,
    KEY_LIKE,
    KEY_DEFAULT,
    KEY_FEATURES,
    KEY_TIMEOUT_SCALE,
    KEY_MEMORY_LIMIT,
    KEY_FOLDER_LIMIT,
    KEY_PACKAGES,
    KEY_PROGRAMS,
    KEY_UNSUPPORTED,
    KEY_CC,
    KEY_CFLAGS,
    KEY_LIBS,
    KEY_EXPERIMENT_SECONDS,
    KEY_EXPERIMENT_RUNS,
    // Of target.ini.
    KEY_TRIPLE,
    KEY_OS,
    KEY_CPU,
    KEY_ROUTE,
    KEY_CONDA,
    KEY_DEBIAN_ARCH,
    KEY_PREPARE,
    KEY_SHARED,
    KEY_SO,
    KEY_SELF_CONTAINED,
    KEY_EXPORT,
    KEY_LIBRARY_PATH,
    KEY_EMITTER,
    KEY_CONTEXT,
    KEY_STACK,
    KEY_MEMORY,
    KEY_REGISTERS,
    KEY_SHIM,
    KEY_AUDIT,
    KEY_AUDIT_CC,
    KEY_AUDIT_CFLAGS,
    KEY_SYSROOT,
    KEY_EMULATOR,
    KEY_HOST,
    KEY_SHELL,
    KEY_HOST_CPUS,
    KEY_HOST_FOLDER,
    KEY_CC_ON_HOST,
    KEY_AGENT_CC,
    KEY_CONNECT_TIMEOUT,
    KEY_LINK_TIMEOUT,
    KEY_JOBS,
    KEY_MACHINE,
    KEY_ACCELERATOR,
    KEY_GUEST_PACKAGES,
    KEY_KERNEL_OPTIONS,
    KEY_IMAGE,
    KEY_IMAGE_USER,
    KEY_GUEST_BUILDER,
    KEY_RELEASE,
    KEY_MIRROR,
    KEY_CROSS_CC,
    KEY_HOST_PATH,
    KEY_HOST_PREFIXES,
    KEY_GDBSERVER_FROM,
    KEY_TRACER,
    KEY_PRELOAD,
    KEY_KERNEL_REGISTERS,
    KEY_CONTEXT_REGISTERS,
    KEY_SIGNALS,
    KEY_SIGNAL_CODES,
    KEY_TRAPS_WITHOUT_ADDRESS,
    KEY_CORE_OWNER,
    KEY_CORE_NOTES,
    // Of runtime.ini.
    KEY_ABI,
    KEY_CODEGEN,
    KEY_AUDIT_IGNORES,
    KEY_BISECT_GOOD,
    KEY_BISECT_BAD,
    KEY_BISECT_SUSPECTS,
    KEY_BISECT_FLAGS,
    KEY_BISECT_FLAG_OFF,
    KEY_BISECT_LIST,
    KEY_BISECT_LISTED,
    KEY_BISECT_ONLY,
    KEY_PORTABLE_BUILD,
    KEY_EXTENSIONS,
    KEY_DEFAULT_VARIANT,
    KEY_ROOT,
    KEY_BINARY,
    KEY_BUILD_BINARY,
    KEY_COMPILE,
    KEY_EXEC,
    KEY_OPTIONS,
    KEY_ENVIRONMENT,
    KEY_VERSION,
    KEY_SYSROOT_PACKAGES,
    KEY_SYSROOT_ARCHITECTURES,
    KEY_DEBUG_SIGNALS,
    KEY_DEBUG_OPTIONS,
    KEY_DEBUG_ENVIRONMENT,
    KEY_DEBUG_SCRIPT,
    KEY_DEBUG_METHOD,
    KEY_WATCH_ENVIRONMENT,
    KEY_SYSROOT_ALLOWS,
    KEY_DOWNLOAD,
    KEY_SYSROOT_SUITE,
    KEY_CHILDREN,
    KEY_ONLY_ON_REQUEST,
    KEY_DOWNLOADS_TREE,
    // Set by the harness, for %{name} in a value or a RUN line.
    KEY_TARGET,
    KEY_RUNTIME,
    KEY_VARIANT,
    KEY_DEBUG_SCOPE,
    KEY_DEBUG_MEMBER,
    KEY_HOST_OS,
    KEY_HOST_CPU,
    KEY_INSTALLED,
    KEY_CACHE,
    KEY_PREPARED,
    KEY_TARGET_CC,
    KEY_LAST_CFLAGS,
    KEY_WORKTREE,
    KEY_METHOD_LIST,
    KEY_GUEST,
    KEY_DOWNLOADED,
    KEY_SSH_CONFIG,
    KEY_SHIPPED,
    KEY_OWN_SYSROOT,
    KEY_EMULATORS,
    KEY_BRINGUP,
    KEY_PATH,
    KEY_COUNT
} Key;

#define DEFINE_PREFIX "define-"

typedef enum { TARGET = 1, RUNTIME = 2 } Noun;

typedef enum {
    VALUE_WORD,   // one word or path, quoted when it is put in a command
    VALUE_CODE,   // shell words, put in as they are
    VALUE_LIST,   // words; a later setting adds to an earlier one
    VALUE_NUMBER, // above zero
    VALUE_FLAG,   // yes or no
    VALUE_ROUTE,
} ValueKind;

typedef struct {
    const char *name;
    unsigned nouns; // the files that may set it; 0 if only the harness does
    ValueKind kind;
    const char *fallback; // its value where nothing sets it
} KeyInfo;

const KeyInfo *key_info(Key key);
const KeyInfo *key_find(const char *name);       // NULL if there is none
Strings key_names(Arena *arena, unsigned nouns); // 0: every key
const char *key_in_braces(const char *key);      // the NAME of %{NAME}, for a key as files write it
const char *noun_name(Noun noun);

#endif
