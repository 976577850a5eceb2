#include "cache/footprint.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/system.h"
#include "cache/search_path.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { HASHED_SIZE_LIMIT = 4 << 20, INPUT_LIMIT = 100000 };
enum { NOTED_STATE = 1, NOTED_NAMES = 2, NOTED_READ = 4, NOTED_WRITE = 8 };

// No program can change a file and put its ctime back. A user's files go by their bytes, so that a
// fresh checkout finds its builds.
static uint64_t hash_contents(uint64_t hash, const char *path, const struct stat *status)
{
    char stamp[96];
    if (system_owner(path) != OWNER_SYSTEM && status->st_size < HASHED_SIZE_LIMIT)
        return hash_file(hash, path);
    snprintf(stamp, sizeof stamp, "%jx %jx %jx.%lx", (uintmax_t)status->st_ino,
             (uintmax_t)status->st_size, (uintmax_t)status->st_ctim.tv_sec,
             status->st_ctim.tv_nsec);
    return hash_text(hash, stamp);
}

static uint64_t state_at(Arena *arena, const char *path, bool listed)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return 0;
    uint64_t hash = 0;
    if (S_ISLNK(status.st_mode)) {
        const char *target = path_read_link(arena, path);
        hash = hash_text(1, text_or(target, ""));
        if (stat(path, &status) != 0)
            return hash;
    }
    hash = hash_text(hash + status.st_mode, "");
    if (S_ISREG(status.st_mode))
        return hash_contents(hash, path, &status);
    Strings names = listed ? folder_list(arena, path) : (Strings){0};
    for (size_t i = 0; i < names.count; i++)
        hash = hash_text(hash, names.items[i]);
    return hash;
}

uint64_t path_state(const char *work, const char *path, bool listed)
{
    Arena scratch = {0};
    uint64_t state =
        state_at(&scratch, *path == '/' ? path : path_join(&scratch, work, path), listed);
    arena_free(&scratch);
    return state;
}

static const char *portable_path(const Footprint *footprint, const char *path)
{
    if (equal(path, footprint->work))
        return ".";
    const char *below = path_below(path, footprint->work);
    return below ? below + strspn(below, "/") : path;
}

// Returns what had been noted of the path before.
static int note(Footprint *footprint, const char *path, int what)
{
    if (!footprint->touched)
        footprint->touched = json_object();
    json_t *entry = json_object_get(footprint->touched, path);
    int before = (int)json_integer_value(entry);
    if (entry)
        json_integer_set(entry, before | what);
    else
        json_object_set_new_nocheck(footprint->touched, path, json_integer(what));
    return before;
}

static void add_input(Footprint *footprint, const char *path, bool listed)
{
    int what = listed ? NOTED_NAMES : NOTED_STATE;
    if (note(footprint, path, what) & (what | NOTED_WRITE))
        return;
    const char *portable = copy(footprint->arena, portable_path(footprint, path));
    *APPEND(footprint->arena, footprint->inputs, footprint->input_count) =
        (Input){portable, listed, path_state(footprint->work, portable, listed)};
    if (footprint->input_count > INPUT_LIMIT)
        footprint->is_unknown = true;
}

bool asks_the_time(const char *text)
{
    return strstr(text, "__DATE__") || strstr(text, "__TIME__") || strstr(text, "__TIMESTAMP__");
}

// The time is an input that no path shows, and so is what comes out of a pipe. However a program
// came to spell out the time, libc looks for the time zone first.
static bool is_repeatable_source(Footprint *footprint, const char *path)
{
    struct stat status;
    if (strstr(path, "/zoneinfo/") || equal(path, "/etc/localtime"))
        return false;
    if (system_owner(path) == OWNER_SYSTEM || stat(path, &status) != 0)
        return true;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode);
    Arena scratch = {0};
    const char *text = file_read(&scratch, path, HASHED_SIZE_LIMIT, NULL, &(Error){0});
    bool is_repeatable = !text || !asks_the_time(text);
    if (text && reads_search_path(text))
        footprint->reads_search_path = true;
    arena_free(&scratch);
    return is_repeatable;
}

