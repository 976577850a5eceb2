#include "abi/language.h"

#include <ctype.h>
#include <string.h>

static const char *ffi_type(Program *program, const char *type)
{
    static const char *const names[] = {"sint32", "sint64", "double", "float",  "pointer", "sint8",
                                        "sint16", "uint8",  "uint16", "uint32", "uint64"};
    if (*type == '{')
        return format(program->out.arena, "&type%zu", struct_number(program, type));
    return format(program->out.arena, "&ffi_type_%s",
                  *type == 'v' ? "void" : names[strchr(SCALARS, *type) - SCALARS]);
}

// libffi has no arrays; its manual says to repeat the member.
static void write_types(Program *program)
{
    for (size_t i = 0; i < program->structs.count; i++) {
        Strings members = type_members(program->out.arena, program->structs.items[i]);
        text_format(&program->out,
                    "static ffi_type type%zu = {0, 0, FFI_TYPE_STRUCT, (ffi_type *[]){", i);
        for (size_t j = 0; j < members.count; j++) {
            bool array = isdigit((unsigned char)*members.items[j]);
            for (int times = array ? *members.items[j] - '0' : 1; times--;)
                text_format(&program->out, "%s, ", ffi_type(program, members.items[j] + array));
        }
        text_add(&program->out, "NULL}};\n");
    }
}

// An integer result that is narrower than a register travels as a whole ffi_arg.
static const char *result_holder(Program *program, const char *type)
{
    if (strchr("vbhi", *type))
        return "ffi_sarg";
    return strchr("BHI", *type) ? "ffi_arg" : c_type(program, type);
}

static void write_interface(Program *program, const Item *item)
{
    const Signature *signature = &item->signature;
    Text *out = &program->out;
    text_format(out, "static void check%zu(void)\n{\n    ffi_cif cif;\n    ffi_type *types[] = {",
                item->number);
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(out, "%s, ", ffi_type(program, signature->parameters.items[i]));
    text_format(out, "NULL};\n    ffi_prep_cif%s(&cif, FFI_DEFAULT_ABI, %s%zu, %s, types);\n",
                signature->variadic ? "_var" : "",
                signature->variadic ? format(out->arena, "%zu, ", signature->fixed) : "",
                signature->parameters.count, ffi_type(program, signature->result));
}

static void write_call(Program *program, const Item *item)
{
    const Signature *signature = &item->signature;
    Text *out = &program->out;
    text_format(out, "void f%zu(void);\n", item->number);
    write_interface(program, item);
    c_write_variables(program, item);
    text_add(out, "    void *values[] = {");
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(out, "&a%zu, ", i);
    text_format(out,
                "NULL};\n    union { %s value; ffi_arg room[2]; } held;\n    ffi_call(&cif, f%zu, "
                "&held, values);\n",
                result_holder(program, signature->result), item->number);
    if (*signature->result != 'v')
        text_format(out, "    %s result = held.value;\n", c_type(program, signature->result));
    c_write_prints(program, item, true);
    text_add(out, "}\n");
}

static void write_closure(Program *program, const Item *item)
{
    const Signature *signature = &item->signature;
    Text *out = &program->out;
    c_write_callee(program, item, "static");
    text_format(
        out, "static void enter%zu(ffi_cif *cif, void *result, void **values, void *data)\n{\n    ",
        item->number);
    if (*signature->result != 'v')
        text_format(out, "*(%s *)result = ", result_holder(program, signature->result));
    text_format(out, "f%zu(", item->number);
    for (size_t i = 0; i < signature->parameters.count; i++)
        text_format(out, "%s*(%s *)values[%zu]", i ? ", " : "",
                    c_type(program, signature->parameters.items[i]), i);
    text_format(out, ");\n}\nvoid call%zu(void *);\n", item->number);
    write_interface(program, item);
    text_format(
        out,
        "    void *code;\n    ffi_closure *closure = ffi_closure_alloc(sizeof *closure, &code);\n"
        "    ffi_prep_closure_loc(closure, &cif, enter%zu, NULL, code);\n    call%zu(code);\n}\n",
        item->number, item->number);
}

static void write_program(Program *program)
{
    c_write_printers(program);
    text_add(&program->out, "#include <ffi.h>\n");
    c_write_structs(program);
    write_types(program);
    for (EACH(const Item, item, program->items, program->count))
        if (item->direction == RUNTIME_CALLS_C)
            write_call(program, item);
        else
            write_closure(program, item);
    c_write_main(program);
}

static bool can_check(const Signature *signature, Direction direction)
{
    return direction == RUNTIME_CALLS_C || (direction == C_CALLS_BACK && !signature->variadic);
}

const Language language_libffi = {"libffi", ".c", "//", true, can_check, write_program, false};
