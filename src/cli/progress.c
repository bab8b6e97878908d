#include "base/system.h"
#include "cli/cli.h"

#include <string.h>

// What standard error was last told: a family or a stage, or else the time of the bar.
static char announced[VB_ID_SIZE];
static double drawn_at;

static void draw_bar(const struct vb_progress *progress, unsigned columns) {
    static const char full[] = "####################", empty[] = "....................";
    int width = (int)sizeof full - 1, filled = (int)(progress->fraction * width);
    unsigned seconds = (unsigned)(progress->left_ns / VB_SECOND + 0.999);
    char left[32] = "estimating", line[VB_ID_SIZE + 128];
    if (progress->left_ns > 0)
        VB_FORMAT(left, "%u:%02u left", seconds / 60, seconds % 60);
    VB_FORMAT(line, "[%.*s%.*s] %3.0f%%  %s  %s%s%s", filled, full, width - filled, empty,
              100 * progress->fraction, left, progress->stage ? progress->stage : "",
              progress->stage ? ": " : "", progress->id);
    fprintf(stderr, "\r%.*s\033[K", (int)columns - 1, line);
}

void vb_progress_show(void *context, const struct vb_progress *progress) {
    (void)context;
    unsigned columns = vb_terminal_columns(stderr);
    // Drawing wakes the terminal, which may use the very GPU that is being measured.
    if (columns && vb_now() - drawn_at > 200 * VB_MS) {
        draw_bar(progress, columns);
        drawn_at = vb_now();
    }
    if (!columns && progress->stage && strcmp(announced, progress->stage)) {
        VB_COPY(announced, progress->stage);
        fprintf(stderr, "vkbench: %s (%zu case%s)\n", progress->stage, progress->total,
                progress->total == 1 ? "" : "s");
    }
    if (!columns && !progress->stage && !vb_same_family(announced, progress->id)) {
        VB_FORMAT(announced, "%.*s", (int)vb_id_family_length(progress->id), progress->id);
        fprintf(stderr, "vkbench: running %s (%zu of %zu cases done)\n", announced, progress->done,
                progress->total);
    }
}

void vb_progress_clear(void) {
    if (drawn_at > 0)
        fputs("\r\033[K", stderr);
    announced[0] = 0;
    drawn_at = 0;
}
