#include "suite/keys.h"

enum { BOTH = TARGET | RUNTIME };

static const Key keys[] = {
    {"description", BOTH, VALUE_WORD, ""},
    {"like", BOTH, VALUE_WORD, ""},
    {"default", BOTH, VALUE_FLAG, "yes"},
    {"features", BOTH, VALUE_LIST, ""},
    {"timeout-scale", BOTH, VALUE_NUMBER, "1"},
    {"memory-limit", BOTH, VALUE_NUMBER, "2048"},
    {"folder-limit", BOTH, VALUE_NUMBER, "1024"},
    {"packages", BOTH, VALUE_LIST, ""},
    {"programs", BOTH, VALUE_LIST, ""},
    {"unsupported", BOTH, VALUE_WORD, ""},
    {"cc", BOTH, VALUE_CODE, ""},
    {"cflags", BOTH, VALUE_CODE, ""},
    {"libs", BOTH, VALUE_CODE, ""},

    {"triple", TARGET, VALUE_WORD, ""},
    {"os", TARGET, VALUE_WORD, ""},
    {"cpu", TARGET, VALUE_WORD, ""},
    {"route", TARGET, VALUE_ROUTE, ""},
    {"conda", TARGET, VALUE_LIST, ""},
    {"debian-arch", TARGET, VALUE_WORD, ""},
    {"prepare", TARGET, VALUE_CODE, ""},
    {"shared", TARGET, VALUE_CODE, "-shared -fPIC"},
    {"so", TARGET, VALUE_WORD, ".so"},
    {"self-contained", TARGET, VALUE_FLAG, "no"},
    {"abi", RUNTIME, VALUE_WORD, ""},
    {"bisect-good", RUNTIME, VALUE_CODE, ""},
    {"bisect-bad", RUNTIME, VALUE_CODE, ""},
    {"bisect-suspects", RUNTIME, VALUE_LIST, ""},
    {"bisect-flags", RUNTIME, VALUE_LIST, ""},
    {"bisect-flag-off", RUNTIME, VALUE_CODE, ""},
    {"bisect-list", RUNTIME, VALUE_CODE, ""},
    {"bisect-listed", RUNTIME, VALUE_WORD, ""},
    {"bisect-only", RUNTIME, VALUE_CODE, ""},
    {"portable-build", RUNTIME, VALUE_FLAG, "no"},
    {"export", TARGET, VALUE_CODE, "-rdynamic"},
    {"library-path", TARGET, VALUE_WORD, "LD_LIBRARY_PATH"},
    {"emitter", TARGET, VALUE_WORD, ""},
    {"context", TARGET, VALUE_WORD, ""},
    {"stack", TARGET, VALUE_WORD, ""},
    {"memory", TARGET, VALUE_WORD, ""},
    {"registers", TARGET, VALUE_WORD, ""},
    {"sysroot", TARGET, VALUE_WORD, ""},
    {"emulator", TARGET, VALUE_CODE, ""},
    {"host", TARGET, VALUE_WORD, ""},
    {"shell", TARGET, VALUE_CODE, ""},
    {"host-cpus", TARGET, VALUE_LIST, ""},
    {"host-folder", TARGET, VALUE_WORD, ""},
    {"cc-on-host", TARGET, VALUE_FLAG, "no"},
    {"agent-cc", TARGET, VALUE_CODE, ""},
    {"connect-timeout", TARGET, VALUE_NUMBER, "60"},
    {"link-timeout", TARGET, VALUE_NUMBER, "30"},
    {"jobs", TARGET, VALUE_NUMBER, ""},
    {"machine", TARGET, VALUE_CODE, ""},
    {"accelerator", TARGET, VALUE_WORD, "tcg"},
    {"guest-packages", TARGET, VALUE_LIST, ""},
    {"kernel-options", TARGET, VALUE_WORD, ""},
    {"image", TARGET, VALUE_WORD, ""},
    {"image-user", TARGET, VALUE_WORD, "root"},

    {"extensions", RUNTIME, VALUE_LIST, ""},
    {"default-variant", RUNTIME, VALUE_WORD, "default"},
    {"root", RUNTIME, VALUE_WORD, "/usr"},
    {"binary", RUNTIME, VALUE_WORD, ""},
    {"build-binary", RUNTIME, VALUE_WORD, ""},
    {"compile", RUNTIME, VALUE_CODE, ""},
    {"exec", RUNTIME, VALUE_CODE, ""},
    {"options", RUNTIME, VALUE_CODE, ""},
    {"environment", RUNTIME, VALUE_CODE, ""},
    {"version", RUNTIME, VALUE_CODE, ""},
    {"sysroot-packages", RUNTIME, VALUE_LIST, ""},
    {"sysroot-architectures", RUNTIME, VALUE_LIST, ""},
    {"debug-signals", RUNTIME, VALUE_LIST, ""},
    {"debug-options", RUNTIME, VALUE_CODE, ""},
    {"debug-environment", RUNTIME, VALUE_CODE, ""},
    {"debug-script", RUNTIME, VALUE_WORD, ""},
    {"debug-method", RUNTIME, VALUE_WORD, ""},
    {"sysroot-allows", RUNTIME, VALUE_LIST, ""},
    {"download", RUNTIME, VALUE_CODE, ""},
    {"sysroot-suite", RUNTIME, VALUE_WORD, "bookworm"},

    {"target", 0, VALUE_WORD, ""},
    {"runtime", 0, VALUE_WORD, ""},
    {"variant", 0, VALUE_WORD, ""},
    {"debug-scope", 0, VALUE_WORD, ""},
    {"host-os", 0, VALUE_WORD, ""},
    {"host-cpu", 0, VALUE_WORD, ""},
    {"installed", 0, VALUE_WORD, ""},
    {"cache", 0, VALUE_WORD, ""},
    {"prepared", 0, VALUE_WORD, ""},
    {"target-cc", 0, VALUE_CODE, ""},
    {"last-cflags", 0, VALUE_CODE, ""},
    {"worktree", 0, VALUE_WORD, ""},
    {"shipped-version", 0, VALUE_WORD, ""},
    {"guest", 0, VALUE_WORD, ""},
    {"downloaded", 0, VALUE_WORD, ""},
    {"ssh-config", 0, VALUE_WORD, ""},
    {"link", 0, VALUE_WORD, ""},
    {"shipped", 0, VALUE_WORD, ""},
    {"own-sysroot", 0, VALUE_WORD, ""},
    {"bringup", 0, VALUE_WORD, ""},
    {"path", 0, VALUE_WORD, ""},
};

const Key *key_find(const char *name)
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
