// Makes the manual page and the shell completions from the table of options.
//   fill TEMPLATE OUTPUT
// A line of the template that holds one of the markers below is replaced.
#include "cli/table.h"

#include <stdio.h>
#include <string.h>

#define EACH_OPTION                                                                                          \
    for (const struct vb_option *option = vb_option_table; option < vb_option_table + vb_option_count;       \
         option++)

static bool applies(const struct vb_option *option, int command) {
    return option->commands & 1U << command;
}

// Returns what completes a value, by its name in the table. Both templates know these kinds.
static const char *kind_of(const char *value) {
    static const char *const kinds[][2] = {
        {"=@FILE", "contents"}, {"=CONTENTS", "contents"}, {"=FILE", "target"}, {"FILE", "files"},
        {"PATH", "files"},      {"OLD", "files"},          {"DIR", "folders"},  {"PATTERN", "cases"},
        {"CASE", "cases"},      {"FORMAT", "formats"},
    };
    for (size_t i = 0; value && i < VB_COUNT(kinds); i++)
        if (strstr(value, kinds[i][0]))
            return kinds[i][1];
    return "nothing";
}

static void put_roff(FILE *out, const char *text) {
    static const char special[] = "-'~^\\";
    static const char *const escapes[] = {"\\-", "\\(aq", "\\(ti", "\\(ha", "\\e"};
    fputs("\\&", out); // or a leading full stop would be a request
    for (; *text; text++) {
        const char *found = strchr(special, *text);
        if (found)
            fputs(escapes[found - special], out);
        else
            fputc(*text, out);
    }
}

static void man_entry(FILE *out, const char *name, const char *value, const char *help) {
    fputs(".TP\n\\fB", out);
    put_roff(out, name);
    if (value) {
        fputs(" \\fI", out);
        put_roff(out, value);
    }
    fputs("\\fR\n", out);
    put_roff(out, help);
    fputc('\n', out);
}

static void man_title(FILE *out) {
    fputs(".TH VKBENCH 1 \"\" \"vkbench " VB_VERSION "\" \"User Commands\"\n", out);
}

static void man_commands(FILE *out) {
    for (int i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
        man_entry(out, vb_command_table[i].name, vb_command_table[i].operand, vb_command_table[i].help);
}

static void man_options(FILE *out) {
    const unsigned all = (1U << VB_CMD_COUNT) - 1;
    EACH_OPTION {
        man_entry(out, option->name, option->value, option->help);
        if ((option->commands & all) == all)
            continue;
        const char *before = ".br\nApplies to: ";
        for (int i = 0; i < VB_CMD_COUNT; i++)
            if (applies(option, i)) {
                fprintf(out, "%s%s", before, i == VB_CMD_RUN ? "a run" : vb_command_table[i].name);
                before = ", ";
            }
        fputs(".\n", out);
    }
}

static void shell_commands(FILE *out) {
    fputs("    local commands='", out);
    for (int i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++)
        fprintf(out, " %s", vb_command_table[i].name);
    fputs(" '\n    local valued='", out);
    EACH_OPTION {
        if (option->value)
            fprintf(out, " %s", option->name);
    }
    fputs(" '\n", out);
}

static void bash_options(FILE *out) {
    for (int i = 0; i < VB_CMD_COUNT; i++) {
        fprintf(out, "    %s) kind=%s options='", vb_command_table[i].name,
                i == VB_CMD_RUN ? "commands" : kind_of(vb_command_table[i].operand));
        EACH_OPTION {
            if (applies(option, i))
                fprintf(out, " %s", option->name);
        }
        fputs("' ;;\n", out);
    }
}

static void bash_values(FILE *out) {
    EACH_OPTION {
        if (option->value)
            fprintf(out, "    %s) kind=%s ;;\n", option->name, kind_of(option->value));
    }
}

// Writes text that stands inside single quotes, with a backslash before each of `special`.
static void put_zsh(FILE *out, const char *text, const char *special) {
    for (; *text; text++)
        if (*text == '\'')
            fputs("'\\''", out);
        else
            fprintf(out, "%s%c", strchr(special, *text) ? "\\" : "", *text);
}

static void zsh_commands(FILE *out) {
    for (int i = VB_CMD_RUN + 1; i < VB_CMD_COUNT; i++) {
        fprintf(out, "        '%s:", vb_command_table[i].name);
        put_zsh(out, vb_command_table[i].help, "\\");
        fputs("'\n", out);
    }
}

static void zsh_value(FILE *out, const char *value) {
    fputc(':', out);
    put_zsh(out, value, ":\\");
    fprintf(out, ":_vkbench_value %s", kind_of(value));
}

static void zsh_option(FILE *out, const struct vb_option *option) {
    const char *joint = "";
    if (option->value)
        joint = option->name[1] == '-' ? "=" : "+";
    fprintf(out, "        '%s%s%s[", option->kind == VB_OPTION_LIST ? "*" : "", option->name, joint);
    put_zsh(out, option->help, "[]:\\");
    fputc(']', out);
    if (option->value)
        zsh_value(out, option->value);
    fputs("'\n", out);
}

static void zsh_options(FILE *out) {
    for (int i = 0; i < VB_CMD_COUNT; i++) {
        const struct vb_command_row *command = &vb_command_table[i];
        fprintf(out, "    %s) specs=(\n", command->name);
        for (size_t j = 0; j < (command->most == SIZE_MAX ? 1 : command->most); j++) {
            fputs(command->most == SIZE_MAX ? "        '*" : "        '", out);
            zsh_value(out, command->operand);
            fputs("'\n", out);
        }
        EACH_OPTION {
            if (applies(option, i))
                zsh_option(out, option);
        }
        fputs("    ) ;;\n", out);
    }
}

static void fill_line(FILE *out, const char *line) {
    static const struct {
        const char *marker;
        void (*write)(FILE *);
    } parts[] = {
        {"@man_title@", man_title},       {"@man_commands@", man_commands},
        {"@man_options@", man_options},   {"@shell_commands@", shell_commands},
        {"@bash_options@", bash_options}, {"@bash_values@", bash_values},
        {"@zsh_commands@", zsh_commands}, {"@zsh_options@", zsh_options},
    };
    for (size_t i = 0; i < VB_COUNT(parts); i++)
        if (strstr(line, parts[i].marker)) {
            parts[i].write(out);
            return;
        }
    fputs(line, out);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: fill TEMPLATE OUTPUT\n", stderr);
        return 2;
    }
    FILE *in = fopen(argv[1], "rb");
    if (!in) {
        perror(argv[1]);
        return 1;
    }
    FILE *out = fopen(argv[2], "wb");
    char line[1024];
    while (out && fgets(line, sizeof line, in))
        fill_line(out, line);
    bool failed = !out || ferror(in) || ferror(out);
    fclose(in);
    if ((out && fclose(out)) || failed) {
        perror(argv[2]);
        return 1;
    }
    return 0;
}
