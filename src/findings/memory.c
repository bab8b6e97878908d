// cache_levels: the plateaus of the pointer chase's latency, by working set.
#include "findings/finding.h"
#include "findings/findings.h"

#include <math.h>

enum { MAX_SIZES = 64 };

// A plateau stays within this factor of its first size. It is a new level if it is this much slower than the
// level before; less is what address translation adds.
#define FLAT 1.25
#define NEW_LEVEL 1.5

// Working sets from `first` to `last` bytes, and the time of a load there.
struct plateau {
    uint64_t first, last;
    struct vb_figure latency;
    bool noisy_rise; // a slower plateau follows, but the noise hides whether it is a level
};

// Returns the case with the least working set above `floor`. Of several, the longest chase has least
// overhead.
static const struct vb_record *next_size(struct vb_finding_draft *finding, uint64_t floor) {
    const struct vb_record *best = NULL;
    uint64_t least = UINT64_MAX;
    for (const struct vb_record *record = NULL;
         (record = vb_finding_next(finding, "memory/latency/*", record));) {
        uint64_t bytes = vb_id_number(record->id, "bytes");
        if (bytes > floor && vb_record_rate(record) > 0 &&
            (!best || bytes < least || (bytes == least && record->work > best->work))) {
            best = record;
            least = bytes;
        }
    }
    return best;
}

static size_t collect(struct vb_finding_draft *finding, struct plateau *sizes) {
    size_t count = 0;
    for (const struct vb_record *record;
         count < MAX_SIZES && (record = next_size(finding, count ? sizes[count - 1].last : 0)); count++) {
        uint64_t bytes = vb_id_number(record->id, "bytes");
        sizes[count] = (struct plateau){bytes, bytes, vb_finding_figure(finding, record, NULL)};
        sizes[count].latency.median /= record->work;
    }
    return count;
}

static bool is_flat(struct vb_figure a, struct vb_figure b) {
    return fmax(a.median, b.median) <= FLAT * fmin(a.median, b.median);
}

// A lone size between two plateaus is on the slope from one to the next, or is a fluke.
static size_t find_levels(const struct plateau *sizes, size_t count, struct plateau *levels) {
    size_t found = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && is_flat(sizes[start].latency, sizes[end].latency))
            end++;
        end = VB_MAX(end, start + 1);
        if (end == start + 1 && start > 0 && end < count)
            continue;
        struct plateau next = {sizes[start].first, sizes[end - 1].last, sizes[(start + end - 1) / 2].latency};
        struct plateau *before = found ? &levels[found - 1] : NULL;
        if (before && next.latency.median < NEW_LEVEL * before->latency.median)
            before->last = next.last;
        else if (before && !vb_figures_differ(next.latency, before->latency))
            before->noisy_rise = true;
        else
            levels[found++] = next;
    }
    return found;
}

static void describe_levels(struct vb_finding_draft *finding, const struct plateau *levels, size_t count,
                            uint64_t largest) {
    const struct plateau *last = &levels[count - 1];
    vb_finding_write(finding, "A dependent load shows %zu level%s of cache: it takes", count - 1,
                     count > 2 ? "s" : "");
    for (const struct plateau *level = levels; level < last; level++)
        vb_finding_write(finding, " %s up to %s,", vb_show_figure(level->latency).text,
                         vb_show_bytes(level->last).text);
    vb_finding_write(finding, " and %s from %s.", vb_show_figure(last->latency).text,
                     vb_show_bytes(last->first).text);
    bool noisy = false;
    for (size_t i = 0; i < count; i++)
        noisy |= levels[i].noisy_rise;
    if (noisy)
        vb_finding_write(finding, " Whether a further rise is a level is too noisy to tell.");
    if (largest < VB_BEYOND_CACHES)
        vb_finding_write(finding, " The largest working set was %s, so the last level may be a cache too.",
                         vb_show_bytes(largest).text);
    vb_finding_value(finding, (double)(count - 1), "levels");
}

// The last of the levels is the memory itself.
static void answer_capacities(struct vb_finding_draft *finding, const struct plateau *levels, size_t count) {
    size_t caches = count - 1;
    struct vb_text list = {0};
    for (size_t i = 0; i < caches; i++) {
        const char *separator = i + 1 < caches ? "," : " and";
        vb_text_add(&list, "%s %s", i ? separator : "About", vb_show_bytes(levels[i].last).text);
    }
    if (list.length < VB_ANSWER_WIDTH && !list.failed)
        vb_finding_answer(finding, "%s.", vb_text_string(&list));
    else
        vb_finding_answer(finding, "%zu levels, the largest about %s.", caches,
                          vb_show_bytes(levels[caches - 1].last).text);
    vb_text_free(&list);
}

static void describe_no_level(struct vb_finding_draft *finding, struct plateau first, struct plateau last,
                              bool noisy_rise) {
    if (noisy_rise || !vb_figure_is_at_most(last.latency, NEW_LEVEL, first.latency)) {
        vb_finding_too_noisy(finding);
        vb_finding_write(finding, "No cache level stands out of the noise");
    } else {
        vb_finding_answer(finding, "No level shows, up to %s.", vb_show_bytes(last.last).text);
        vb_finding_write(finding, "No cache level stands out");
    }
    vb_finding_write(finding, ": a dependent load takes %s at %s, and %s at %s.",
                     vb_show_figure(first.latency).text, vb_show_bytes(first.first).text,
                     vb_show_figure(last.latency).text, vb_show_bytes(last.last).text);
}

static void answer_levels(struct vb_finding_draft *finding) {
    struct plateau sizes[MAX_SIZES] = {0}, levels[MAX_SIZES] = {0};
    size_t count = collect(finding, sizes), found = find_levels(sizes, count, levels);
    if (found > 1) {
        answer_capacities(finding, levels, found);
        describe_levels(finding, levels, found, sizes[count - 1].last);
    } else if (count > 1) {
        describe_no_level(finding, sizes[0], sizes[count - 1], levels[0].noisy_rise);
    } else if (count) {
        vb_finding_answer(finding, "One working set cannot show that.");
        vb_finding_write(finding,
                         "A dependent load takes %s at %s. One working set cannot show the levels: run "
                         "memory/latency at all its sizes, without --quick.",
                         vb_show_figure(sizes[0].latency).text, vb_show_bytes(sizes[0].first).text);
    } else {
        vb_finding_gap(finding, "no case of memory/latency has a working set and a time");
    }
}

const struct vb_question vb_memory_questions[] = {
    {"cache_levels", "How large are the caches?", answer_levels, .title = "Levels of cache"},
    {0},
};
