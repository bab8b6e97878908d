#include "report/verdicts.h"

#include "report/export.h"
#include "report/views.h"

// GitHub refuses a comment of over 65,536 characters. This size leaves room for a caller's own lines.
enum { COMMENT_SIZE = 64000 };

// No more rows than this can fit in a comment, and no more comparisons either.
enum { MOST_ROWS = 1024 };

const char *const vb_verdict_formats[] = {"table", "markdown", "json", NULL};

// The folded lists are shortened first, then the changes, and only then are comparisons left out.
static void tighten(struct vb_verdict_limits *limits) {
    if (limits->other_rows > 0)
        limits->other_rows = limits->other_rows * 3 / 4;
    else if (limits->vital_rows > 1)
        limits->vital_rows = limits->vital_rows * 3 / 4;
    else
        limits->comparisons = limits->comparisons * 3 / 4;
}

static void add_comment(struct vb_page *page, const struct vb_comparison *comparisons, size_t count) {
    struct vb_verdict_limits limits = {VB_MIN(count, MOST_ROWS), MOST_ROWS, MOST_ROWS};
    size_t start = page->text.length;
    for (;;) {
        vb_view_verdicts(&(struct vb_document){&vb_markdown_backend, page}, comparisons, count, &limits);
        if (page->text.length - start <= COMMENT_SIZE)
            return;
        page->text.length = start;
        tighten(&limits);
    }
}

void vb_report_verdicts(struct vb_page *page, enum vb_verdict_format format,
                        const struct vb_comparison *comparisons, size_t count) {
    if (format == VB_VERDICTS_JSON)
        vb_export_verdicts(&page->text, comparisons, count);
    else if (format == VB_VERDICTS_MARKDOWN)
        add_comment(page, comparisons, count);
    else
        vb_view_verdicts(&(struct vb_document){&vb_terminal_backend, page}, comparisons, count, NULL);
}
