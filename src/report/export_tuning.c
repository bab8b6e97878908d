#include "report/export_tuning.h"

#include "report/escape.h"
#include "result/json.h"

#include <stdlib.h>

// Only ASCII is written, so that no C1 control character reaches a terminal.
#define JSON_FLAGS (JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6))

static const char *const fixed_columns[] = {"id",   "trial", "status", "time_ns",
                                            "rate", "unit",  "winner", "reason"};

// Whether the text is a decimal integer that any reader holds exactly, and would write in the same way.
static bool is_integer(const char *text) {
    const char *digits = text + (text[0] == '-');
    size_t count = strspn(digits, "0123456789");
    return count && count <= 15 && !digits[count] && (digits[0] != '0' || !text[1]);
}

static double rate_of(const struct vb_trial *trial) {
    return trial->ns > 0 ? trial->work / trial->ns * VB_SECOND : 0;
}

static json_t *figure(double value) {
    return value > 0 ? json_real(value) : json_null();
}

static bool collect_names(json_t *names, const struct vb_values *values) {
    for (size_t i = 0; i < values->count; i++)
        if (json_object_set_new_nocheck(names, values->list[i].name, json_null()))
            return false;
    return true;
}

static void add_titles(struct vb_text *out, json_t *names) {
    for (size_t i = 0; i < VB_COUNT(fixed_columns); i++)
        vb_text_add(out, "%s%s", i ? "," : "", fixed_columns[i]);
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        bool taken = false;
        for (size_t i = 0; i < VB_COUNT(fixed_columns); i++)
            taken |= !strcmp(name, fixed_columns[i]);
        vb_text_add(out, ",");
        vb_add_csv(out, vb_phrase("%s%s", taken ? "value." : "", name).text);
    }
    vb_text_add(out, "\n");
}

// Adds a comma and a figure, which is written as in JSON so that it never has a decimal comma.
static void add_figure(struct vb_text *out, double value) {
    if (value > 0)
        vb_json_append(out, ",", json_real(value), JSON_FLAGS | JSON_ENCODE_ANY);
    else
        vb_text_add(out, ",");
}

static void add_row(struct vb_text *out, const struct vb_tuning_log *log, size_t number, json_t *names) {
    const struct vb_trial *trial = &log->trials.list[number - 1];
    vb_add_csv(out, log->id);
    vb_text_add(out, ",%zu,%s", number, vb_status_names[trial->status]);
    add_figure(out, trial->ns);
    add_figure(out, rate_of(trial));
    vb_text_add(out, ",%s,%d,", rate_of(trial) > 0 ? vb_phrase("%s/s", trial->unit).text : "",
                number == log->winner);
    vb_add_csv(out, vb_text_string(&trial->reason));
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *text = vb_values_text(&trial->values, json_object_iter_key(at));
        if (!text)
            text = vb_values_text(&log->params, json_object_iter_key(at));
        vb_text_add(out, ",");
        if (text && is_integer(text))
            vb_text_add(out, "%s", text);
        else if (text)
            vb_add_csv(out, text);
    }
    vb_text_add(out, "\n");
}

void vb_export_tuning_csv(struct vb_text *out, const struct vb_tuning_log *logs, size_t count) {
    json_t *names = json_object();
    for (size_t i = 0; i < count; i++) {
        out->failed |= !collect_names(names, &logs[i].params);
        for (size_t t = 0; t < logs[i].trials.count; t++)
            out->failed |= !collect_names(names, &logs[i].trials.list[t].values);
    }
    add_titles(out, names);
    for (size_t i = 0; i < count; i++)
        for (size_t number = 1; number <= logs[i].trials.count; number++)
            add_row(out, &logs[i], number, names);
    json_decref(names);
}

static json_t *values_json(const struct vb_values *values) {
    json_t *object = json_object();
    for (size_t i = 0; i < values->count; i++) {
        const char *text = values->list[i].text;
        json_t *name = vb_json_text(values->list[i].name);
        json_t *value = is_integer(text) ? json_integer(strtoll(text, NULL, 10)) : vb_json_text(text);
        json_object_set_new(object, json_string_value(name), value);
        json_decref(name);
    }
    return object;
}

static json_t *number_json(size_t number) {
    return number ? json_integer((json_int_t)number) : json_null();
}

static json_t *pairs_json(const struct vb_tuning_log *log) {
    const struct vb_judgement *pairs = &log->pairs;
    bool bounded = pairs->low > 0 && pairs->high > 0;
    if (!log->finalist)
        return json_null();
    // clang-format off
    return json_pack("{so so ss so so so so}",
                     "baseline", number_json(log->baseline),
                     "finalist", number_json(log->finalist),
                     "verdict", vb_verdict_names[pairs->verdict],
                     "ratio", figure(pairs->ratio),
                     "interval", bounded ? json_pack("[ff]", pairs->low, pairs->high) : json_null(),
                     "baseline_ns", figure(pairs->old_ns),
                     "finalist_ns", figure(pairs->new_ns));
    // clang-format on
}

static json_t *search_json(const struct vb_tuning_log *log) {
    // clang-format off
    return json_pack("{so so so sb so so so so}",
                     "id", vb_json_text(log->id),
                     "params", values_json(&log->params),
                     "space", number_json((size_t)log->admitted),
                     "cut_short", log->cut_short,
                     "winner", number_json(log->winner),
                     "flags", vb_json_text(vb_text_string(&log->flags)),
                     "pairs", pairs_json(log),
                     "reason", vb_json_text(log->reason));
    // clang-format on
}

static json_t *candidate_json(const struct vb_tuning_log *log, size_t number) {
    const struct vb_trial *trial = &log->trials.list[number - 1];
    // clang-format off
    return json_pack("{so so so ss so so so sb so}",
                     "id", vb_json_text(log->id),
                     "trial", number_json(number),
                     "values", values_json(&trial->values),
                     "status", vb_status_names[trial->status],
                     "time_ns", figure(trial->ns),
                     "rate", figure(rate_of(trial)),
                     "unit", rate_of(trial) > 0 ? json_sprintf("%s/s", trial->unit) : json_null(),
                     "winner", number == log->winner,
                     "reason", vb_json_text(vb_text_string(&trial->reason)));
    // clang-format on
}

void vb_export_tuning_json(struct vb_text *out, const struct vb_header *header,
                           const struct vb_tuning_log *logs, size_t count) {
    json_t *device = json_pack("{so so}", "name", vb_json_text(header->device.name), "driver",
                               vb_json_text(header->device.driver));
    vb_json_append(out, "{\"device\": ", device, JSON_FLAGS);
    vb_text_add(out, ",\n \"searches\": [");
    for (size_t i = 0; i < count; i++)
        vb_json_append(out, i ? ",\n  " : "\n  ", search_json(&logs[i]), JSON_FLAGS);
    vb_text_add(out, "],\n \"candidates\": [");
    for (size_t i = 0, written = 0; i < count; i++)
        for (size_t number = 1; number <= logs[i].trials.count; number++, written++)
            vb_json_append(out, written ? ",\n  " : "\n  ", candidate_json(&logs[i], number), JSON_FLAGS);
    vb_text_add(out, "]}\n");
}
