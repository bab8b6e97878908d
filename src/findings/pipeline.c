#include "findings/finding.h"

#define CASE "pipeline/caches/shader="

enum { TINY, MEDIUM, LARGE };
static const char *const shaders[] = {"tiny", "medium", "large"};

// Returns 0 if the case did not report that number.
static double observed(const struct vb_record *record, const char *name) {
    return vb_values_number(&record->details.observed, name, 0);
}

// Returns the faster of the two caches that outlive a process. It has no rounds if neither was measured.
static struct vb_figure ahead_of_time(struct vb_finding_draft *finding, const struct vb_record *record,
                                      bool *disk) {
    struct vb_figure file = vb_finding_figure(finding, record, "file"),
                     folder = vb_finding_figure(finding, record, "disk");
    *disk = folder.rounds && (!file.rounds || folder.median < file.median);
    return *disk ? folder : file;
}

// Says why the cold figure is in doubt. With `always`, it also says so when there is no doubt.
static void describe_how_cold(struct vb_finding_draft *finding, const struct vb_record *record, bool always) {
    double rounds = (double)vb_record_figure(record, "cold").rounds, hits = observed(record, "cold_hits");
    bool missed = observed(record, "cold_misses") >= rounds, filled = observed(record, "disk_bytes") > 0;
    const char *miss = "";
    if (missed)
        miss = filled ? ", the driver reported a miss" : ", and the driver reported a miss";
    if (hits > 0)
        vb_finding_write(finding,
                         " Cold is in doubt: the driver reported a cache hit in %.0f of %.0f rounds.", hits,
                         rounds);
    else if (!missed && !filled)
        vb_finding_write(finding,
                         " Cold is not confirmed: it rests on a random constant alone, as the driver did "
                         "not report a miss each time and wrote no disk cache.");
    else if (always)
        vb_finding_write(finding, " Cold is confirmed: the shader had a new random constant%s%s.", miss,
                         filled ? ", and the driver wrote to a disk cache that began empty" : "");
}

static void describe_saving(struct vb_finding_draft *finding, const struct vb_record *record,
                            struct vb_figure cold, struct vb_figure left, bool disk) {
    const char *best = disk ? "the driver's disk cache" : "a pipeline cache file";
    struct vb_figure other = vb_record_figure(record, disk ? "file" : "disk");
    enum vb_order order = vb_figure_order(left, cold);
    if (order == VB_ORDER_LESS)
        vb_finding_write(finding, " In a new process, %s saves %s and leaves %s", best,
                         vb_show_time(cold.median - left.median).text, vb_show_figure(left).text);
    else if (order == VB_ORDER_TOO_NOISY)
        vb_finding_write(finding,
                         " In a new process, %s leaves %s, and whether that is a saving is too noisy to tell",
                         best, vb_show_figure(left).text);
    else
        vb_finding_write(finding, " In a new process, %s saves nothing that matters, and leaves %s", best,
                         vb_show_figure(left).text);
    if (other.rounds)
        vb_finding_write(finding, "; %s leaves %s",
                         disk ? "a pipeline cache file" : "the driver's disk cache",
                         vb_show_figure(other).text);
    vb_finding_write(finding, ".");
}

static void answer_saving(struct vb_finding_draft *finding) {
    const struct vb_record *record = NULL;
    size_t shader = VB_COUNT(shaders);
    // All the shaders are searched first, so that the gap names one that was skipped, not one that is absent.
    if (vb_finding_next(finding, CASE "*", NULL))
        while (!record && shader)
            record = vb_finding_case(finding, CASE "%s", shaders[--shader]);
    if (record)
        finding->gap[0] = 0;
    bool disk;
    struct vb_figure cold = vb_finding_figure(finding, record, "cold"),
                     creation = vb_finding_figure(finding, record, "cold_create"),
                     left = ahead_of_time(finding, record, &disk);
    if (record && cold.rounds && creation.rounds && left.rounds) {
        vb_finding_value(finding, left.median, "ns");
        vb_finding_answer_saving(finding, left, cold);
        vb_finding_write(finding, "A %s shader took %s cold, to the end of its first dispatch",
                         shaders[shader], vb_show_figure(cold).text);
        if (creation.median < cold.median / 2)
            vb_finding_write(finding,
                             "; only %s of that was pipeline creation, so most of the cost comes inside "
                             "the first dispatch",
                             vb_show_time(creation.median).text);
        vb_finding_write(finding, ".");
        describe_saving(finding, record, cold, left, disk);
        describe_how_cold(finding, record, true);
    }
}

static void describe_threads(struct vb_finding_draft *finding, const struct vb_record *record) {
    struct vb_figure together = vb_record_figure(record, "threads"),
                     apart = vb_record_figure(record, "changed");
    double count = observed(record, "thread_count");
    if (!together.rounds || !apart.rounds || count < 2 || count > 1024)
        return;
    apart.median *= count;
    vb_finding_write(finding, " %.0f more constants on as many threads took %s, against %s in turn: %s.",
                     count, vb_show_time(together.median).text, vb_show_time(apart.median).text,
                     vb_show_change(together, apart).text);
}

static void answer_shader(struct vb_finding_draft *finding) {
    static const char *const ways[][2] = {{"disk", "from the driver's disk cache"},
                                          {"memory", "from our cache in memory"},
                                          {"file", "from its file"},
                                          {"changed", "with a changed constant"}};

    const struct vb_record *record = vb_finding_case(finding, CASE "%s", shaders[finding->variant]);
    bool disk;
    struct vb_figure cold = vb_finding_figure(finding, record, "cold"),
                     left = ahead_of_time(finding, record, &disk);
    if (record && cold.rounds && left.rounds) {
        vb_finding_value(finding, left.median, "ns");
        vb_finding_answer_saving(finding, left, cold);
        vb_finding_write(finding, "Created and run once: cold, %s", vb_show_figure(cold).text);
        for (size_t i = 0; i < VB_COUNT(ways); i++) {
            struct vb_figure time = vb_record_figure(record, ways[i][0]);
            const char *reason = vb_values_text(&record->details.unmeasured, ways[i][0]);
            if (time.rounds)
                vb_finding_write(finding, "; %s, %s (%s)", ways[i][1], vb_show_time(time.median).text,
                                 vb_show_change(time, cold).text);
            else
                vb_finding_write(finding, "; %s, not measured (%s)", ways[i][1],
                                 reason ? reason : "no reason is given");
        }
        vb_finding_write(finding, ".");
        describe_threads(finding, record);
        describe_how_cold(finding, record, false);
    }
}

const struct vb_question vb_pipeline_questions[] = {
    {"pipeline_cache", "Does a cache help the compile?", answer_saving, .title = "Compile left with a cache"},
    {"pipeline_cache/tiny", "Does it help a tiny shader?", answer_shader, TINY},
    {"pipeline_cache/medium", "Does it help a medium shader?", answer_shader, MEDIUM},
    {"pipeline_cache/large", "Does it help a large shader?", answer_shader, LARGE},
    {0},
};
