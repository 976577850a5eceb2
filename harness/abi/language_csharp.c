#include "abi/language.h"

#include <ctype.h>
#include <string.h>

static const char *type_name(Program *program, const char *type)
{
    static const char *const names[] = {"int",   "long", "double", "float", "UIntPtr", "sbyte",
                                        "short", "byte", "ushort", "uint",  "ulong"};
    if (*type == '{')
        return format(program->out.arena, "S%zu", struct_number(program, type));
    return *type == 'v' ? "void" : names[strchr(SCALARS, *type) - SCALARS];
}

// A fixed buffer cannot hold pointers, so an array of them is as many fields.
static bool is_pointer_array(const char *member)
{
    return isdigit((unsigned char)*member) && member[1] == 'p';
}

static const char *place(Program *program, const Leaf *leaf)
{
    const char *index = leaf->scalar == 'p' ? strchr(leaf->path, '[') : NULL;
    return index ? format(program->out.arena, "%.*s_%c", (int)(index - leaf->path), leaf->path,
                          index[1])
                 : leaf->path;
}

static void write_structs(Program *program)
{
    for (size_t i = 0; i < program->structs.count; i++) {
        Strings members = type_members(program->out.arena, program->structs.items[i]);
        text_format(&program->out, "unsafe struct S%zu {", i);
        for (size_t j = 0; j < members.count; j++) {
            const char *member = members.items[j];
            for (int k = 0; is_pointer_array(member) && k < *member - '0'; k++)
                text_format(&program->out, " public UIntPtr m%zu_%d;", j, k);
            if (!isdigit((unsigned char)*member))
                text_format(&program->out, " public %s m%zu;", type_name(program, member), j);
            else if (!is_pointer_array(member))
                text_format(&program->out, " public fixed %s m%zu[%c];",
                            type_name(program, member + 1), j, *member);
        }
        text_add(&program->out, " }\n");
    }
}

static const char *parameters(Program *program, const Signature *signature)
{
    Text text = {.arena = program->out.arena};
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(&text, "%s%s a%zu", i ? ", " : "",
                    type_name(program, signature->parameters.items[i]), i);
    return text_string(&text);
}

static const char *widened(char scalar)
{
    if (strchr("fd", scalar))
        return "double";
    return strchr("pBHIL", scalar) ? "ulong" : "long";
}

static void write_leaves(Program *program, const Item *item, bool of_result, bool assigning)
{
    for (EACH(const Leaf, leaf, item->leaves.items, item->leaves.count)) {
        const char *wide = widened(leaf->scalar);
        if (leaf_is_result(leaf) == of_result && assigning)
            text_format(&program->out, "        %s = %s%s%s;\n", place(program, leaf),
                        leaf->scalar == 'p' ? "(UIntPtr)" : "", leaf->value,
                        leaf->scalar == 'f' ? "f" : "");
        else if (leaf_is_result(leaf) == of_result)
            text_format(&program->out, "        Show(\"%s\", (%s)%s);\n", leaf->path, wide,
                        place(program, leaf));
    }
}

static void write_callee(Program *program, const Item *item)
{
    const char *result = type_name(program, item->signature.result);
    text_format(&program->out, "    public static %s f%zu(%s) {\n", result, item->number,
                parameters(program, &item->signature));
    write_leaves(program, item, false, false);
    if (!equal(result, "void")) {
        text_format(&program->out, "        var result = new %s();\n", result);
        write_leaves(program, item, true, true);
        text_add(&program->out, "        return result;\n");
    }
    text_add(&program->out, "    }\n");
}

static void write_call(Program *program, const Item *item)
{
    const Signature *signature = &item->signature;
    const char *result = type_name(program, signature->result),
               *names = argument_names(program->out.arena, signature);
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(&program->out, "        var a%zu = new %s();\n", i,
                    type_name(program, signature->parameters.items[i]));
    write_leaves(program, item, false, true);
    text_format(&program->out, equal(result, "void") ? "        " : "        var result = (%s)",
                result);
    text_format(&program->out,
                item->direction == RUNTIME_CALLS_C
                    ? "f%zu(%s);\n"
                    : "typeof(Program).GetMethod(\"f%zu\").Invoke(null, new object[] { %s });\n",
                item->number, names);
    write_leaves(program, item, true, false);
}

static void write_item(Program *program, const Item *item)
{
    Text *out = &program->out;
    const char *result = type_name(program, item->signature.result),
               *list = parameters(program, &item->signature);
    size_t n = item->number;
    if (item->direction == RUNTIME_CALLS_C)
        text_format(out, "    [DllImport(\"native\")] static extern %s f%zu(%s);\n", result, n,
                    list);
    else
        write_callee(program, item);
    if (item->direction == C_CALLS_BACK)
        text_format(out,
                    "    delegate %s Callback%zu(%s);\n    [DllImport(\"native\")] static extern "
                    "void call%zu(Callback%zu callback);\n",
                    result, n, list, n, n);
    text_format(out,
                program->is_batch ? "    public static void Check%zu() {\n"
                                  : "    static void Main() {\n",
                n);
    if (item->direction == C_CALLS_BACK)
        text_format(out,
                    "        Callback%zu callback = f%zu;\n        call%zu(callback);\n        "
                    "GC.KeepAlive(callback);\n",
                    n, n, n);
    else
        write_call(program, item);
    text_add(out, "    }\n");
}

static void write_program(Program *program)
{
    Text *out = &program->out;
    text_add(
        out,
        "using System;\nusing System.Globalization;\nusing System.Runtime.InteropServices;\n\n");
    write_structs(program);
    text_add(
        out,
        "\nunsafe class Program {\n"
        "    static void Show(string path, long x) { Console.WriteLine(path + \" = \" + x); }\n"
        "    static void Show(string path, ulong x) { Console.WriteLine(path + \" = \" + x); }\n"
        "    static void Show(string path, double x) {\n"
        "        Console.WriteLine(path + \" = \" + x.ToString(\"R\", "
        "CultureInfo.InvariantCulture));\n    }\n\n");
    for (size_t i = 0; i < program->count; i++)
        write_item(program, &program->items[i]);
    if (program->is_batch) {
        text_add(out, "    [DllImport(\"native\")] static extern void begin(int number);\n"
                      "    static void Main(string[] words) {\n        Action[] checks = { ");
        for (size_t i = 0; i < program->count; i++)
            text_format(out, "() => Check%zu(), ", i);
        text_add(out, "};\n        for (int i = int.Parse(words[0]); i < checks.Length; i++) {\n   "
                      "         begin(i);\n"
                      "            try { checks[i](); } catch (Exception e) { "
                      "Console.WriteLine(\"error \" + e.GetType() + \": \" + e.Message); }\n"
                      "        }\n    }\n");
    }
    text_add(out, "}\n");
}

// Mono's P/Invoke has no variadic calls.
static bool can_check(const Signature *signature, Direction direction)
{
    (void)direction;
    return !signature->variadic;
}

const Language language_csharp = {"csharp", ".cs", "//", false, can_check, write_program, false};
