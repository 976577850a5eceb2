#include "export/readme.h"

#include "base/path.h"

#include <string.h>

enum { LONGEST_SHOWN = 12000, MOST_OUTPUT_LINES = 40, MOST_ORIGINS = 3 };

// More backticks than the text has in a row, so that it stays text.
static const char *fence_for(Arena *arena, const char *text, const char *least)
{
    const char *fence = least;
    while (strstr(text, fence))
        fence = format(arena, "%s`", fence);
    return fence;
}

static const char *as_code(Arena *arena, const char *text)
{
    text = replace_all(arena, printable(arena, text, strlen(text)), "\n", " ");
    const char *fence = fence_for(arena, text, "`"), *space = fence[1] ? " " : "";
    return format(arena, "%s%s%s%s%s", fence, space, text, space, fence);
}

static void add_block(Text *out, const char *language, const char *text)
{
    const char *fence = fence_for(out->arena, text, "```");
    if (language[strspn(language, "abcdefghijklmnopqrstuvwxyz")])
        language = "";
    text_format(out, "\n%s%s\n%s%s%s\n", fence, language, text, ends_with(text, "\n") ? "" : "\n",
                fence);
}

static void add_fault(Text *out, const Export *export, const Lane *lane)
{
    Arena *arena = out->arena;
    const Mismatch *mismatch = &export->mismatch;
    const Cause *cause = &export->original.explanation.cause;
    text_format(out, "# %s on %s: %s\n", lane->runtime->name, lane_get(arena, lane, KEY_CPU),
                as_code(arena, export->summary));
    if (mismatch->subject)
        add_block(out, "",
                  format(arena, "%s\nexpected  %s\nreceived  %s", mismatch->subject,
                         mismatch->expected, mismatch->received));
    else
        text_format(out, "\nThe commands below should succeed. They end with %s.\n",
                    export->ending);
    if (export->places)
        text_format(out, "\n%s.\n", export->places);
    if (cause->summary)
        text_format(out, "\nThe evidence points to this: %s\n", as_code(arena, cause->summary));
}

static void add_files(Text *out, const Bundle *bundle)
{
    Arena *arena = out->arena;
    Strings attached = {.arena = arena};
    for (EACH(const BundledFile, file, bundle->files, bundle->count)) {
        const char *text = printable(arena, file->bytes, file->size);
        if (file->is_support || file->size > LONGEST_SHOWN || !equal(text, file->bytes)) {
            if (!equal(file->name, "run.sh"))
                strings_add(&attached, as_code(arena, file->name));
            continue;
        }
        const char *extension = path_extension(file->name);
        text_format(out, "\n%s:\n", as_code(arena, file->name));
        add_block(out, *extension ? extension + 1 : "", text);
    }
    if (attached.count)
        text_format(out, "\nIt also needs these files from the same folder: %s.\n",
                    strings_join(arena, &attached, ", "));
}

static void add_output(Text *out, const Export *export)
{
    const char *end = export->output;
    for (int lines = 0; lines < MOST_OUTPUT_LINES && strchr(end, '\n'); lines++)
        end = strchr(end, '\n') + 1;
    if (!*export->output) {
        text_format(out, "\nThey print nothing, and end with %s.\n", export->ending);
        return;
    }
    text_format(out, "\nThey print this, and end with %s:\n", export->ending);
    add_block(out, "",
              strchr(end, '\n')
                  ? format(out->arena, "%.*s...", (int)(end - export->output), export->output)
                  : export->output);
}

static void add_versions(Text *out, const Export *export, const Lane *lane, const json_t *about)
{
    Arena *arena = out->arena;
    const json_t *versions = json_object_get(about, "versions");
    const char *compiler = split_words(arena, lane_get(arena, lane, KEY_CC)).items[0];
    const char *rows[][2] = {
        {"Runtime", json_get_text(versions, "runtime", NULL)},
        {"Revision", json_get_text(about, "revision", NULL)},
        {"Target", full_triple(arena, &lane->settings)},
        {"C compiler",
         strstr(export->script, compiler) ? json_get_text(versions, "compiler", NULL) : NULL},
        {"Emulator", json_get_text(versions, "emulator", NULL)},
    };
    text_add(out, "\n## Versions\n\n");
    for (size_t i = 0; i < COUNT(rows); i++)
        if (rows[i][1])
            text_format(out, "- %s: %s\n", rows[i][0], as_code(arena, rows[i][1]));
    if (lane->route->is_emulated)
        text_add(out, "\nThis was seen under the emulator, and was not tried on hardware.\n");
}

static void add_origins(Text *out, const Explanation *explanation)
{
    if (!explanation->origin_count)
        return;
    text_add(out,
             "\n## Where to look\n\nThese places in the runtime were found by tracing it. They "
             "are leads, the likeliest first.\n\n");
    for (size_t i = 0; i < explanation->origin_count && i < MOST_ORIGINS; i++)
        text_format(out, "%zu. %s\n", i + 1,
                    as_code(out->arena, origin_words(out->arena, &explanation->origins[i])));
    if (*text_or(explanation->origins->why, ""))
        text_format(out, "\nThe reason for the first: %s\n",
                    as_code(out->arena, explanation->origins->why));
}

const char *readme_write(Arena *arena, const Export *export, const Lane *lane, const json_t *about)
{
    Text out = {.arena = arena};
    add_fault(&out, export, lane);
    text_add(&out, "\n## To reproduce\n");
    add_files(&out, &export->bundle);
    text_add(&out, "\nRun these commands in bash:\n");
    add_block(&out, "sh", export->script);
    add_output(&out, export);
    add_versions(&out, export, lane, about);
    add_origins(&out, &export->original.explanation);
    return out.bytes;
}
