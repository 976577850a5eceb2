// The guest's registers, from whichever source this qemu has.
#include "../../../platform/audit/patterns.h"
#include "audit.h"

#include <stdio.h>
#include <string.h>

SavedRegister saved_registers[SAVED_COUNT];
static const RegisterSource *source;

const RegisterSource *registers_choose(void)
{
    SavedRegister *next = saved_registers;
    for (const SavedRun *run = saved_runs; run->name; run++)
        for (int number = run->first; number <= run->last; number++)
            for (int half = 0; half <= (run->bank == BANK_VECTOR); half++)
                *next++ = (SavedRegister){run, number, half};
    source = qemu_plugin_read_register ? &registers_by_request : &registers_in_state;
    return source;
}

// The source is named outright, so that the compiler can inline it.
uint64_t general_register(const char *state, int number)
{
    return as_address(source == &registers_in_state ? registers_in_state.general(state, number)
                                                    : source->general(state, number));
}

// Less the bit that says Thumb.
uint64_t link_register(const char *state)
{
    if (LINK_REGISTER == (int)LINK_IS_ON_STACK)
        return 0;
    uint64_t link =
        LINK_REGISTER >= 0 ? general_register(state, LINK_REGISTER) : source->link(state);
    return as_address(link) & ~(uint64_t)1;
}

bool registers_hold(const char *state, uint64_t code_address)
{
    for (int i = 0; i < GENERAL_COUNT; i++)
        if ((general_register(state, i) & ~(uint64_t)1) == code_address)
            return true;
    return false;
}

void read_saved_registers(const char *state, uint64_t values[SAVED_COUNT])
{
    source->saved(state, values);
}

uint64_t probed_value(int place)
{
    const SavedRegister *saved = &saved_registers[place];
    int earlier = 0;
    if (saved->run->bank == BANK_CONDITION)
        return CONDITION_FIELD(PATTERN_CONDITIONS, saved->number);
    for (int i = 0; i < place; i++)
        earlier += saved_registers[i].run->bank != BANK_GENERAL;
    return PATTERN(PATTERN_REALS + earlier);
}

void spell_register(const SavedRegister *saved, const char *format, char *name, size_t room)
{
    int size = (int)strcspn(format, "# ");
    if (format[size] == '#')
        snprintf(name, room, "%.*s%d", size, format, saved->number - saved->run->name_offset);
    else
        snprintf(name, room, "%.*s", size, format);
}
