#include "report/ranking.h"

#include "compare/ranking.h"

#include <string.h>

enum { FULL_PAIRS = 60, ID_COLUMN = 47 };

#define ROW "  %-12s %7s %-13s %8s"

bool vb_standings_load(struct vb_standings *standings, const struct vb_result *result) {
    *standings = (struct vb_standings){0};
    bool ok = vb_ranking_load(result, &standings->ranking, &standings->pairs);
    for (size_t i = 0; i < standings->ranking.count; i++) {
        struct vb_judgement *judgement = &standings->ranking.list[i];
        if (standings->pairs <= 1 && judgement->verdict == VB_INCONCLUSIVE)
            judgement->reason[0] = '\0';
        for (size_t r = 0; r < result->record_count; r++)
            if (!vb_record_measured(&result->records[r]) && !strcmp(result->records[r].id, judgement->id))
                VB_COPY(judgement->reason, vb_status_names[result->records[r].status]);
    }
    return ok;
}

struct vb_verdict_cells vb_standing_cells(const struct vb_standings *standings, size_t index) {
    const struct vb_judgement *judgement = &standings->ranking.list[index];
    struct vb_verdict_cells cells = vb_verdict_cells(judgement);
    if (!strcmp(judgement->id, standings->ranking.old_name))
        VB_COPY(cells.verdict.text, "baseline");
    else if (judgement->verdict == VB_INCOMPARABLE)
        VB_COPY(cells.verdict.text, "not ranked");
    return cells;
}

struct vb_sentence vb_standings_legend(const struct vb_standings *standings) {
    struct vb_sentence legend;
    VB_FORMAT(
        legend.text,
        "A ratio is the variant's time over the baseline's, from adjacent pairs of samples. A difference "
        "counts when its interval leaves out 1, it exceeds %g%%, and a repeat shows it again. Each "
        "verdict is against the baseline only.",
        100 * standings->ranking.threshold);
    return legend;
}

struct vb_sentence vb_standings_warning(const struct vb_standings *standings) {
    struct vb_sentence warning = {0};
    if (standings->pairs <= 1)
        VB_COPY(warning.text, "--once times one iteration of each, which is too few pairs for a verdict.");
    else if (standings->pairs < FULL_PAIRS)
        VB_FORMAT(warning.text,
                  "--quick takes %zu pairs, too few to show a small difference. A full run takes %d.",
                  standings->pairs, FULL_PAIRS);
    return warning;
}

// `axis` is "name=value".
static bool all_have(const struct vb_comparison *ranking, const char *axis, size_t length) {
    for (size_t i = 0; i < ranking->count; i++) {
        const char *at = ranking->list[i].id + vb_id_kernel_length(ranking->list[i].id);
        while (*at && (strcspn(at + 1, ",") != length || strncmp(at + 1, axis, length) != 0))
            at += 1 + strcspn(at + 1, ",");
        if (!*at)
            return false;
    }
    return true;
}

// The shader's name, and the axes that tell this variant from the others.
static void add_name(struct vb_text *name, const struct vb_comparison *ranking, const char *id) {
    size_t kernel = vb_id_kernel_length(id), start = VB_MIN(vb_id_family_length(id) + 1, kernel);
    vb_text_append(name, id + start, kernel - start);
    for (const char *at = id + kernel; *at;) {
        size_t length = strcspn(++at, ",");
        if (ranking->count == 1 || !all_have(ranking, at, length))
            vb_text_add(name, " %.*s", (int)length, at);
        at += length;
    }
}

static void add_row(struct vb_page *page, const struct vb_standings *standings, size_t index) {
    static const enum vb_style styles[VB_VERDICT_COUNT] = {
        [VB_FASTER] = VB_BOLD, [VB_INCONCLUSIVE] = VB_YELLOW, [VB_INCOMPARABLE] = VB_DIM};
    const struct vb_judgement *judgement = &standings->ranking.list[index];
    struct vb_verdict_cells cells = vb_standing_cells(standings, index);
    char figures[200];
    VB_FORMAT(figures, ROW, cells.verdict.text, cells.ratio.text, cells.interval.text, cells.new.text);
    struct vb_text name = {0};
    add_name(&name, &standings->ranking, judgement->id);
    vb_page_paragraph(page, styles[judgement->verdict], figures, ID_COLUMN, "%s", vb_text_string(&name));
    page->text.failed |= name.failed;
    vb_text_free(&name);
    if (judgement->reason[0])
        vb_page_paragraph(page, VB_DIM, "", ID_COLUMN, "%s", judgement->reason);
}

void vb_report_ranking(struct vb_page *page, const struct vb_result *result) {
    struct vb_standings standings;
    page->text.failed |= !vb_standings_load(&standings, result);
    if (standings.ranking.count) {
        vb_page_newline(page);
        vb_page_paragraph(page, VB_BOLD, "", 0, "Ranking, fastest first");
        vb_page_add(page, VB_DIM, ROW "  variant", "verdict", "ratio", "interval", "time");
        vb_page_newline(page);
        for (size_t i = 0; i < standings.ranking.count; i++)
            add_row(page, &standings, i);
        vb_page_newline(page);
        vb_page_paragraph(page, VB_DIM, "", 0, "%s", vb_standings_legend(&standings).text);
        struct vb_sentence warning = vb_standings_warning(&standings);
        if (warning.text[0])
            vb_page_paragraph(page, VB_YELLOW, "", 0, "%s", warning.text);
    }
    vb_comparison_free(&standings.ranking);
}
