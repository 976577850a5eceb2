// Programs that take a page to be smaller than it is.
#include "explain/rules.h"

#include <stdlib.h>

enum { USUAL_PAGE = 4096, SMALLEST_PAGE = 1024 };

static bool blame_page_size(Scene *scene)
{
    return blame(scene, CAUSE_PAGE_SIZE_ASSUMED,
                 "the program assumes a page size that is too small",
                 "round addresses, sizes and offsets with sysconf(_SC_PAGESIZE), not a constant");
}

bool page_size_assumed(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t page = evidence->page_size,
             largest = (uint64_t)cpu_number(scene->cpu, CPU_LARGEST_PAGE);
    uint64_t unit = page ? page : largest;
    if (!unit)
        unit = USUAL_PAGE;
    for (size_t i = evidence->failed_call_count; i--;) {
        const FailedCall *call = &evidence->failed_calls[i];
        bool maps = starts_with(call->name, "mmap"), by_offset = maps && call_argument(call, 5);
        uint64_t value = call_argument(call, by_offset ? 5 : 0);
        value *= by_offset && equal(call->name, "mmap2") && value % USUAL_PAGE ? USUAL_PAGE : 1;
        if (*call->name != 'm' || !equal(call->error, "EINVAL") || !call_argument(call, 1) ||
            value % SMALLEST_PAGE || !(value % unit) ||
            !failure_follows_mapping(
                scene, call, "invalid argument|EINVAL|errno|mprotect|mmap|munmap|page|guard"))
            continue;
        observe(scene, "%s(%s) failed with EINVAL", call->name,
                strings_join(scene->arena, &call->arguments, ", "));
        observe(scene, HEX " is a multiple of %" PRIu64 ", and a page %s %" PRIu64 " bytes", value,
                value & -value, page ? "has" : "on this CPU can have up to", unit);
        return blame_page_size(scene);
    }
    return false;
}

static uint64_t page_size(const Scene *scene)
{
    uint64_t usual = (uint64_t)cpu_number(scene->cpu, CPU_PAGE_SIZE);
    if (scene->evidence->page_size)
        return scene->evidence->page_size;
    return usual ? usual : USUAL_PAGE;
}

bool page_rounded_up(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t address = scene->pc, page = page_size(scene), exact;
    const char *base;
    if (!evidence->range_call_count || !scene->bad_access)
        return false;
    if (data_address(scene, &address)) {
        // Some CPUs report only the page.
        if (!(address % page) && operand_address(scene, &base, &exact) && exact - address < page)
            address = exact;
    }
    for (size_t i = evidence->range_call_count; i--;) {
        const RangeCall *call = &evidence->range_calls[i];
        uint64_t into = address - call->start, rounded = (call->size + page - 1) / page * page;
        if (into >= rounded)
            continue;
        if (into < call->size)
            return false;
        observe(scene, "%s(" HEX ", %" PRIu64 ") took %" PRIu64 " bytes, since a page has %" PRIu64,
                call->name, call->start, call->size, rounded, page);
        observe(scene, "%s touched " HEX ", which is in the part that was added",
                fault_place(scene), address);
        if (call->size % SMALLEST_PAGE)
            doubt_unless_port(scene, "give that range whole pages of its own, and run it again");
        return blame_page_size(scene);
    }
    return false;
}

// Few targets have larger pages, so comparing targets cannot show this alone.
bool page_size_in_sight(Scene *scene)
{
    const Evidence *evidence = scene->evidence;
    uint64_t page = page_size(scene);
    if (page == USUAL_PAGE || !trait_fits(scene, TRAIT_PAGE_SIZE))
        return false;
    const char *line = line_matching(scene, scene->last_words,
                                     format(scene->arena, "\\b%" PRIu64 "\\b|page", page));
    if (line)
        observe(scene, "it printed \"%s\"", line);
    for (EACH(const RangeCall, call, evidence->range_calls, evidence->range_call_count))
        if (!scene->cause->evidence.count && call->size % page && !(call->size % USUAL_PAGE))
            observe(scene, "it called %s on %" PRIu64 " bytes", call->name, call->size);
    if (!scene->cause->evidence.count)
        return false;
    observe(scene, "a page has %" PRIu64 " bytes here, and it passes where pages are smaller",
            page);
    doubt(scene, "make the program take its page size from sysconf, and run it again");
    return blame_page_size(scene);
}
