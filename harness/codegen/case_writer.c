#include "codegen/case_writer.h"

#include "base/hash.h"
#include "codegen/fault.h"
#include "codegen/judge.h"
#include "sweep/comment.h"

#include <inttypes.h>
#include <string.h>

// The sweep adds a line of its own.
enum { LINE_LIMIT = 39, NAME_LIMIT = 30, ROWS_TOLD = 3 };

// With a space before them, if there are any.
static const char *flags_of(Arena *arena, const Language *language, const char *key)
{
    const char *words = language_setting(&language->files, key);
    return *words ? format(arena, " %s", words) : "";
}

static const char *exec_command(Arena *arena, const Language *language, const Source *source)
{
    return format(arena, "%%exec%s%s",
                  source->native ? flags_of(arena, language, "exec-flags") : "",
                  flags_of(arena, language, "run-flags"));
}

// C's side goes in comments, so that the case is one file.
static const char *assemble(Arena *arena, const Language *language, const Source *source,
                            const char *heading, const char *script)
{
    Text text = {.arena = arena};
    const LanguageFolder *files = &language->files;
    if (source->native)
        script = format(arena, "RUN: %s && %%target_cc%s native.c %%shared -o libnative%%so\n%s",
                        uncommenting_c(arena, files),
                        flags_of(arena, language->native, "compile-flags"), script);
    text_add(&text, commented(arena, files, format(arena, "%s\n%s", heading, script)));
    if (source->native)
        text_add(&text, commented_c(arena, files, source->native));
    text_add(&text, source->text);
    return text.bytes;
}

// The copy's name is the same on every target, so a portable build is made once for them all.
BatchSource write_batch_case(Arena *arena, const Language *language, const Program *programs,
                             size_t count)
{
    Source source = spell_programs(arena, language, programs, count, false);
    const char *extension = language->files.extension;
    const char *script = format(arena, "RUN: cp %%s batch%s && %%compile batch%s%s", extension,
                                extension, flags_of(arena, language, "compile-flags"));
    return (BatchSource){
        assemble(arena, language, &source, "A batch of `bringup codegen`.", script),
        exec_command(arena, language, &source)};
}

static const char *tell_rows(Arena *arena, const Language *language, const Program *program,
                             size_t number)
{
    Text text = {.arena = arena};
    text_format(&text, "F%zu gives ", number);
    if (program->rows.count > ROWS_TOLD)
        return format(arena, "%sthe right result for each row of operands.", text.bytes);
    for (size_t row = 0; row < program->rows.count; row++)
        text_format(&text, "%s%s with %s", row ? "; " : "",
                    describe_result(arena, program, oracle_ask(language, program, row, NULL)),
                    describe_operands(arena, language, program, row));
    text_add(&text, ".");
    return text.bytes;
}

static const char *reproducer_text(Arena *arena, const Language *language, const Program *programs,
                                   size_t count, bool compact)
{
    Source source = spell_programs(arena, language, programs, count, compact);
    size_t last = count - 1;
    const char *filter = last ? format(arena, " | sed -n '/^begin %zu$/,$p'", last) : "";
    const char *script =
        format(arena,
               "RUN: %%compile%s && %s%s > seen\nRUN: grep -q '^r ' seen && not grep -vxE 'begin "
               "%zu|interpreted|%s' seen",
               flags_of(arena, language, "compile-flags"), exec_command(arena, language, &source),
               filter, last, right_line_pattern(arena, language, &programs[last]));
    return assemble(arena, language, &source, tell_rows(arena, language, &programs[last], last),
                    script);
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

Reproducer write_reproducer_case(Arena *arena, const Language *language, const Program *programs,
                                 size_t count)
{
    const Program *program = &programs[count - 1];
    const char *text = reproducer_text(arena, language, programs, count, false);
    if (count_lines(text) >= LINE_LIMIT)
        text = reproducer_text(arena, language, programs, count, true);
    Strings words = split(arena, fault_key(arena, program->root, NULL), ". ");
    uint32_t hash = (uint32_t)hash_text(0, program_text(arena, program));
    return (Reproducer){format(arena, "%.*s-%08" PRIx32 "%s", NAME_LIMIT,
                               strings_join(arena, &words, "-"), hash, language->files.extension),
                        text};
}

const char *write_standalone_script(Arena *arena, const Language *language, const Source *source)
{
    Text script = {.arena = arena};
    const char *flags = language_text(&language->files, "language", "standalone-flags");
    if (source->native)
        text_format(&script, "RUN: %%target_cc%s native.c %%shared -o libnative%%so\n",
                    flags_of(arena, language->native, "compile-flags"));
    text_format(&script, "RUN: %%compile%s\nRUN: %s\n", flags_of(arena, language, "compile-flags"),
                flags ? format(arena, "%%exec %s", flags) : exec_command(arena, language, source));
    return script.bytes;
}
