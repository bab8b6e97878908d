#include "sides.h"

#include "base/file.h"
#include "result/json.h"
#include "result_json.h"

struct vb_result old, new;
struct vb_comparison compared;

static void sides_free(void) {
    vb_result_free(&old);
    vb_result_free(&new);
    vb_comparison_free(&compared);
}

void sides_clear(void) {
    sides_free();
    old = (struct vb_result){.complete = true};
    new = (struct vb_result){.complete = true};
}

int sides_start(void **state) {
    sides_clear();
    return scratch_enter(state);
}

int sides_end(void **state) {
    sides_free();
    return scratch_leave(state);
}

struct vb_record *add_rounds(struct vb_result *run, const char *id, const double *rounds, size_t count) {
    assert_non_null(vb_result_add(run));
    struct vb_record *record = &run->records[run->record_count - 1];
    *record = (struct vb_record){.revision = 1, .work = 1000, .work_unit = "OP", .primary = "execute"};
    VB_COPY(record->id, id);
    struct vb_metric *metric = vb_record_metric(record, "execute", "ns", VB_CLOCK_DEVICE);
    for (size_t i = 0; i < count; i++)
        assert_true(metric && vb_metric_add_round(metric, &rounds[i], 1));
    return record;
}

struct vb_record *add_quiet(struct vb_result *run, const char *id, double median) {
    double rounds[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++)
        rounds[i] = median * (1 + 0.0002 * ((double)i - 5.5));
    return add_rounds(run, id, rounds, ROUNDS);
}

void add_pair(const char *id, double ratio) {
    add_quiet(&old, id, 10000);
    add_quiet(&new, id, 10000 * ratio);
}

void add_fillers(size_t count) {
    for (size_t i = 0; i < count; i++) {
        char id[VB_ID_SIZE];
        VB_FORMAT(id, "filler/kernel/type=f32,op=sum,finish=pass,n=%zu", old.record_count);
        add_pair(id, 1);
    }
}

void set_header(struct vb_result *run, const char *json) {
    json_t *header = vb_schema_write(vb_header_fields, &run->header, run->header.unread);
    assert_int_equal(json_object_update_new(header, json_loads(json, 0, NULL)), 0);
    read_header(run, header);
}

void compare_sides(double threshold) {
    struct vb_error error;
    vb_comparison_free(&compared);
    assert_ok(vb_compare_runs(&compared, &old, &new, &(struct vb_strings){0}, threshold, &error), error);
}

const struct vb_judgement *judged(const char *id) {
    compare_sides(VB_DEFAULT_THRESHOLD);
    size_t i = 0;
    while (i < compared.count && strcmp(compared.list[i].id, id))
        i++;
    assert_true(i < compared.count);
    return &compared.list[i];
}

void save_run(const struct vb_result *run, const char *path) {
    struct vb_text text = {0};
    struct vb_error error;
    assert_ok(vb_result_write(run, &text, &error) && vb_file_make_parents(path, &error), error);
    scratch_write(path, text.data, text.length);
    vb_text_free(&text);
}
