#include "run/expected.h"

#include "base/path.h"

#include <string.h>

#define CAPTURE "%exec > %t.out 2>&1; status=$?; "
#define SHOW_AND_FAIL "{ cat %t.out; exit $status; }"

static const char must_succeed[] = CAPTURE "test $status = 0 || " SHOW_AND_FAIL;

// MLton's and LLVM's suites make the exit status part of the output.
static const char mlton_way[] =
    CAPTURE "test $status = 0 || { grep -q '^Nonzero exit status' %{expected} && "
            "echo 'Nonzero exit status.' >> %t.out; } || " SHOW_AND_FAIL;
static const char llvm_way[] =
    CAPTURE "echo \"exit $status\" >> %t.out; "
            "test $status -lt 128 || grep -q \"exit $status\" %{expected} || " SHOW_AND_FAIL;

// From the most particular on: TARGET, CPU-OS, CPU, OS, and last none.
static Strings platform_names(Arena *arena, const Workspace *workspace)
{
    const char *os = workspace_get(arena, workspace, KEY_OS);
    Strings cpus = cpu_spellings(arena, workspace_get(arena, workspace, KEY_INSTALLED),
                                 workspace_get(arena, workspace, KEY_CPU));
    Strings names = {.arena = arena};
    strings_add(&names, format(arena, ".%s", workspace_get(arena, workspace, KEY_TARGET)));
    for (size_t i = 0; i < cpus.count; i++)
        strings_add(&names, format(arena, ".%s-%s", cpus.items[i], os));
    for (size_t i = 0; i < cpus.count; i++)
        strings_add(&names, format(arena, ".%s", cpus.items[i]));
    strings_add_all(&names, WORDS(format(arena, ".%s", os), ""));
    return names;
}

static const char *first_file(Arena *arena, const char *const *stems, const Strings *middles,
                              const char *end)
{
    for (size_t i = 0; i < middles->count; i++)
        for (const char *const *stem = stems; *stem; stem++) {
            const char *path = format(arena, "%s%s%s", *stem, middles->items[i], end);
            if (path_exists(path) && !is_folder(path))
                return path;
        }
    return NULL;
}

Expected expected_find(Arena *arena, const Workspace *workspace)
{
    const char *source = workspace->source;
    const char *const *stems =
        WORDS(source, copy_bytes(arena, source, strlen(source) - strlen(path_extension(source))));
    Strings platforms = platform_names(arena, workspace);
    Strings references =
        split_words(arena, strings_have(&workspace->features, "big-endian")
                               ? ".reference_output.big-endian .reference_output"
                               : ".reference_output.little-endian .reference_output");
    const char *path = first_file(arena, stems, &platforms, ".ok");
    if (path)
        return (Expected){path, mlton_way};
    path = first_file(arena, stems, &platforms, ".expected");
    if (path)
        return (Expected){path, must_succeed};
    return (Expected){first_file(arena, stems, &references, ""), llvm_way};
}
