#include "cli/table.h"

#define FLAG VB_OPTION_FLAG
#define TEXT VB_OPTION_TEXT
#define TEXT_OR_EMPTY VB_OPTION_TEXT_OR_EMPTY
#define LIST VB_OPTION_LIST
#define COPY VB_OPTION_COPY
#define NUMBER VB_OPTION_NUMBER
#define SECONDS VB_OPTION_SECONDS
#define SECONDS_OR_ZERO VB_OPTION_SECONDS_OR_ZERO
#define WHOLE_SECONDS VB_OPTION_WHOLE_SECONDS
#define PERCENT VB_OPTION_PERCENT

enum {
    RUN = 1 << VB_CMD_RUN,
    DEVICES = 1 << VB_CMD_DEVICES,
    EXPLAIN = 1 << VB_CMD_EXPLAIN,
    SHOW = 1 << VB_CMD_SHOW,
    COMPARE = 1 << VB_CMD_COMPARE,
    AB = 1 << VB_CMD_AB,
    REPORT = 1 << VB_CMD_REPORT,
    TUNE = 1 << VB_CMD_TUNE,
    INSPECT = 1 << VB_CMD_INSPECT,
    SHADER = 1 << VB_CMD_SHADER,
    RESUME = VB_WITH_RESUME,
    INSPECT_BUILT_IN = INSPECT | VB_FOR_BUILT_IN,
    CUSTOM = SHADER | INSPECT | VB_FOR_SHADERS,
    ANY = (1 << VB_CMD_COUNT) - 1
};

const struct vb_command_row vb_command_table[VB_CMD_COUNT] = {
    [VB_CMD_RUN] = {"vkbench", NULL, NULL},
    [VB_CMD_DEVICES] = {"devices", NULL, "List the Vulkan devices."},
    [VB_CMD_EXPLAIN] = {"explain", "CASE",
                        "Say what a case, kernel or family measures, and how it is checked.", 1},
    [VB_CMD_SHOW] = {"show", "FILE", "Print a saved result; - is standard input.", 1},
    [VB_CMD_COMPARE] =
        {"compare", "OLD [NEW]",
         "Judge each case of two saved runs; or, given one folder, of the two newest runs of each device.",
         2},
    [VB_CMD_AB] = {"ab", NULL, "Judge two live sides, interleaved. This is the tool for a noisy machine."},
    [VB_CMD_REPORT] = {"report", "PATH...",
                       "Make one page of result files and folders: --out X.html or X.md.", SIZE_MAX},
    [VB_CMD_TUNE] = {"tune", NULL,
                     "Search the tunable axes of the chosen cases, and save the winners for later runs."},
    [VB_CMD_INSPECT] = {"inspect", "[FILE...]",
                        "Compile the chosen cases, or your shaders, without running them, and print the "
                        "driver's statistics.",
                        SIZE_MAX},
    [VB_CMD_SHADER] = {"shader", "FILE...",
                       "Time your own GLSL, SPIR-V or JSON manifest. Several are variants, and are ranked.",
                       SIZE_MAX},
};

#define AT(member) offsetof(struct vb_options, member), sizeof(((struct vb_options *)0)->member)

