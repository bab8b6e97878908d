#include "report/verdicts/cells.h"

enum vb_style vb_verdict_style(enum vb_verdict verdict) {
    static const enum vb_style styles[VB_VERDICT_COUNT] = {
        [VB_FASTER] = VB_BOLD, [VB_INCONCLUSIVE] = VB_YELLOW, [VB_INCOMPARABLE] = VB_DIM};
    return styles[verdict];
}

// A ratio takes five characters, such as "1.052" or "12.34".
static struct vb_word show_ratio(double ratio) {
    static const double rounding_limits[] = {999.95, 99.995, 9.9995};
    int decimals = 0;
    for (size_t i = 0; i < VB_COUNT(rounding_limits); i++)
        decimals += ratio < rounding_limits[i];
    struct vb_word word;
    if (ratio >= 0.0095 && ratio < 99999)
        VB_FORMAT(word.text, "%.*f", decimals, ratio);
    else
        VB_FORMAT(word.text, "%.0e", ratio);
    return word;
}

struct vb_cell vb_cell_ratio(double ratio) {
    return vb_cell_figure(ratio > 0, show_ratio(ratio), ratio);
}

struct vb_cell vb_cell_interval(const struct vb_judgement *judgement) {
    struct vb_word word;
    VB_FORMAT(word.text, "%s-%s", show_ratio(judgement->low).text, show_ratio(judgement->high).text);
    return vb_cell_figure(judgement->low > 0 && judgement->high > 0, word, judgement->low);
}

struct vb_cell vb_cell_time(double ns) {
    return vb_cell_figure(ns > 0, vb_show_time(ns), ns);
}
