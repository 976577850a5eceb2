#include "abi/language.h"

#include <ctype.h>
#include <string.h>

static const char *scalar_name(char scalar)
{
    static const char *const names[] = {"int32_t",  "int64_t",  "double",  "float",
                                        "void *",   "int8_t",   "int16_t", "uint8_t",
                                        "uint16_t", "uint32_t", "uint64_t"};
    return scalar == 'v' ? "void" : names[strchr(SCALARS, scalar) - SCALARS];
}

// With no program, a struct is spelt out in place.
static const char *spell(Arena *arena, const Program *program, const char *type, bool as_body)
{
    if (*type != '{')
        return scalar_name(type[isdigit((unsigned char)*type) != 0]);
    if (program && !as_body)
        return format(arena, "S%zu", struct_number(program, type));
    Text text = {.arena = arena};
    Strings members = type_members(arena, type);
    text_add(&text, "struct {");
    for (size_t i = 0; i < members.count; i++) {
        const char *member = members.items[i];
        text_format(&text, isdigit((unsigned char)*member) ? " %s m%zu[%c];" : " %s m%zu;",
                    spell(arena, program, member, false), i, *member);
    }
    text_add(&text, " }");
    return text.bytes;
}

const char *c_type(Program *program, const char *type)
{
    return spell(program->out.arena, program, type, false);
}

static const char *parameters(Arena *arena, const Program *program, const Signature *signature,
                              bool named)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < signature->fixed; i++)
        text_format(&text, named ? "%s%s a%zu" : "%s%s", i ? ", " : "",
                    spell(arena, program, signature->parameters.items[i], false), i);
    if (signature->variadic)
        text_add(&text, ", ...");
    else if (!text.size)
        text_add(&text, "void");
    return text.bytes;
}

const char *c_parameters(Program *program, const Item *item, bool named)
{
    return parameters(program->out.arena, program, &item->signature, named);
}

const char *c_prototype(Arena *arena, const char *text)
{
    Signature signature = signature_parse(arena, text);
    Text prototype = {.arena = arena};
    text_format(&prototype, "%s f(%s)", spell(arena, NULL, signature.result, false),
                parameters(arena, NULL, &signature, true));
    for (size_t i = signature.fixed; i < signature.parameters.count; i++)
        text_format(&prototype, "%s%s%s", i == signature.fixed ? " /* " : ", ",
                    scalar_name(*signature.parameters.items[i]),
                    i + 1 == signature.parameters.count ? " */" : "");
    return prototype.bytes;
}

void c_write_structs(Program *program)
{
    for (size_t i = 0; i < program->structs.count; i++)
        text_format(&program->out, "typedef %s S%zu;\n",
                    spell(program->out.arena, program, program->structs.items[i], true), i);
}

void c_write_printers(Program *program)
{
    text_add(&program->out,
             "#include <stdarg.h>\n#include <stdint.h>\n#include <stdio.h>\n#include <stdlib.h>\n"
             "#define SHOW(format, path, value) (printf(\"%s = \" format \"\\n\", path, value), "
             "fflush(stdout))\n"
             "#define SIGNED(x) SHOW(\"%lld\", #x, (long long)(x))\n"
             "#define UNSIGNED(x) SHOW(\"%llu\", #x, (unsigned long long)(x))\n"
             "#define POINTER(x) SHOW(\"%llu\", #x, (unsigned long long)(uintptr_t)(x))\n"
             "#define REAL(x) show_real(#x, x)\n"
             "static inline void show_real(const char *path, double x)\n{\n    char text[400];\n"
             "    sprintf(text, \"%.1f\", x);\n    if (atof(text) != x)\n        sprintf(text, "
             "\"%.17g\", x);\n"
             "    SHOW(\"%s\", path, text);\n}\n");
}

static void write_assignments(Program *program, const Item *item, bool of_result)
{
    for (EACH(const Leaf, leaf, item->leaves.items, item->leaves.count))
        if (leaf_is_result(leaf) == of_result)
            text_format(&program->out, "    %s = %s%s%s;\n", leaf->path,
                        leaf->scalar == 'p' ? "(void *)" : "", leaf->value,
                        strchr("IL", leaf->scalar) ? "U" : "");
}

void c_write_variables(Program *program, const Item *item)
{
    for (size_t i = 0; i < item->signature.parameters.count; i++)
        text_format(&program->out, "    %s a%zu;\n",
                    c_type(program, item->signature.parameters.items[i]), i);
    write_assignments(program, item, false);
}

static const char *printer_for(char scalar)
{
    if (strchr("fd", scalar))
        return "REAL";
    if (scalar == 'p')
        return "POINTER";
    return isupper((unsigned char)scalar) ? "UNSIGNED" : "SIGNED";
}

