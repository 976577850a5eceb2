#include "interrupt/hits.h"

#include "base/folder.h"
#include "base/path.h"
#include "evidence/cpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void hits_aim(Arena *arena, Lane *lane, LandingPart part)
{
    Cpu cpu;
    cpu_load(arena, &lane->settings, &cpu);
    lane->state.call_bytes = cpu_byte_patterns(arena, &cpu, CPU_CALL_BYTES);
    lane->state.aim = (Aim){part, .return_bytes = cpu_byte_patterns(arena, &cpu, CPU_RETURN_BYTES)};
    lane->state.is_interrupted = false;
}

static void count(Hits *hits, const Landing *landing)
{
    hits->instructions++;
    hits->due += landing->is_due;
    hits->hit += landing->hits > 0;
    hits->edges += landing->is_edge;
    hits->edges_hit += landing->is_edge && landing->hits;
}

static void read_log(Arena *arena, FILE *file, double *latest, Landings *landings)
{
    static LandingLog head;
    Landing landing;
    bool is_whole = fread(&head, sizeof head, 1, file) == 1 && !head.is_incomplete;
    for (uint32_t i = 0; is_whole && i < head.count; i++) {
        is_whole = fread(&landing, sizeof landing, 1, file) == 1;
        if (landing.runs) {
            count(&landings->hits, &landing);
            *APPEND(arena, landings->ran, landings->ran_count) = landing.key;
        }
        if (landing.tries)
            *APPEND(arena, landings->keys, landings->key_count) = landing.key;
        if (landing.tries && !landing.hits)
            *APPEND(arena, landings->missed, landings->missed_count) = landing.key;
        if (!landing.tries || landing.order != head.tries || head.last_time < *latest)
            continue;
        *latest = head.last_time;
        landings->last = landing;
        Strings words =
            split(arena, format(arena, "%.*s", LANDING_TEXT_LIMIT, head.last_text), " \t");
        // For RISC-V, qemu spells the encoding first.
        if (words.count > 1 && strpbrk(words.items[0], "0123456789") &&
            !words.items[0][strspn(words.items[0], "0123456789abcdef")])
            words = strings_of(arena, words.items + 1);
        landings->text = strings_join(arena, &words, " ");
        landings->module = landing.key & KEY_IS_GENERATED
                               ? NULL
                               : copy(arena, head.modules[landing.module % MOST_MODULES]);
    }
    if (head.count && !head.has_listened)
        landings->hits.was_unheeded = true;
    landings->hits.was_misled |= head.was_misled;
    if (!is_whole)
        landings->hits.is_incomplete = true;
}

static int compare_keys(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

Landings hits_read(Arena *arena, const char *folder)
{
    Landings landings = {0};
    Strings names = folder_list(arena, folder);
    double latest = 0;
    for (EACH(const char *, name, names.items, names.count)) {
        FILE *file =
            equal(*name, RANGES_FILE) ? NULL : fopen(path_join(arena, folder, *name), "rb");
        if (!file)
            continue;
        read_log(arena, file, &latest, &landings);
        fclose(file);
    }
    size_t all = landings.key_count;
    if (all)
        qsort(landings.keys, all, sizeof *landings.keys, compare_keys);
    landings.key_count = 0;
    for (size_t i = 0; i < all; i++)
        if (!landings.key_count || landings.keys[landings.key_count - 1] != landings.keys[i])
            landings.keys[landings.key_count++] = landings.keys[i];
    return landings;
}

Watch hits_judge(Arena *arena, const Hits *hits, bool is_optional)
{
    const char *doubt = NULL;
    if (hits->is_incomplete)
        doubt = "qemu's plugin could not follow each instruction";
    else if (hits->was_unheeded && !is_optional)
        doubt = "the program was never ready for it; see that event's keys, and note that a static "
                "program takes no 'library'";
    else if (hits->was_misled)
        doubt = "the collecting thread sent another signal before the one that stops a thread, "
                "which let that run on; send the stopping one first";
    else if (!hits->due)
        return (Watch){.sight = WATCH_NOT_ASKED};
    else if (hits->hit * 4 < hits->due * 3)
        doubt = format(arena, "it hit only %zu of the %zu instructions that were tried", hits->hit,
                       hits->due);
    if (!doubt)
        return (Watch){.sight = WATCH_CLEAN};
    return (Watch){WATCH_COULD_NOT_TELL,
                   format(arena, "the event '%s' shows too little: %s", hits->event, doubt)};
}

Watch hits_conclude(Watch all)
{
    if (all.sight != WATCH_NOT_ASKED)
        return all;
    return (Watch){WATCH_COULD_NOT_TELL, "no event landed, since none of the instructions that "
                                         "were asked for ran while the program was ready for one"};
}