// The folders above the work folder have other names in each run, and say nothing to a compiler.
static bool is_beside_the_point(const Footprint *footprint, const char *path)
{
    if (path_below(footprint->work, path))
        return true;
    if (*footprint->own_cache &&
        (path_below(path, footprint->own_cache) || path_below(path, footprint->real_own_cache)))
        return true;
    return starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/");
}

static bool is_well_known(const Footprint *footprint, const char *program)
{
    for (EACH(const char *, folder, footprint->shipped.items, footprint->shipped.count))
        if (path_below(program, *folder))
            return true;
    return system_owner(program) == OWNER_SYSTEM && !path_below(program, "/usr/local");
}

void footprint_observe(void *context, Touch touch, const char *path)
{
    Footprint *footprint = context;
    bool writes = touch == TOUCH_UPDATE || touch == TOUCH_APPEND || touch == TOUCH_CREATE;
    if (writes && path_below(path, footprint->work) && !strstr(path, "/../") && !path_exists(path))
        strings_add(&footprint->made, copy(footprint->arena, path));
    // A folder above the work folder holds the run's own files, and may be another in the next run.
    if (touch == TOUCH_UNSEEN ||
        (touch == TOUCH_LIST && path_below(footprint->work, path) && !equal(path, footprint->work)))
        footprint->is_unknown = true;
    if (footprint->is_unknown || (touch != TOUCH_LIST && is_beside_the_point(footprint, path)))
        return;
    // The cell's own files, such as its notes, are somewhere else in the next run.
    if (path_below(path, footprint->cell) && !path_below(path, footprint->work) &&
        !equal(path, footprint->work))
        footprint->is_unknown = true;
    // Adding a line to a log elsewhere changes nothing in the cell.
    if (touch == TOUCH_APPEND && !path_below(path, footprint->cell))
        return;
    if (touch == TOUCH_LIST &&
        (equal(path, footprint->work) || !is_beside_the_point(footprint, path)))
        add_input(footprint, path, true);
    if (touch == TOUCH_LIST)
        return;
    // Whether making a file succeeds, or removing one, rests on what was there too.
    add_input(footprint, path, false);
    if (touch == TOUCH_READ && !(note(footprint, path, NOTED_READ) & NOTED_READ) &&
        !is_repeatable_source(footprint, path))
        footprint->is_unknown = true;
    if (touch == TOUCH_RUN && !is_well_known(footprint, path) && may_read_search_path(path))
        footprint->reads_search_path = true;
    if (writes)
        note(footprint, path, NOTED_WRITE);
}

// False if the build changed something outside the work folder. What it made and removed again,
// such as a temporary file, is no longer an input.
static bool sort_out(Footprint *footprint, Input *input, Strings *products)
{
    Arena *arena = footprint->arena;
    const char *path =
        equal(input->path, ".") ? footprint->work : path_join(arena, footprint->work, input->path);
    bool written = json_integer_value(json_object_get(footprint->touched, path)) & NOTED_WRITE;
    bool inside = *input->path != '/';
    // Someone may have edited it while the build ran.
    if (!written)
        return inside || !input->state ||
               path_state(footprint->work, input->path, input->listed) == input->state;
    if (input->listed)
        return true;
    uint64_t now = path_state(footprint->work, input->path, false);
    if (now == input->state) {
        if (!now)
            input->path = NULL;
        return true;
    }
    const char *folder = path_real(arena, path_folder(arena, path));
    const char *real = path_real(arena, path);
    if (!inside || !folder || (real && !path_below(real, footprint->work)))
        return false;
    strings_add(products, input->path);
    return equal(folder, footprint->work) || path_below(folder, footprint->work);
}

bool footprint_finish(Footprint *footprint, Strings *products)
{
    size_t kept = 0;
    for (size_t i = 0; i < footprint->input_count && !footprint->is_unknown; i++) {
        Input input = footprint->inputs[i];
        if (!sort_out(footprint, &input, products))
            footprint->is_unknown = true;
        if (input.path)
            footprint->inputs[kept++] = input;
    }
    footprint->input_count = kept;
    json_decref(footprint->touched);
    footprint->touched = NULL;
    return !footprint->is_unknown;
}
