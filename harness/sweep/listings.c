#include "base/file.h"
#include "base/path.h"
#include "base/shell.h"
#include "sweep/inquiry.h"

#include <ctype.h>
#include <string.h>

enum { MOST_INSTRUCTIONS = 200 };

// NULL if the runtime has no such key, or if the key needs a name that this sweep's code lacks.
static const Lane *lane_showing_ir(const Inquiries *inquiries)
{
    Arena *arena = inquiries->arena;
    const BatchSetting *setting = &inquiries->sweep->batches.setting;
    Bindings name = {0};
    Strings words = {.arena = arena};
    if (setting->generator->breakpoint)
        bind_word(arena, &name, "{arguments}", setting->generator->breakpoint);
    const char *code = substitute(arena, "%{ir}", &setting->lane->settings, &name, &(Error){0});
    if (!code || strstr(code, "%{") || !shell_split(code, &words) || !words.count)
        return NULL;
    Lane *lane = arena_alloc(arena, sizeof *lane);
    *lane = *setting->lane;
    lane->settings = settings_copy(arena, &lane->settings);
    for (EACH(const char *, word, words.items, words.count)) {
        bool is_variable = isalpha((unsigned char)**word) && strchr(*word, '=');
        settings_add(arena, &lane->settings, is_variable ? KEY_ENVIRONMENT : KEY_OPTIONS,
                     replace_all(arena, shell_quote(arena, *word), "%", "%%"));
    }
    return lane;
}

// Each case has the same extension as its reproducer, by which `debug` takes the cell's lane.
static const Result *run_each(const Inquiries *inquiries, const Lane *lane, Case *subjects)
{
    const Batches *batches = &inquiries->sweep->batches;
    Cell *cells = arena_alloc(inquiries->arena, inquiries->count * sizeof *cells);
    for (size_t i = 0; i < inquiries->count; i++)
        cells[i] = (Cell){.subject = &subjects[i], .lane = lane};
    CellOptions options = {batches->setting.folder, inquiries->hunt->cell.timeout, .keep = true};
    return cells_run_isolated(inquiries->arena, cells, inquiries->count, &options, batches->jobs);
}

static void save_ir(const Inquiries *inquiries, const Lane *lane)
{
    Arena *arena = inquiries->arena;
    Case *subjects = arena_alloc(arena, inquiries->count * sizeof *subjects);
    for (size_t i = 0; i < inquiries->count; i++) {
        const char *reproducer = inquiries->items[i].result->finding.reproducer;
        subjects[i] = (Case){.path = reproducer, .name = path_name(reproducer)};
        case_read(arena, &subjects[i]);
    }
    const Result *runs = run_each(inquiries, lane, subjects);
    for (size_t i = 0; i < inquiries->count; i++) {
        const char *path = format(arena, "%s.ir", subjects[i].path);
        const char *text = format(arena, "%s%s", text_or(result_file(arena, &runs[i], "seen"), ""),
                                  text_or(runs[i].verdict.output, ""));
        if (*text && file_write(path, text, strlen(text), &(Error){0}))
            inquiries->items[i].result->finding.ir = path;
    }
}

static void list_by_debugger(const Inquiries *inquiries)
{
    Arena *arena = inquiries->arena;
    const BatchSetting *setting = &inquiries->sweep->batches.setting;
    Case *subjects = arena_alloc(arena, inquiries->count * sizeof *subjects);
    for (size_t i = 0; i < inquiries->count; i++) {
        const char *reproducer = inquiries->items[i].result->finding.reproducer;
        const char *path =
            format(arena, "%s/listing-%zu%s", setting->folder, i, path_extension(reproducer));
        const char *command = format(arena, "%%{bringup} debug %s --break %s --batch > listing",
                                     shell_quote(arena, reproducer),
                                     shell_quote(arena, setting->generator->breakpoint));
        subjects[i] = case_of_command(arena, path, command, 0);
    }
    const Result *runs = run_each(inquiries, setting->lane, subjects);
    for (size_t i = 0; i < inquiries->count; i++) {
        Strings lines = split(arena, result_file(arena, &runs[i], "listing"), "\n");
        Strings code = {.arena = arena};
        for (size_t at = 0; at < lines.count && code.count < MOST_INSTRUCTIONS; at++) {
            const char *instruction = strstr(lines.items[at], ":\t");
            if (instruction)
                strings_add(&code, instruction + strlen(":\t"));
        }
        inquiries->items[i].result->explanation.evidence.code = code;
    }
}

void find_listings(const Inquiries *inquiries, bool by_debugger)
{
    const Lane *lane = lane_showing_ir(inquiries);
    if (lane)
        save_ir(inquiries, lane);
    if (by_debugger && inquiries->sweep->batches.setting.generator->breakpoint)
        list_by_debugger(inquiries);
}
