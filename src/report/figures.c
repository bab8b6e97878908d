#include "report/report.h"

#include <string.h>

struct vb_word vb_show_spread(struct vb_figure figure) {
    struct vb_word word = {"-"};
    if (figure.rounds > 1)
        VB_FORMAT(word.text, figure.spread < 0.0995 ? "%.1f%%" : "%.0f%%", 100 * VB_MIN(figure.spread, 9.99));
    return word;
}

const char *vb_show_caveats(struct vb_figure figure) {
    if (figure.by_host)
        return figure.drifting ? "drifting, host clock" : "host clock";
    return figure.drifting ? "drifting" : "";
}

struct vb_word vb_show_rate(const struct vb_record *record) {
    struct vb_word word = {"-"};
    double rate = vb_record_rate(record);
    if (rate <= 0)
        return word;
    // Steps depend on each other, so what a reader wants of them is the latency.
    if (!strcmp(record->work_unit, "step")) {
        VB_FORMAT(word.text, "%s/step", vb_show_time(VB_SECOND / rate).text);
        return word;
    }
    VB_FORMAT(word.text, "%s/s", record->work_unit);
    return vb_show_si(rate, word.text);
}

struct vb_word vb_show_metric(const struct vb_record *record, const char *name) {
    struct vb_word word = {"-"};
    struct vb_figure figure = vb_record_figure(record, name);
    if (!figure.rounds)
        return word;
    const char *unit = vb_record_find(record, name ? name : record->primary)->unit;
    if (!strcmp(unit, "ns"))
        return vb_show_time(figure.median);
    if (figure.median >= 1e6)
        return vb_show_si(figure.median, "");
    VB_FORMAT(word.text, "%.*g%s", figure.median < 1000 ? 3 : 7, figure.median, strcmp(unit, "%") ? "" : "%");
    return word;
}

struct vb_word vb_show_share(double share) {
    struct vb_word word = {"-"};
    if (share > 0)
        VB_FORMAT(word.text, "%.*f%%", share < 0.00095 ? 3 : share < 0.0995, 100 * VB_MIN(share, 99.0));
    return word;
}
