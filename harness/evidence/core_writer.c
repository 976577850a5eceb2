#include "evidence/core_writer.h"

#include "base/elf.h"
#include "base/file.h"

typedef struct {
    Text bytes;
    const Cpu *cpu;
} Writer;

static void put(Writer *writer, uint64_t value, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t place = writer->cpu->big_endian ? size - 1 - i : i;
        text_add_char(&writer->bytes, (char)(place < sizeof value ? value >> 8 * place : 0));
    }
}

static void put_status(Writer *writer, const Evidence *evidence, const Thread *thread,
                       size_t number)
{
    size_t word = writer->cpu->word,
           start = word == 4 ? PRSTATUS_REGISTERS_32 : PRSTATUS_REGISTERS_64;
    size_t before_id = 16 + 2 * word;
    Strings names = cpu_registers(evidence->arena, writer->cpu, CPU_CORE);
    put(writer, sizeof "CORE", 4);
    put(writer, start + (names.count + 1) * word, 4);
    put(writer, NT_PRSTATUS, 4);
    text_add_bytes(&writer->bytes, "CORE\0\0\0", 8);
    put(writer, 0, before_id);
    put(writer, number, 4);
    put(writer, 0, start - before_id - 4);
    for (size_t i = 0; i <= names.count; i++) {
        uint64_t value = 0;
        if (i < names.count)
            evidence_register(evidence, thread, names.items[i], &value);
        put(writer, value, word);
    }
}

static void put_segment(Writer *writer, unsigned type, size_t offset, uint64_t address, size_t size)
{
    size_t word = writer->cpu->word;
    uint64_t fields[] = {offset, address, 0, size, type == PT_LOAD ? size : 0};
    put(writer, type, 4);
    put(writer, PF_R, word == 8 ? 4 : 0);
    for (size_t i = 0; i < COUNT(fields); i++)
        put(writer, fields[i], word);
    put(writer, PF_R, word == 4 ? 4 : 0);
    put(writer, 1, word);
}

bool core_write(const Evidence *evidence, const Thread *threads, const char *path, Error *error)
{
    const Cpu *cpu = &evidence->cpu;
    Writer core = {{.arena = evidence->arena}, cpu}, notes = core;
    size_t header = cpu->word == 4 ? sizeof(Elf32_Ehdr) : sizeof(Elf64_Ehdr);
    size_t entry = cpu->word == 4 ? sizeof(Elf32_Phdr) : sizeof(Elf64_Phdr);
    for (size_t i = 0; i < evidence->thread_count; i++)
        put_status(&notes, evidence, &threads[i], i + 1);
    text_format(&core.bytes, ELFMAG "%c%c%c", cpu->word == 4 ? ELFCLASS32 : ELFCLASS64,
                cpu->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT);
    const uint64_t fields[][2] = {{0, EI_NIDENT - EI_OSABI},
                                  {ET_CORE, 2},
                                  {(uint64_t)cpu_number(cpu, CPU_ELF_MACHINE), 2},
                                  {EV_CURRENT, 4},
                                  {0, cpu->word},
                                  {header, cpu->word},
                                  {0, cpu->word},
                                  {(uint64_t)cpu_number(cpu, CPU_ELF_FLAGS), 4},
                                  {header, 2},
                                  {entry, 2},
                                  {evidence->chunk_count + 1, 2},
                                  {0, 6}};
    for (size_t i = 0; i < COUNT(fields); i++)
        put(&core, fields[i][0], fields[i][1]);
    size_t offset = header + entry * (evidence->chunk_count + 1);
    put_segment(&core, PT_NOTE, offset, 0, notes.bytes.size);
    offset += notes.bytes.size;
    for (size_t i = 0; i < evidence->chunk_count; offset += evidence->memory[i++].size)
        put_segment(&core, PT_LOAD, offset, evidence->memory[i].address, evidence->memory[i].size);
    text_add_bytes(&core.bytes, notes.bytes.bytes, notes.bytes.size);
    for (size_t i = 0; i < evidence->chunk_count; i++)
        text_add_bytes(&core.bytes, evidence->memory[i].bytes, evidence->memory[i].size);
    return file_write(path, core.bytes.bytes, core.bytes.size, error);
}
