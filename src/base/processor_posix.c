#include "base/processor.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>

// An Arm core has no name of its own. It gives the numbers of its implementer and of its design.
struct arm_core {
    unsigned long implementer, part;
};

enum { ARM = 0x41, NVIDIA = 0x4e, QUALCOMM = 0x51, APPLE = 0x61, AMPERE = 0xc0 };

// The processor that qemu makes up has these numbers.
static const struct arm_core qemu_core = {0, 'Q'};

// These are the cores that are often found beside a GPU. Any other is named by its numbers.
static const struct {
    struct arm_core core;
    const char *name;
} core_names[] = {
    {{ARM, 0xd03}, "Cortex-A53"},       {{ARM, 0xd05}, "Cortex-A55"},  {{ARM, 0xd07}, "Cortex-A57"},
    {{ARM, 0xd08}, "Cortex-A72"},       {{ARM, 0xd0b}, "Cortex-A76"},  {{ARM, 0xd0c}, "Neoverse-N1"},
    {{ARM, 0xd40}, "Neoverse-V1"},      {{ARM, 0xd41}, "Cortex-A78"},  {{ARM, 0xd42}, "Cortex-A78AE"},
    {{ARM, 0xd49}, "Neoverse-N2"},      {{ARM, 0xd4f}, "Neoverse-V2"}, {{ARM, 0xd83}, "Neoverse-V3AE"},
    {{ARM, 0xd84}, "Neoverse-V3"},      {{ARM, 0xd85}, "Cortex-X925"}, {{ARM, 0xd87}, "Cortex-A725"},
    {{NVIDIA, 0x004}, "NVIDIA Carmel"},
};

static const struct {
    unsigned long number;
    const char *name;
} implementers[] = {
    {ARM, "Arm"}, {NVIDIA, "NVIDIA"}, {QUALCOMM, "Qualcomm"}, {APPLE, "Apple"}, {AMPERE, "Ampere"}};

// The parts of /proc/cpuinfo that are used. A Raspberry Pi's also has a serial number, which must stay out.
struct cpuinfo {
    char model[128];
    bool is_x86;
    struct arm_core cores[4]; // each kind once
    size_t core_count;
};

static bool is_same_core(struct arm_core a, struct arm_core b) {
    return a.implementer == b.implementer && a.part == b.part;
}

static bool has_core(const struct cpuinfo *info, struct arm_core core) {
    for (size_t i = 0; i < info->core_count; i++)
        if (is_same_core(info->cores[i], core))
            return true;
    return false;
}

static FILE *open_in(const char *folder, const char *name) {
    char path[VB_PATH_SIZE];
    VB_FORMAT(path, "%s/%s", folder, name);
    return fopen(path, "r");
}

// Reads a file's first line, or "" if there is none.
static void read_line(const char *folder, const char *name, char *line, size_t size) {
    FILE *file = open_in(folder, name);
    if (!file || !fgets(line, (int)size, file))
        line[0] = 0;
    line[strcspn(line, "\n")] = 0;
    if (file)
        fclose(file);
}

// Returns the value of a line such as "key\t: value", or NULL if the line has another key.
static const char *value_of(const char *line, const char *key) {
    if (strncmp(line, key, strlen(key)))
        return NULL;
    const char *colon = line + strlen(key) + strspn(line + strlen(key), " \t");
    return *colon == ':' ? colon + 1 + strspn(colon + 1, " \t") : NULL;
}

static struct cpuinfo read_cpuinfo(const char *proc) {
    struct cpuinfo info = {0};
    FILE *file = open_in(proc, "cpuinfo");
    if (!file)
        return info;
    struct arm_core core = {0};
    for (char line[256]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = 0;
        info.is_x86 |= value_of(line, "cpu family") != NULL;
        const char *model = value_of(line, "model name");
        const char *implementer = value_of(line, "CPU implementer");
        const char *part = value_of(line, "CPU part");
        if (model)
            VB_COPY(info.model, model);
        if (implementer)
            core.implementer = strtoul(implementer, NULL, 16);
        if (part)
            core.part = strtoul(part, NULL, 16);
        if (part && !has_core(&info, core) && info.core_count < VB_COUNT(info.cores))
            info.cores[info.core_count++] = core;
        // The cores of an x86 processor share one name, and the kernel takes long to list hundreds of them.
        if (model && info.is_x86)
            break;
    }
    fclose(file);
    return info;
}

static struct vb_phrase name_core(struct arm_core core) {
    if (is_same_core(core, qemu_core))
        return vb_phrase("QEMU");
    for (size_t i = 0; i < VB_COUNT(core_names); i++)
        if (is_same_core(core_names[i].core, core))
            return vb_phrase("%s", core_names[i].name);
    for (size_t i = 0; i < VB_COUNT(implementers); i++)
        if (implementers[i].number == core.implementer)
            return vb_phrase("%s core 0x%03lx", implementers[i].name, core.part);
    return vb_phrase("implementer 0x%02lx core 0x%03lx", core.implementer, core.part);
}

// Where an Arm kernel gives a model name, it is the same for all processors, so the cores are named instead.
// One design of core runs at very different speeds in different boards, so the board is named too.
static void name_processor(struct vb_host *host, const struct cpuinfo *info, const char *proc) {
    VB_COPY(host->cpu, info->core_count ? "" : info->model);
    for (size_t i = 0; i < info->core_count; i++)
        VB_EXTEND(host->cpu, "%s%s", i ? " + " : "", name_core(info->cores[i]).text);
    char board[128];
    read_line(proc, "device-tree/model", board, sizeof board);
    if (info->core_count && board[0])
        VB_EXTEND(host->cpu, ", in %s", board);
}

// A processor runs the 32-bit and the 64-bit programs of its own family without emulation.
enum processor_family { OTHER_FAMILY, X86_FAMILY, ARM_FAMILY };

static enum processor_family family_of(const char *architecture) {
    if (!strcmp(architecture, "x86_64") || (architecture[0] == 'i' && strstr(architecture, "86")))
        return X86_FAMILY;
    if (!strcmp(architecture, "aarch64") || !strncmp(architecture, "arm", 3))
        return ARM_FAMILY;
    return OTHER_FAMILY;
}

// An emulator answers uname itself, but lets the kernel's own files show through. A recent qemu makes up
// /proc/cpuinfo too, and a kernel before 6.1 does not give its architecture, so every sign is needed.
static bool is_emulated(const char *architecture, const struct cpuinfo *info, const char *proc) {
    char kernel[80];
    read_line(proc, "sys/kernel/arch", kernel, sizeof kernel);
    enum processor_family family = family_of(architecture);
    if (kernel[0] && family_of(kernel) != family)
        return true;
    if (info->is_x86 && family == ARM_FAMILY)
        return true;
    if (info->core_count && family == X86_FAMILY)
        return true;
    return has_core(info, qemu_core);
}

void vb_processor_describe(struct vb_host *host, const char *proc) {
    struct cpuinfo info = read_cpuinfo(proc);
    name_processor(host, &info, proc);
    host->emulated = host->architecture[0] && is_emulated(host->architecture, &info, proc);
}
