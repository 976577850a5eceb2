// What an agent sends back: frames, as bytes and as a cell takes them. For the second, each line
// is a frame: its type and its data, with @ for the work folder there and ~ for a NUL.
#include "fuzz.h"

#include "base/folder.h"
#include "base/path.h"
#include "route/mirror.h"

#include <assert.h>
#include <string.h>

static void take_frames(Arena *arena, const uint8_t *data, size_t size)
{
    Text buffer = {.arena = arena};
    Frame frame;
    text_add_bytes(&buffer, data, size);
    while (frame_take(&buffer, &frame) == FRAME_TAKEN)
        continue;
}

static void add_frames(Text *stream, char *lines, const char *work_there)
{
    for (const char *line; (line = next_line(&lines)) && *line;) {
        Text data = {.arena = stream->arena};
        for (const char *at = line + 1; *at; at++)
            if (*at == '@')
                text_add(&data, work_there);
            else
                text_add_bytes(&data, *at == '~' ? "" : at, 1);
        if (data.size <= FRAME_PAYLOAD)
            frame_add(stream, (FrameType)*line, 0, data.bytes, data.size);
    }
}

// Nothing may appear beside the work folder, and no link in it may lead out.
static void check_contained(Arena *arena, const char *top, const Workspace *workspace)
{
    assert(folder_list(arena, top).count == 1);
    Strings beside = folder_list(arena, workspace->folder),
            inside = folder_list(arena, workspace->work);
    for (size_t i = 0; i < beside.count; i++)
        assert(equal(beside.items[i], "work") || starts_with(beside.items[i], "mirror"));
    for (size_t i = 0; i < inside.count; i++) {
        const char *real = path_real(arena, path_join(arena, workspace->work, inside.items[i]));
        assert(!real || equal(real, workspace->work) || path_below(real, workspace->work));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Error error;
    take_frames(&arena, data, size);
    const char *top = folder_make_temporary(&arena, &error);
    Workspace workspace =
        workspace_make(&arena, &(Lane){0}, path_join(&arena, top, "cell"), "/case.c");
    Channel channel = {&arena, -1, .received.arena = &arena, .folder = "/there", .home = "/home"};
    Paths paths = paths_make(&arena, &workspace, &channel);
    add_frames(&channel.received, copy_bytes(&arena, data, size),
               paths_there(&paths, workspace.work));
    if (workspace_clear(&workspace, &error))
        mirror_pull(&channel, &workspace, &paths, &error);
    check_contained(&arena, top, &workspace);
    remove_tree(top);
    arena_free(&arena);
    return 0;
}
