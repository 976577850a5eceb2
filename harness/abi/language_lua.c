#include "abi/language.h"

#include <string.h>

enum { MOST_CALLBACK_PARAMETERS = 16 };

static const char *literal(Arena *arena, const Leaf *leaf)
{
    if (leaf->scalar == 'p')
        return format(arena, "ffi.cast(\"void *\", %s)", leaf->value);
    if (leaf->scalar == 'l')
        return format(arena, "%sLL", leaf->value);
    if (leaf->scalar == 'L')
        return format(arena, "%sULL", leaf->value);
    return leaf->value;
}

static void write_values(Program *program, const Item *item, const char *name, const char *type,
                         bool variadic)
{
    Text *out = &program->out;
    if (*type == '{')
        text_format(out, "    local %s = ffi.new(\"%s\")\n", name, c_type(program, type));
    for (EACH(const Leaf, leaf, item->leaves.items, item->leaves.count)) {
        const char *value = literal(out->arena, leaf);
        // Among variadic arguments, a plain number is a double.
        if (variadic && strchr("iI", leaf->scalar))
            value = format(out->arena, "ffi.new(\"%s\", %s)", c_type(program, type), value);
        if (starts_with(leaf->path, name) && strchr(".", leaf->path[strlen(name)]))
            text_format(out, "    %s%s = %s\n", *type == '{' ? "" : "local ", leaf->path, value);
    }
}

static void write_prints(Program *program, const Item *item, bool of_result)
{
    for (EACH(const Leaf, leaf, item->leaves.items, item->leaves.count))
        if (leaf_is_result(leaf) == of_result)
            text_format(&program->out,
                        leaf->scalar == 'p'
                            ? "    show(\"%s\", ffi.cast(\"uintptr_t\", %s) + 0ULL)\n"
                            : "    show(\"%s\", %s)\n",
                        leaf->path, leaf->path);
}

static void write_item(Program *program, const Item *item)
{
    const Signature *signature = &item->signature;
    Text *out = &program->out;
    const char *names = argument_names(out->arena, signature);
    if (item->direction == RUNTIME_CALLS_C) {
        for (size_t i = 0; i < signature->parameters.count; i++)
            write_values(program, item, format(out->arena, "a%zu", i),
                         signature->parameters.items[i], i >= signature->fixed);
        text_format(out, "    local result = native.f%zu(%s)\n", item->number, names);
        write_prints(program, item, true);
        return;
    }
    text_format(out, "  native.call%zu(function(%s)\n", item->number, names);
    write_prints(program, item, false);
    write_values(program, item, "result", signature->result, false);
    text_add(out, *signature->result == 'v' ? "  end)\n" : "    return result\n  end)\n");
}

static void write_declarations(Program *program)
{
    text_add(&program->out, "local ffi = require(\"ffi\")\nffi.cdef([[\n");
    c_write_structs(program);
    for (EACH(const Item, item, program->items, program->count)) {
        const char *result = c_type(program, item->signature.result),
                   *types = c_parameters(program, item, false);
        if (item->direction == RUNTIME_CALLS_C)
            text_format(&program->out, "%s f%zu(%s);\n", result, item->number, types);
        else
            text_format(&program->out, "void call%zu(%s (*)(%s));\n", item->number, result, types);
    }
    text_format(&program->out, "%s]])\n", program->is_batch ? "void begin(int);\n" : "");
}

static void write_program(Program *program)
{
    Text *out = &program->out;
    write_declarations(program);
    text_add(
        out,
        "local native = ffi.load(\"native\")\nlocal function show(path, x)\n"
        "    local text = tostring(x):gsub(\"U?LL$\", \"\")\n"
        "    if type(x) == \"number\" and tonumber(text) ~= x then text = (\"%.17g\"):format(x) "
        "end\n"
        "    io.write(path, \" = \", text, \"\\n\")\n    io.flush()\nend\nlocal checks = {}\n");
    for (size_t i = 0; i < program->count; i++) {
        text_format(out, "checks[%zu] = function()\n", i);
        write_item(program, &program->items[i]);
        text_add(out, "end\n");
    }
    // LuaJIT says "NYI" of a call with more stack arguments than it has room for.
    text_add(out, !program->is_batch
                      ? "checks[0]()\n"
                      : "for i = tonumber(arg[1]), #checks do\n    native.begin(i)\n    local "
                        "good, why = pcall(checks[i])\n"
                        "    if not good then print((why:find(\"NYI\") and \"unsupported \" or "
                        "\"error \") .. why:gsub(\"^.*:%d+: \", \"\")) io.flush() end\nend\n");
}

// LuaJIT's callbacks take no structs by value, are never variadic, and have few parameters.
static bool can_check(const Signature *signature, Direction direction)
{
    bool has_structs = *signature->result == '{';
    for (size_t i = 0; i < signature->parameters.count; i++)
        has_structs = has_structs || *signature->parameters.items[i] == '{';
    return direction == RUNTIME_CALLS_C ||
           (direction == C_CALLS_BACK && !has_structs && !signature->variadic &&
            signature->parameters.count <= MOST_CALLBACK_PARAMETERS);
}

const Language language_lua = {"lua", ".lua", "--", false, can_check, write_program, true};
