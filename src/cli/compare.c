#include "base/file.h"
#include "cli/cli.h"
#include "cli/stored.h"
#include "cli/table.h"
#include "cli/verdicts.h"
#include "compare/runs.h"
#include "result/collection.h"

#include <string.h>

struct compare_command {
    const struct vb_selection *selection;
    double threshold;
    struct vb_string_list ids; // of all the cases, on both sides
    struct vb_comparisons verdicts;
    size_t lone_runs; // in a folder, the devices that have only one
};

struct compared_run {
    const char *path;
    struct vb_result result;
};

static void name_run(const struct compared_run *run, char *name, size_t size) {
    const struct vb_header *header = &run->result.header;
    vb_cli_extend_name(name, size, "", run->path);
    vb_cli_extend_name(name, size, ", ", header->device.name);
    vb_cli_extend_name(name, size, ", card ", header->device.card);
    vb_cli_extend_name(name, size, ", ", header->started);
    const struct vb_values *labels = &header->labels;
    for (size_t i = 0; i < labels->count; i++) {
        const struct vb_value *label = &labels->list[i];
        size_t used = strlen(name);
        if (label->text)
            vb_format(name + used, size - used, ", %s=%s", label->name, label->text);
        else
            vb_format(name + used, size - used, ", %s=%.15g", label->name, label->number);
    }
}

static bool add_comparison(struct compare_command *command, struct compared_run *old,
                           struct compared_run *new, struct vb_error *error) {
    struct vb_comparison *comparison = VB_APPEND(command->verdicts.list, command->verdicts.count, error);
    if (!comparison)
        return false;
    name_run(old, comparison->old_name, sizeof comparison->old_name);
    name_run(new, comparison->new_name, sizeof comparison->new_name);
    vb_cli_collect_ids(&command->ids, &old->result);
    vb_cli_collect_ids(&command->ids, &new->result);
    vb_cli_keep_selected(&old->result, command->selection);
    vb_cli_keep_selected(&new->result, command->selection);
    return vb_compare_runs(comparison, &old->result, &new->result, &(struct vb_strings){0},
                           command->threshold, error);
}

static bool compare_files(struct compare_command *command, const char *const *paths, struct vb_error *error) {
    struct compared_run old = {paths[0]}, new = {paths[1]};
    bool ok = vb_cli_read_result(old.path, &old.result, error);
    ok = ok && vb_cli_read_result(new.path, &new.result, error);
    ok = ok && add_comparison(command, &old, &new, error);
    vb_result_free(&old.result);
    vb_result_free(&new.result);
    return ok;
}

// Compares the two newest runs that can be loaded, among the entries from `first` up to `end`.
static bool compare_newest(struct compare_command *command, struct vb_collection *collection, size_t first,
                           size_t end, struct vb_error *error) {
    struct compared_run runs[2] = {0}; // the newest is first
    size_t count = 0;
    bool ok = true;
    for (size_t i = end; ok && count < 2 && i > first; i--) {
        bool loaded;
        runs[count].path = collection->entries[i - 1].path;
        ok = vb_collection_load(collection, i - 1, &runs[count].result, &loaded, error);
        count += loaded;
    }
    command->lone_runs += count == 1;
    if (ok && count == 1)
        vb_string_list_add(&collection->problems, "%s is the only run of its device, so it is not compared",
                           runs[0].path);
    if (ok && count == 2)
        ok = add_comparison(command, &runs[1], &runs[0], error);
    vb_result_free(&runs[0].result);
    vb_result_free(&runs[1].result);
    return ok;
}

// A file that could not be read may be the newest run. This is said with the last device's verdicts.
static bool note_passed_over(struct compare_command *command, size_t unreadable, struct vb_error *error) {
    struct vb_string_list *doubts = &command->verdicts.list[command->verdicts.count - 1].doubts;
    if (unreadable)
        vb_string_list_add(doubts, "%zu file%s in the folder could not be read", unreadable,
                           unreadable > 1 ? "s" : "");
    if (command->lone_runs)
        vb_string_list_add(doubts, "%zu other device%s only one run", command->lone_runs,
                           command->lone_runs > 1 ? "s have" : " has");
    return !doubts->failed || vb_fail_memory(error);
}

