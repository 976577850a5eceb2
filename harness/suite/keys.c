#include "suite/keys.h"

#include <string.h>

enum { BOTH = TARGET | RUNTIME };

static const KeyInfo keys[KEY_COUNT] = {
    [KEY_DESCRIPTION] = {"description", BOTH, VALUE_WORD, ""},
    [KEY_LIKE] = {"like", BOTH, VALUE_WORD, ""},
    [KEY_DEFAULT] = {"default", BOTH, VALUE_FLAG, "yes"},
    [KEY_FEATURES] = {"features", BOTH, VALUE_LIST, ""},
    [KEY_TIMEOUT_SCALE] = {"timeout-scale", BOTH, VALUE_NUMBER, "1"},
    [KEY_MEMORY_LIMIT] = {"memory-limit", BOTH, VALUE_NUMBER, "2048"},
    [KEY_FOLDER_LIMIT] = {"folder-limit", BOTH, VALUE_NUMBER, "1024"},
    [KEY_PACKAGES] = {"packages", BOTH, VALUE_LIST, ""},
    [KEY_PROGRAMS] = {"programs", BOTH, VALUE_LIST, ""},
    [KEY_UNSUPPORTED] = {"unsupported", BOTH, VALUE_WORD, ""},
    [KEY_CC] = {"cc", BOTH, VALUE_CODE, ""},
    [KEY_CFLAGS] = {"cflags", BOTH, VALUE_CODE, ""},
    [KEY_LIBS] = {"libs", BOTH, VALUE_CODE, ""},
    [KEY_EXPERIMENT_SECONDS] = {"experiment-seconds", BOTH, VALUE_NUMBER, "2.3"},
    [KEY_EXPERIMENT_RUNS] = {"experiment-runs", BOTH, VALUE_NUMBER, "100"},

    [KEY_TRIPLE] = {"triple", TARGET, VALUE_WORD, ""},
    [KEY_OS] = {"os", TARGET, VALUE_WORD, ""},
    [KEY_CPU] = {"cpu", TARGET, VALUE_WORD, ""},
    [KEY_ROUTE] = {"route", TARGET, VALUE_ROUTE, ""},
    [KEY_CONDA] = {"conda", TARGET, VALUE_LIST, ""},
    [KEY_DEBIAN_ARCH] = {"debian-arch", TARGET, VALUE_WORD, ""},
    [KEY_PREPARE] = {"prepare", TARGET, VALUE_CODE, ""},
    [KEY_SHARED] = {"shared", TARGET, VALUE_CODE, "-shared -fPIC"},
    [KEY_SO] = {"so", TARGET, VALUE_WORD, ".so"},
    [KEY_SELF_CONTAINED] = {"self-contained", TARGET, VALUE_FLAG, "no"},
    [KEY_ABI] = {"abi", RUNTIME, VALUE_WORD, ""},
    [KEY_CODEGEN] = {"codegen", RUNTIME, VALUE_WORD, ""},
    [KEY_AUDIT_IGNORES] = {"audit-ignores", RUNTIME, VALUE_WORD, ""},
    [KEY_BISECT_GOOD] = {"bisect-good", RUNTIME, VALUE_CODE, ""},
    [KEY_BISECT_BAD] = {"bisect-bad", RUNTIME, VALUE_CODE, ""},
    [KEY_BISECT_SUSPECTS] = {"bisect-suspects", RUNTIME, VALUE_LIST, ""},
    [KEY_BISECT_FLAGS] = {"bisect-flags", RUNTIME, VALUE_LIST, ""},
    [KEY_BISECT_FLAG_OFF] = {"bisect-flag-off", RUNTIME, VALUE_CODE, ""},
    [KEY_BISECT_LIST] = {"bisect-list", RUNTIME, VALUE_CODE, ""},
    [KEY_BISECT_LISTED] = {"bisect-listed", RUNTIME, VALUE_WORD, ""},
    [KEY_BISECT_ONLY] = {"bisect-only", RUNTIME, VALUE_CODE, ""},
    [KEY_PORTABLE_BUILD] = {"portable-build", RUNTIME, VALUE_FLAG, "no"},
    [KEY_EXPORT] = {"export", TARGET, VALUE_CODE, "-rdynamic"},
    [KEY_LIBRARY_PATH] = {"library-path", TARGET, VALUE_WORD, "LD_LIBRARY_PATH"},
    [KEY_EMITTER] = {"emitter", TARGET, VALUE_WORD, ""},
    [KEY_CONTEXT] = {"context", TARGET, VALUE_WORD, ""},
    [KEY_STACK] = {"stack", TARGET, VALUE_WORD, ""},
    [KEY_MEMORY] = {"memory", TARGET, VALUE_WORD, ""},
    [KEY_REGISTERS] = {"registers", TARGET, VALUE_WORD, ""},
    [KEY_SHIM] = {"shim", TARGET, VALUE_WORD, ""},
    [KEY_AUDIT] = {"audit", TARGET, VALUE_WORD, ""},
    [KEY_AUDIT_CC] = {"audit-cc", TARGET, VALUE_CODE, ""},
    [KEY_AUDIT_CFLAGS] = {"audit-cflags", TARGET, VALUE_CODE, ""},
    [KEY_SYSROOT] = {"sysroot", TARGET, VALUE_WORD, ""},
    [KEY_EMULATOR] = {"emulator", TARGET, VALUE_CODE, ""},
    [KEY_HOST] = {"host", TARGET, VALUE_WORD, ""},
    [KEY_SHELL] = {"shell", TARGET, VALUE_CODE, ""},
    [KEY_HOST_CPUS] = {"host-cpus", TARGET, VALUE_LIST, ""},
    [KEY_HOST_FOLDER] = {"host-folder", TARGET, VALUE_WORD, ""},
    [KEY_CC_ON_HOST] = {"cc-on-host", TARGET, VALUE_FLAG, "no"},
    [KEY_AGENT_CC] = {"agent-cc", TARGET, VALUE_CODE, ""},
    [KEY_CONNECT_TIMEOUT] = {"connect-timeout", TARGET, VALUE_NUMBER, "60"},
    [KEY_LINK_TIMEOUT] = {"link-timeout", TARGET, VALUE_NUMBER, "30"},
    [KEY_JOBS] = {"jobs", TARGET, VALUE_NUMBER, ""},
    [KEY_MACHINE] = {"machine", TARGET, VALUE_CODE, ""},
    [KEY_ACCELERATOR] = {"accelerator", TARGET, VALUE_WORD, "tcg"},
    [KEY_GUEST_PACKAGES] = {"guest-packages", TARGET, VALUE_LIST, ""},
    [KEY_KERNEL_OPTIONS] = {"kernel-options", TARGET, VALUE_WORD, ""},
    [KEY_IMAGE] = {"image", TARGET, VALUE_WORD, ""},
    [KEY_IMAGE_USER] = {"image-user", TARGET, VALUE_WORD, "root"},
    [KEY_GUEST_BUILDER] = {"guest-builder", TARGET, VALUE_WORD, ""},
    [KEY_RELEASE] = {"release", TARGET, VALUE_WORD, ""},
    [KEY_MIRROR] = {"mirror", TARGET, VALUE_WORD, ""},
    [KEY_CROSS_CC] = {"cross-cc", TARGET, VALUE_CODE, ""},
    [KEY_HOST_PATH] = {"host-path", TARGET, VALUE_WORD, ""},
    [KEY_HOST_PREFIXES] = {"host-prefixes", TARGET, VALUE_WORD, ""},
    [KEY_GDBSERVER_FROM] = {"gdbserver-from", TARGET, VALUE_WORD, ""},
    [KEY_TRACER] = {"tracer", TARGET, VALUE_WORD, ""},
    [KEY_PRELOAD] = {"preload", TARGET, VALUE_WORD, "LD_PRELOAD"},
    [KEY_KERNEL_REGISTERS] = {"kernel-registers", TARGET, VALUE_WORD, ""},
    [KEY_CONTEXT_REGISTERS] = {"context-registers", TARGET, VALUE_WORD, ""},
    [KEY_SIGNALS] = {"signals", TARGET, VALUE_WORD, ""},
    [KEY_SIGNAL_CODES] = {"signal-codes", TARGET, VALUE_WORD, ""},
    [KEY_TRAPS_WITHOUT_ADDRESS] = {"traps-without-address", TARGET, VALUE_WORD, ""},
    [KEY_CORE_OWNER] = {"core-owner", TARGET, VALUE_WORD, ""},
    [KEY_CORE_NOTES] = {"core-notes", TARGET, VALUE_WORD, ""},

    [KEY_EXTENSIONS] = {"extensions", RUNTIME, VALUE_LIST, ""},
    [KEY_DEFAULT_VARIANT] = {"default-variant", RUNTIME, VALUE_WORD, "default"},
    [KEY_ROOT] = {"root", RUNTIME, VALUE_WORD, "/usr"},
    [KEY_BINARY] = {"binary", RUNTIME, VALUE_WORD, ""},
    [KEY_BUILD_BINARY] = {"build-binary", RUNTIME, VALUE_WORD, ""},
    [KEY_COMPILE] = {"compile", RUNTIME, VALUE_CODE, ""},
    [KEY_EXEC] = {"exec", RUNTIME, VALUE_CODE, ""},
    [KEY_OPTIONS] = {"options", RUNTIME, VALUE_CODE, ""},
    [KEY_ENVIRONMENT] = {"environment", RUNTIME, VALUE_CODE, ""},
    [KEY_VERSION] = {"version", RUNTIME, VALUE_CODE, ""},
    [KEY_SYSROOT_PACKAGES] = {"sysroot-packages", RUNTIME, VALUE_LIST, ""},
    [KEY_SYSROOT_ARCHITECTURES] = {"sysroot-architectures", RUNTIME, VALUE_LIST, ""},
    [KEY_DEBUG_SIGNALS] = {"debug-signals", RUNTIME, VALUE_LIST, ""},
    [KEY_DEBUG_OPTIONS] = {"debug-options", RUNTIME, VALUE_CODE, ""},
    [KEY_DEBUG_ENVIRONMENT] = {"debug-environment", RUNTIME, VALUE_CODE, ""},
    [KEY_DEBUG_SCRIPT] = {"debug-script", RUNTIME, VALUE_WORD, ""},
    [KEY_DEBUG_METHOD] = {"debug-method", RUNTIME, VALUE_WORD, ""},
    [KEY_WATCH_ENVIRONMENT] = {"watch-environment", RUNTIME, VALUE_CODE, ""},
    [KEY_SYSROOT_ALLOWS] = {"sysroot-allows", RUNTIME, VALUE_LIST, ""},
    [KEY_DOWNLOAD] = {"download", RUNTIME, VALUE_CODE, ""},
    [KEY_SYSROOT_SUITE] = {"sysroot-suite", RUNTIME, VALUE_WORD, "bookworm"},
    [KEY_CHILDREN] = {"children", RUNTIME, VALUE_FLAG, "no"},
    [KEY_ONLY_ON_REQUEST] = {"only-on-request", RUNTIME, VALUE_FLAG, "no"},
    [KEY_DOWNLOADS_TREE] = {"downloads-tree", RUNTIME, VALUE_FLAG, "no"},

    [KEY_TARGET] = {"target", 0, VALUE_WORD, ""},
    [KEY_RUNTIME] = {"runtime", 0, VALUE_WORD, ""},
    [KEY_VARIANT] = {"variant", 0, VALUE_WORD, ""},
    [KEY_DEBUG_SCOPE] = {"debug-scope", 0, VALUE_WORD, ""},
    [KEY_DEBUG_MEMBER] = {"debug-member", 0, VALUE_WORD, ""},
    [KEY_HOST_OS] = {"host-os", 0, VALUE_WORD, ""},
    [KEY_HOST_CPU] = {"host-cpu", 0, VALUE_WORD, ""},
    [KEY_INSTALLED] = {"installed", 0, VALUE_WORD, ""},
    [KEY_CACHE] = {"cache", 0, VALUE_WORD, ""},
    [KEY_PREPARED] = {"prepared", 0, VALUE_WORD, ""},
    [KEY_TARGET_CC] = {"target-cc", 0, VALUE_CODE, ""},
    [KEY_LAST_CFLAGS] = {"last-cflags", 0, VALUE_CODE, ""},
    [KEY_METHOD_LIST] = {"method-list", 0, VALUE_WORD, ""},
    [KEY_WORKTREE] = {"worktree", 0, VALUE_WORD, ""},
    [KEY_GUEST] = {"guest", 0, VALUE_WORD, ""},
    [KEY_DOWNLOADED] = {"downloaded", 0, VALUE_WORD, ""},
    [KEY_SSH_CONFIG] = {"ssh-config", 0, VALUE_WORD, ""},
    [KEY_SHIPPED] = {"shipped", 0, VALUE_WORD, ""},
    [KEY_OWN_SYSROOT] = {"own-sysroot", 0, VALUE_WORD, ""},
    [KEY_EMULATORS] = {"emulators", 0, VALUE_WORD, ""},
    [KEY_BRINGUP] = {"bringup", 0, VALUE_WORD, ""},
    [KEY_PATH] = {"path", 0, VALUE_WORD, ""},
};

const KeyInfo *key_info(Key key)
{
    return &keys[key];
}

const char *key_in_braces(const char *key)
{
    return starts_with(key, DEFINE_PREFIX) ? key + strlen(DEFINE_PREFIX) : key;
}

const KeyInfo *key_find(const char *name)
{
    for (size_t i = 0; i < COUNT(keys); i++)
        if (equal(keys[i].name, name))
            return &keys[i];
    return NULL;
}

Strings key_names(Arena *arena, unsigned nouns)
{
    Strings names = {.arena = arena};
    for (size_t i = 0; i < COUNT(keys); i++)
        if (!nouns || keys[i].nouns & nouns)
            strings_add(&names, keys[i].name);
    return names;
}

const char *noun_name(Noun noun)
{
    return noun == TARGET ? "target" : "runtime";
}