const struct vb_option vb_option_table[] = {
    {"--all", NULL, AT(all), FLAG, RUN | TUNE | INSPECT_BUILT_IN | AB, "Run every default case."},
    {"--filter", "PATTERN", AT(selection.filters), LIST, RUN | TUNE | INSPECT_BUILT_IN | SHOW | COMPARE | AB,
     "Only the cases whose id matches, such as 'matmul/*'. * also matches /. Repeatable."},
    {"--set", "AXIS=V[,V...]", AT(selection.sets), LIST, RUN | TUNE | INSPECT_BUILT_IN | EXPLAIN | AB,
     "Override an axis, such as n=1024,16Mi or type=f16. Repeatable."},
    {"--quick", NULL, AT(selection.quick), FLAG, RUN | SHADER | TUNE | INSPECT_BUILT_IN | AB,
     "The smallest case of each kernel and type, in 3 rounds."},
    {"--list", NULL, AT(list), FLAG, RUN, "Print the ids of the selected cases, and run nothing."},
    {"--device", "N|NAME|UUID", AT(config.settings.device), COPY,
     RUN | RESUME | SHADER | TUNE | INSPECT | EXPLAIN | AB,
     "By index, part of its name or driver, or UUID; all runs each in turn. Default: discrete, then "
     "integrated, then software."},
    {"--queue-family", "N", AT(config.settings.queue_family), NUMBER,
     RUN | SHADER | TUNE | INSPECT | EXPLAIN | AB, "Default: a compute-only family if there is one.",
     VB_MAX_QUEUE_FAMILY},
    {"--out", "FILE|DIR|-", AT(out), TEXT, RUN | RESUME | SHADER | INSPECT | SHOW | COMPARE | AB | REPORT,
     "A new file, a folder, or - for JSON on standard output. Default: results/. For a command, the file to "
     "write."},
    {"--resume", "FILE", AT(resume), TEXT, RUN | RESUME,
     "Finish a run that was stopped, with its own cases and settings, and replace the file."},
    {"--timeout", "SECONDS", AT(config.timeout), SECONDS, RUN | RESUME | SHADER | TUNE | INSPECT | AB,
     "How long the driver may take over one compile or one submit before that case fails. Default: 90 for a "
     "compile, 40 for a submit, and 10 for your own shader."},
    {"--max-time", "SECONDS", AT(config.settings.max_time), SECONDS, RUN | TUNE | AB,
     "Skip a case if one iteration is predicted to take longer. Default: 0.1 on a GPU, and more with --set."},
    {"--warm-up", "SECONDS", AT(config.settings.warm_up), SECONDS_OR_ZERO, RUN | SHADER | TUNE | AB,
     "The longest that the device is kept busy before sampling, for its clock to settle; 0 turns that off. "
     "Default: 2 on a GPU."},
    {"--pipeline-cache", "FILE", AT(config.settings.pipeline_cache), COPY, RUN | RESUME | SHADER,
     "Keep compiled pipelines between runs, and skip the cold compiles."},
    {"--cold-cache", NULL, AT(config.settings.cold_cache), FLAG, RUN | SHADER | AB,
     "Evict the GPU's data caches before each iteration."},
    {"--seed", "N", AT(config.settings.seed), NUMBER, RUN | SHADER | TUNE | AB,
     "Of the inputs and the order of sampling. Default: 1.", UINT32_MAX},
    {"--once", NULL, AT(once), FLAG, RUN | SHADER,
     "For profilers: check each case, and time a single iteration."},
    {"--in-process", NULL, AT(in_process), FLAG, RUN | RESUME | SHADER | INSPECT | DEVICES | EXPLAIN,
     "For debuggers: no worker process, and so no recovery from a crash."},
    {"--format", "FORMAT", AT(format), TEXT, SHOW | COMPARE | AB,
     "For show: table, csv, markdown or gbench. For compare and ab: table, markdown or json."},
    {"--threshold", "PERCENT", AT(config.threshold), PERCENT, SHADER | COMPARE | AB,
     "The smallest change that counts. Default: 3%."},
    {"--a", "'VAR=value ...'", AT(side[0]), TEXT_OR_EMPTY, AB, "The environment of side A, beyond ours."},
    {"--b", "'VAR=value ...'", AT(side[1]), TEXT_OR_EMPTY, AB, "The same for side B."},
    {"--a-device", "DEVICE", AT(side_device[0]), COPY, AB, "The device of side A, as for --device."},
    {"--b-device", "DEVICE", AT(side_device[1]), COPY, AB, "The same for side B."},
    {"--budget", "SECONDS", AT(config.budget), WHOLE_SECONDS, TUNE, "How long tune may search. Default: 60."},
    {"--tuning", "DIR", AT(config.tuning), TEXT, RUN | RESUME | TUNE | INSPECT_BUILT_IN | EXPLAIN,
     "The folder of saved tunings. Default: ~/.config/vkbench."},
    {"--no-tuning", NULL, AT(config.no_tuning), FLAG, RUN | INSPECT_BUILT_IN | EXPLAIN,
     "Ignore any saved tuning."},
    {"--assembly", NULL, AT(assembly), FLAG, INSPECT, "Print the driver's code too."},
    {"-D", "NAME[=V[,V...]]", AT(shader.defines), LIST, CUSTOM,
     "Define a macro. A list of values makes variants."},
    {"-I", "DIR", AT(shader.includes), LIST, CUSTOM, "A folder for #include."},
    {"--entry", "NAME", AT(shader.entry), TEXT, CUSTOM,
     "The entry point of a SPIR-V module that has several."},
    {"--spec", "ID=V[,V...]", AT(shader.specs), LIST, CUSTOM,
     "A specialization constant, by id or name. A list of values makes variants."},
    {"--push", "NAME=V[,V...]", AT(shader.pushes), LIST, CUSTOM,
     "A push constant, or a member of a uniform block. A vector or array takes a list. Default: 0."},
    {"--groups", "X[,Y[,Z]]", AT(shader.groups), TEXT, CUSTOM, "Workgroups to dispatch. Default: 1."},
    {"--invocations", "X[,Y[,Z]]", AT(shader.invocations), TEXT, CUSTOM,
     "In place of --groups: as many workgroups as cover these, whatever their size."},
    {"--subgroup-size", "N", AT(shader.subgroup_size), TEXT, CUSTOM, "Require subgroups of this size."},
    {"--buffer", "[SET.]B=CONTENTS", AT(shader.buffers), LIST, CUSTOM,
     "A buffer or image: f32[1024] of zeros, then :1.5, :ramp or :random; @file; rgba8[640x480]:random."},
    {"--expect", "[SET.]B=@FILE", AT(shader.expects), LIST, SHADER,
     "What one iteration must leave there: byte for byte, or @FILE:f32:1e-5 for a tolerance."},
    {"--dump", "[SET.]B=FILE", AT(shader.dumps), LIST, SHADER, "Write what one iteration leaves there."},
    {"--tolerance", "T", AT(shader.tolerance), TEXT, SHADER,
     "How far a variant's floats may be from the first one's. Default: not at all."},
    {"--no-restore", NULL, AT(shader.no_restore), FLAG, SHADER,
     "Let each iteration see what the last one left, so that iterations run back to back."},
    {"--flops", "N", AT(shader.flops), TEXT, SHADER, "The operations of one iteration, for a rate."},
    {"--bytes", "N", AT(shader.bytes), TEXT, SHADER, "The bytes that one iteration moves, for a rate."},
    {"--name", "NAME", AT(shader.name), TEXT, CUSTOM, "Stands in the case's id. Default: the file's name."},
    {"--help", NULL, AT(help), FLAG, ANY, "Print this."},
    {"--version", NULL, AT(version), FLAG, ANY, "Print the version."},
};

const size_t vb_option_count = VB_COUNT(vb_option_table);
_Static_assert(VB_COUNT(vb_option_table) <= VB_MAX_OPTIONS, "raise VB_MAX_OPTIONS");
