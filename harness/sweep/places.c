// Where each finding's wrong value was looked for, and where it was.
#include "base/folder.h"
#include "base/pool.h"
#include "sweep/inquiry.h"

static const char *locate(Arena *arena, size_t number, void *context)
{
    const Inquiries *inquiries = context;
    const BatchSetting *setting = &inquiries->sweep->batches.setting;
    Bench bench = {setting->lane, format(arena, "%s/places-%zu", setting->folder, number),
                   setting->regime};
    Check check = inquiries->items[number].check;
    check.salt = 0;
    const char *found = setting->generator->locate(setting->generator, arena, check, &bench);
    remove_tree(bench.folder);
    return text_or(found, "");
}

void find_places(const Inquiries *inquiries)
{
    if (!inquiries->hunt->generator->locate)
        return;
    Inquiries shared = *inquiries;
    const char **replies = pool_map(inquiries->arena, inquiries->sweep->batches.jobs,
                                    inquiries->count, locate, &shared);
    for (size_t i = 0; i < inquiries->count; i++)
        if (replies[i] && *replies[i])
            inquiries->items[i].result->finding.places = replies[i];
}
