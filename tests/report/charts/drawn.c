#include "drawn.h"

#include "result/ceiling.h"

#include <ctype.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

static struct vb_report_model_device devices[40];
struct vb_report_model model = {devices};
struct vb_text picture, picture_gap;

int drawn_free(void **state) {
    for (; model.count; model.count--) {
        vb_result_free(&devices[model.count - 1].shown);
        free(devices[model.count - 1].history);
    }
    vb_text_free(&picture);
    vb_text_free(&picture_gap);
    return made_free(state);
}

struct vb_report_model_device *make_device(const char *label, size_t runs) {
    assert_true(model.count < VB_COUNT(devices));
    struct vb_report_model_device *device = &devices[model.count++];
    assert_true(vb_ceilings_find(&made));
    *device = (struct vb_report_model_device){
        .shown = made, .history = calloc(runs, sizeof *device->history), .history_count = runs};
    VB_COPY(device->label, label);
    made_start(NULL);
    return device;
}

void make_rate(const char *id, double rate, double spread) {
    make_case(rate / 1000, "%s", id);
    make_time("execute", VB_MS, spread);
    if (!vb_id_matches(id, "atomic"))
        VB_COPY(made.records[made.record_count - 1].work_unit,
                vb_id_matches(id, "matmul") || vb_id_matches(id, "alu") ? "FLOP" : "B");
}

// Checks text up to `end`, which it returns.
static const char *pass_text(const char *at, char end) {
    for (; *at != end; at++) {
        assert_true(*at && *at != '<' && *at != '>' && ((unsigned char)*at >= ' ' || *at == '\n'));
        if (*at == '&')
            assert_true(at[1] == '#' && isdigit((unsigned char)at[2]) &&
                        at[2 + strspn(at + 2, "0123456789")] == ';');
    }
    return at;
}

// This is stricter than XML: it allows only the elements that a chart needs, each written in one way.
static void assert_well_formed(const char *at) {
    json_t *utf8 = json_string(at);
    assert_non_null(utf8);
    json_decref(utf8);
    char open[8][16] = {""};
    size_t depth = 0;
    do {
        at = pass_text(at, '<') + 1;
        bool closing = *at == '/';
        at += closing;
        char name[16];
        int length = (int)strcspn(at, " />");
        VB_FORMAT(name, " %.*s ", length, at);
        assert_contains(" svg title style rect text path g ", name);
        for (at += length; *at == ' '; at = pass_text(at + 2, '"') + 1) {
            at += 1 + strspn(at + 1, "abcdefghijklmnopqrstuvwxyzB-");
            assert_memory_equal(at, "=\"", 2);
        }
        if (*at == '/')
            at++;
        else if (closing && depth)
            assert_string_equal(open[--depth], name);
        else if (!closing && depth < VB_COUNT(open))
            VB_COPY(open[depth++], name);
        else
            fail();
        assert_int_equal(*at++, '>');
    } while (depth);
    assert_string_equal(at, "\n");
}

size_t read_numbers(const char *at, const char *attribute, double *numbers, size_t most) {
    while (*at != '<')
        at--;
    char start[32];
    VB_FORMAT(start, " %s=\"", attribute);
    const char *found = strstr(at, start);
    if (!found) {
        fail_msg("no %s in %.80s", attribute, at);
        return 0;
    }
    size_t count = 0;
    for (at = found + strlen(start); count < most && *at != '"' && !islower((unsigned char)*at);) {
        char *end;
        numbers[count++] = strtod(at + (isupper((unsigned char)*at) != 0), &end);
        at = end;
    }
    return count;
}

static void assert_inside(void) {
    double height = 0;
    read_numbers(picture.data, "height", &height, 1);
    for (const char *at = picture.data; (at = strstr(at + 1, "<path"));) {
        double numbers[400];
        for (size_t i = read_numbers(at, "d", numbers, VB_COUNT(numbers)); i--;)
            if (!(numbers[i] >= 0 && numbers[i] <= fmax(480, height)))
                fail_msg("outside the picture: %.200s", at);
    }
}

bool draw(const char *name) {
    struct vb_charts charts = vb_charts_of(&model);
    const struct vb_chart *chart = charts.list;
    while (chart->name[0] && strcmp(chart->name, name))
        chart++;
    assert_string_equal(chart->name, name);
    vb_text_free(&picture);
    vb_text_free(&picture_gap);
    bool drawn = vb_chart_draw(chart, &model, 0, &picture, &picture_gap);
    if (!drawn) {
        assert_true(!picture.length && picture_gap.length);
        return false;
    }
    assert_well_formed(picture.data);
    assert_inside();
    assert_int_equal(count_drawn("nan") + count_drawn("inf"), 0);
    return true;
}

size_t count_drawn(const char *text) {
    size_t count = 0;
    for (const char *at = vb_text_string(&picture); (at = strstr(at, text)); at++)
        count++;
    return count;
}

const char *find_drawn(const char *format, ...) {
    char text[400];
    va_list args;
    va_start(args, format);
    vb_vformat(text, sizeof text, format, args);
    va_end(args);
    assert_contains(picture.data, text);
    return strstr(picture.data, text);
}

static struct place start_of_path(const char *at) {
    double numbers[2] = {0};
    assert_int_equal(read_numbers(at, "d", numbers, 2), 2);
    return (struct place){numbers[0], numbers[1]};
}

struct place find_mark(const char *tip) {
    return start_of_path(find_drawn("z\"><title>%s", tip));
}

struct place find_tick(const char *label) {
    const char *at = find_drawn("\"vm\">%s</text>", label);
    while (*at != '<')
        at--;
    return start_of_path(at - 1);
}
