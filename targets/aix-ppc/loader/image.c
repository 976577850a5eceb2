#include "image.h"

#include "flush.h"

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

enum { PAGE = 4096, STUB_SIZE = 32, BRANCH_FIELD = 0x03fffffc, BRANCH_REACH = 1 << 25 };
static const uint32_t nop = 0x60000000, restore_toc = 0x80410014;

static size_t whole_pages(size_t size)
{
    return (size + PAGE - 1) / PAGE * PAGE;
}

static uint32_t load_word(const uint8_t *place)
{
    uint32_t word;
    memcpy(&word, place, sizeof word);
    return word;
}

static void store_word(uint8_t *place, uint32_t word)
{
    memcpy(place, &word, sizeof word);
}

const char *image_map(struct module *module, uintptr_t preferred_address)
{
    const struct xcoff *object = &module->object;
    if (object->data.size == 0 || object->data.address % PAGE != 0 ||
        object->text.address + object->text.size > object->data.address)
        return "not linked; give it to the compiler without -c";
    size_t stubs = whole_pages(object->symbol_count * STUB_SIZE);
    size_t size = stubs + whole_pages(object->size);
    void *hint = preferred_address ? (void *)(preferred_address - stubs) : NULL;
    uint8_t *mapping = mmap(hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return "not enough memory";
    module->mapping = mapping;
    module->mapping_size = size;
    module->image = mapping + stubs;
    if (object->text.size)
        memcpy(module->image + object->text.address, object->text.contents, object->text.size);
    memcpy(module->image + object->data.address, object->data.contents, object->data.size);
    return NULL;
}

// What AIX's linker calls glink code: save the TOC, then call through the descriptor.
static void write_stub(uint8_t *stub, uintptr_t descriptor)
{
    const uint32_t code[] = {
        0x3d800000 | descriptor >> 16,      // lis r12, high
        0x618c0000 | (descriptor & 0xffff), // ori r12, r12, low
        0x90410014,                         // stw r2, 20(r1)
        0x800c0000,                         // lwz r0, 0(r12)
        0x804c0004,                         // lwz r2, 4(r12)
        0x7c0903a6,                         // mtctr r0
        0x4e800420,                         // bctr
    };
    memcpy(stub, code, sizeof code);
}

// `.name` is a function's code, and `name` its descriptor.
static const char *resolve(const struct module *module, uint32_t index,
                           const struct xcoff_symbol *symbol, uintptr_t *address)
{
    static _Thread_local char problem[256];
    if (symbol->defined) {
        *address = (uintptr_t)module->image + symbol->value;
        return NULL;
    }
    bool code = symbol->name[0] == '.';
    const void *found = module_find(module, symbol->name + code);
    if (!found)
        found = module_find_global(symbol->name + code);
    if (!found && !symbol->weak) {
        snprintf(problem, sizeof problem, "undefined symbol %s: no loaded module exports it",
                 symbol->name + code);
        return problem;
    }
    *address = (uintptr_t)found;
    if (code) {
        uint8_t *stub = module->mapping + index * STUB_SIZE;
        write_stub(stub, *address);
        *address = (uintptr_t)stub;
    }
    return NULL;
}

static const char *redirect_call(uint8_t *place, uintptr_t stub, const uint8_t *section_end)
{
    if ((uintptr_t)place - stub > BRANCH_REACH)
        return "a call to another module is out of reach";
    store_word(place,
               (load_word(place) & ~BRANCH_FIELD) | ((stub - (uintptr_t)place) & BRANCH_FIELD));
    if (section_end - place >= 8 && load_word(place + 4) == nop)
        store_word(place + 4, restore_toc);
    return NULL;
}

static const char *relocate(const struct module *module, const struct xcoff_section *section,
                            uint32_t index)
{
    struct xcoff_relocation relocation;
    struct xcoff_symbol symbol;
    uintptr_t address = 0;
    const char *problem = xcoff_relocation(&module->object, section, index, &relocation);
    if (problem || !relocation.needed)
        return problem;
    problem = xcoff_symbol(&module->object, relocation.symbol, &symbol);
    if (!problem)
        problem = resolve(module, relocation.symbol, &symbol, &address);
    if (problem)
        return problem;

    uint8_t *place = module->image + relocation.address;
    if (relocation.type == XCOFF_POSITIVE)
        store_word(place, load_word(place) + (address - symbol.value));
    else if (relocation.type == XCOFF_NEGATIVE)
        store_word(place, load_word(place) - (address - symbol.value));
    else if (!symbol.defined)
        return redirect_call(place, address, module->image + section->address + section->size);
    return NULL;
}

const char *image_bind(struct module *module)
{
    const struct xcoff_section *sections[] = {&module->object.text, &module->object.data};
    for (size_t section = 0; section < COUNT(sections); section++) {
        for (uint32_t index = 0; index < sections[section]->relocation_count; index++) {
            const char *problem = relocate(module, sections[section], index);
            if (problem)
                return problem;
        }
    }
    uint8_t *data = module->image + module->object.data.address;
    flush_code(module->mapping, (size_t)((char *)data - (char *)module->mapping));
    if (mprotect(module->mapping, data - module->mapping, PROT_READ | PROT_EXEC) != 0)
        return "its text cannot be made executable";
    return NULL;
}
