#include "abi/language.h"

#include <string.h>

enum { MOST_CRASHES = 10000 };

const Language *language_find(const char *name)
{
    static const Language *const all[] = {&language_c, &language_libffi, &language_csharp,
                                          &language_lua};
    for (size_t i = 0; i < COUNT(all); i++)
        if (equal(all[i]->name, name))
            return all[i];
    return NULL;
}

size_t struct_number(const Program *program, const char *type)
{
    size_t at = 0;
    while (!equal(program->structs.items[at], type))
        at++;
    return at;
}

const char *argument_names(Arena *arena, const Signature *signature)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(&text, "%sa%zu", i ? ", " : "", i);
    return text_string(&text);
}

static void note_structs(Program *program, const char *type)
{
    Strings members = type_members(program->out.arena, type);
    for (size_t i = 0; i < members.count; i++)
        note_structs(program, members.items[i]);
    if (members.count)
        strings_add_once(&program->structs, type);
}

static Program make_program(Arena *arena, const Check *checks, size_t count, bool is_batch)
{
    Program program = {{.arena = arena},
                       arena_alloc(arena, count * sizeof(Item)),
                       count,
                       {.arena = arena},
                       is_batch};
    for (size_t i = 0; i < count; i++) {
        Item *item = &program.items[i];
        *item = (Item){i, (Direction)checks[i].kind,
                       .signature = signature_parse(arena, checks[i].text)};
        item->leaves = signature_leaves(arena, &item->signature, i);
        note_structs(&program, item->signature.result);
        for (size_t j = 0; j < item->signature.parameters.count; j++)
            note_structs(&program, item->signature.parameters.items[j]);
    }
    return program;
}

// C's side goes in comments, so that the case is one file.
static const char *assemble(const Language *language, Program *program, const char *heading,
                            const char *script, const char *native_flags)
{
    Arena *arena = program->out.arena;
    Text whole = {.arena = arena};
    bool has_native = program->is_batch || program->items->direction != RUNTIME_INVOKES;
    add_commented(&whole, language->comment, "", heading);
    if (has_native)
        text_format(
            &whole,
            "%s RUN: sed -n 's,^%s|,,p' %%s > native.c\n%s RUN: %%target_cc %s%s%snative.c %s\n",
            language->comment, language->comment, language->comment,
            program->is_batch ? "-g0 " : "", native_flags, *native_flags ? " " : "",
            language->links_statically ? "-c -o native.o" : "%shared -o libnative%so");
    text_format(&whole, "%s RUN: %%compile%s\n", language->comment,
                language->links_statically ? " native.o" : "");
    add_commented(&whole, language->comment, "", script);
    if (has_native) {
        c_write_native_side(program);
        add_commented(&whole, language->comment, "", "\nC's side:");
        add_commented(&whole, language->comment, "|", program->out.bytes);
    }
    program->out = whole;
    language->write(program);
    return program->out.bytes;
}

// This replaces any library path that the runtime sets for itself, so only those that must get it.
static const char *library_option(const Language *language)
{
    return language->needs_library_path ? " -e %{library-path}=." : "";
}

const char *write_batch(Arena *arena, const Language *language, const Check *checks, size_t count,
                        const char *native_flags)
{
    Program program = make_program(arena, checks, count, true);
    const char *exec = format(arena, "%%exec%s --", library_option(language));
    const char *script = batch_script(arena, exec, count, MOST_CRASHES);
    return assemble(language, &program, "A batch of `bringup abi`.", script, native_flags);
}

const char *write_reproducer(Arena *arena, const Language *language, Check check, const char *story,
                             const char *native_flags)
{
    Program program = make_program(arena, &check, 1, false);
    const Leaves *leaves = &program.items->leaves;
    Text script = {.arena = arena};
    text_format(&script, "RUN: %%exec%s%s\n", library_option(language),
                leaves->count ? " | tee seen | FileCheck --match-full-lines %s" : "");
    for (size_t i = 0; i < leaves->count; i++)
        text_format(&script, "CHECK: %s = %s\n", leaves->items[i].path, leaves->items[i].value);
    return assemble(language, &program, story, script.bytes, native_flags);
}