void c_write_prints(Program *program, const Item *item, bool of_result)
{
    for (EACH(const Leaf, leaf, item->leaves.items, item->leaves.count))
        if (leaf_is_result(leaf) == of_result)
            text_format(&program->out, "    %s(%s);\n", printer_for(leaf->scalar), leaf->path);
}

void c_write_callee(Program *program, const Item *item, const char *prefix)
{
    const Signature *signature = &item->signature;
    Text *out = &program->out;
    text_format(out, "%s %s f%zu(%s)\n{\n", prefix, c_type(program, signature->result),
                item->number, c_parameters(program, item, true));
    if (signature->variadic)
        text_format(out, "    va_list rest;\n    va_start(rest, a%zu);\n", signature->fixed - 1);
    for (size_t i = signature->fixed; i < signature->parameters.count; i++) {
        const char *type = c_type(program, signature->parameters.items[i]);
        text_format(out, "    %s a%zu = va_arg(rest, %s);\n", type, i, type);
    }
    text_add(out, signature->variadic ? "    va_end(rest);\n" : "");
    c_write_prints(program, item, false);
    if (*signature->result != 'v') {
        text_format(out, "    %s result;\n", c_type(program, signature->result));
        write_assignments(program, item, true);
        text_add(out, "    return result;\n");
    }
    text_add(out, "}\n");
}

static void write_call(Program *program, const Item *item, const char *function)
{
    const Signature *signature = &item->signature;
    c_write_variables(program, item);
    text_format(&program->out, "    %s%s%s(%s);\n",
                *signature->result == 'v' ? "" : c_type(program, signature->result),
                *signature->result == 'v' ? "" : " result = ", function,
                argument_names(program->out.arena, signature));
    c_write_prints(program, item, true);
}

void c_write_native_side(Program *program)
{
    Text *out = &program->out;
    c_write_printers(program);
    text_add(out, "#ifndef CONVENTION\n#define CONVENTION\n#endif\n");
    // A crash must end the process at once, whatever handlers the runtime has, and so must a hang.
    if (program->is_batch)
        text_add(
            out,
            "#include <signal.h>\n#include <unistd.h>\nvoid begin(int number)\n{\n"
            "    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGALRM};\n"
            "    for (int i = 0; i < 6; i++)\n        signal(fatal[i], SIG_DFL);\n"
            "    printf(\"\\nbegin %d\\n\", number);\n    fflush(stdout);\n    alarm(10);\n}\n");
    c_write_structs(program);
    for (EACH(const Item, item, program->items, program->count))
        if (item->direction == RUNTIME_CALLS_C) {
            c_write_callee(program, item, "CONVENTION");
        } else if (item->direction == C_CALLS_BACK) {
            text_format(out, "void call%zu(CONVENTION %s (*callback)(%s))\n{\n", item->number,
                        c_type(program, item->signature.result),
                        c_parameters(program, item, false));
            write_call(program, item, "callback");
            text_add(out, "}\n");
        }
}

void c_write_main(Program *program)
{
    if (!program->is_batch) {
        text_add(&program->out, "int main(void)\n{\n    check0();\n    return 0;\n}\n");
        return;
    }
    text_add(&program->out, "void begin(int number);\nint main(int count, char **words)\n{\n    "
                            "switch (atoi(words[count - 1])) {\n");
    for (size_t i = 0; i < program->count; i++)
        text_format(&program->out, "    case %zu: begin(%zu); check%zu(); /* fall through */\n", i,
                    i, i);
    text_add(&program->out, "    default: return 0;\n    }\n}\n");
}

static void write_program(Program *program)
{
    Text *out = &program->out;
    c_write_printers(program);
    c_write_structs(program);
    for (EACH(const Item, item, program->items, program->count)) {
        const char *result = c_type(program, item->signature.result),
                   *types = c_parameters(program, item, false);
        size_t number = item->number;
        if (item->direction == RUNTIME_CALLS_C) {
            text_format(out, "%s f%zu(%s);\nstatic void check%zu(void)\n{\n", result, number, types,
                        number);
            write_call(program, item, format(out->arena, "f%zu", number));
        } else {
            c_write_callee(program, item, "static");
            text_format(
                out,
                "void call%zu(%s (*)(%s));\nstatic void check%zu(void)\n{\n    call%zu(f%zu);\n",
                number, result, types, number, number, number);
        }
        text_add(out, "}\n");
    }
    c_write_main(program);
}

static bool can_check(const Signature *signature, Direction direction)
{
    (void)signature;
    return direction != RUNTIME_INVOKES;
}

const Language language_c = {"c", ".c", "//", true, can_check, write_program, false};