static bool compare_folder(struct compare_command *command, const struct vb_strings *paths,
                           struct vb_error *error) {
    struct vb_collection collection;
    bool ok = vb_collection_scan(&collection, paths, error);
    for (size_t first = 0, end; ok && first < collection.count; first = end) {
        end = vb_collection_next_device(&collection, first);
        ok = compare_newest(command, &collection, first, end, error);
    }
    for (size_t i = 0; i < collection.problems.count; i++)
        vb_cli_note("%s", collection.problems.list[i]);
    size_t unreadable = collection.unreadable;
    vb_collection_free(&collection);
    if (ok && !command->verdicts.count)
        return vb_fail(error, VB_ERR_USAGE, "no device has two runs in %.800s", paths->list[0]);
    return ok && note_passed_over(command, unreadable, error);
}

static bool was_given(const struct vb_options *options, const char *name) {
    for (size_t i = 0; i < vb_option_count; i++)
        if (!strcmp(vb_option_table[i].name, name))
            return options->given[i];
    return false;
}

static bool fail_operands(struct vb_error *error) {
    return vb_fail(error, VB_ERR_USAGE,
                   "compare takes two files, OLD and NEW, or one folder, or one file of saved verdicts");
}

static bool read_verdicts(struct vb_cli *cli, const char *path, struct vb_comparisons *verdicts) {
    struct vb_result result;
    bool ok = vb_cli_read_saved(cli, path, &result, verdicts);
    vb_result_free(&result);
    if (ok && !verdicts->count)
        return fail_operands(&cli->error);
    if (ok && was_given(cli->options, "--threshold"))
        return vb_fail(&cli->error, VB_ERR_USAGE,
                       "--threshold cannot change saved verdicts, which hold no samples");
    return ok;
}

static bool compare_operands(struct vb_cli *cli, struct compare_command *command) {
    const struct vb_strings *operands = &cli->options->operands;
    const char *first = operands->list[0];
    size_t folders = 0;
    for (size_t i = 0; i < operands->count; i++)
        folders += vb_path_kind(operands->list[i]) == VB_PATH_FOLDER;
    if (operands->count == 2 && folders)
        return fail_operands(&cli->error);
    if (operands->count == 1 && !folders && (!strcmp(first, "-") || vb_path_kind(first) != VB_PATH_MISSING))
        return read_verdicts(cli, first, &command->verdicts);
    bool ok;
    if (operands->count == 2)
        ok = compare_files(command, operands->list, &cli->error);
    else
        ok = compare_folder(command, operands, &cli->error);
    return ok && vb_cli_check_selection(command->selection, &command->ids, "the runs", &cli->error);
}

// Prints the verdicts, and sets the exit status. A gate that compared nothing must not pass.
static void conclude(struct vb_cli *cli, const struct vb_comparisons *verdicts) {
    struct vb_gate gate = vb_gate_of_comparisons(verdicts->list, verdicts->count);
    vb_report_verdicts(&cli->out, (enum vb_verdict_format)cli->format, verdicts->list, verdicts->count);
    if (!vb_cli_flush(cli))
        return;
    size_t ratios = 0, shared = 0;
    for (size_t i = 0; i < verdicts->count; i++) {
        ratios += vb_comparison_tally(&verdicts->list[i]).ratios;
        shared += verdicts->list[i].count;
    }
    if (gate.regressions) {
        cli->status = VKBENCH_EXIT_FAULT;
    } else if (!ratios) {
        cli->status = VKBENCH_EXIT_USAGE;
        vb_cli_note("nothing was compared: %s",
                    shared ? "no case has a figure of the same id and revision in both runs"
                           : "no case matches one in the other run");
    }
    if (vb_cli_close_gate(cli->options, &gate, vb_cli_prints_table(cli)))
        cli->status = VKBENCH_EXIT_FAULT;
}

bool vb_cli_compare(struct vb_cli *cli) {
    struct compare_command command = {&cli->options->selection, cli->options->config.threshold};
    bool ok = compare_operands(cli, &command);
    if (ok)
        conclude(cli, &command.verdicts);
    vb_comparisons_free(&command.verdicts);
    vb_string_list_free(&command.ids);
    return ok;
}
