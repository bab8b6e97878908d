// The processor's name, and whether it is emulated, from made-up copies of /proc.
#include "scratch.h"

#include "base/processor.h"
#include "base/text.h"

#define EPYC                                                                                                 \
    "processor\t: 0\nvendor_id\t: AuthenticAMD\ncpu family\t: 25\nmodel\t\t: 1\n"                            \
    "model name\t: AMD EPYC 7B13\nflags\t\t: fpu vme\n\n"

#define CORE(implementer, part)                                                                              \
    "processor\t: 0\nBogoMIPS\t: 108.00\nCPU implementer\t: " implementer "\nCPU architecture: 8\n"          \
    "CPU variant\t: 0x4\nCPU part\t: " part "\nCPU revision\t: 1\n\n"

#define GENERIC_NAME "model name\t: ARMv8 Processor rev 1 (v8l)\n"

// NULL stands for a file that is missing.
struct machine {
    const char *architecture, *kernel, *cpuinfo, *board;
};

static void put(const char *path, const char *text, bool ends_in_zero) {
    remove(path);
    if (text)
        scratch_write(path, text, strlen(text) + ends_in_zero);
}

static struct vb_host describe(struct machine machine) {
    put("proc/cpuinfo", machine.cpuinfo, false);
    put("proc/sys/kernel/arch", machine.kernel, false);
    put("proc/device-tree/model", machine.board, true);
    struct vb_host host = {0};
    VB_COPY(host.architecture, machine.architecture);
    vb_processor_describe(&host, "proc");
    return host;
}

static void real_processors_are_named(void **state) {
    (void)state;
    static const struct {
        struct machine machine;
        const char *name;
    } rows[] = {
        {{"x86_64", "x86_64\n", EPYC EPYC}, "AMD EPYC 7B13"},
        {{"i686", "x86_64\n", EPYC}, "AMD EPYC 7B13"},
        {{"aarch64", "aarch64\n", CORE("0x41", "0xd4f") CORE("0x41", "0xd4f")}, "Neoverse-V2"},
        {{"armv8l", "aarch64\n", CORE("0x41", "0xd08")}, "Cortex-A72"},
        {{"aarch64", NULL, GENERIC_NAME CORE("0x41", "0xd42"), "NVIDIA Jetson AGX Orin Developer Kit"},
         "Cortex-A78AE, in NVIDIA Jetson AGX Orin Developer Kit"},
        {{"aarch64", "aarch64\n", CORE("0x41", "0xd0b") "Revision\t: d04170\nSerial\t\t: 0123456789abcdef\n",
          "Raspberry Pi 5 Model B Rev 1.0"},
         "Cortex-A76, in Raspberry Pi 5 Model B Rev 1.0"},
        {{"aarch64", "aarch64\n", CORE("0x61", "0x022") CORE("0x61", "0x023") CORE("0x61", "0x022"),
          "Apple Mac mini (M1, 2020)"},
         "Apple core 0x022 + Apple core 0x023, in Apple Mac mini (M1, 2020)"},
        // A virtual machine may hide the numbers, and still runs on the real processor.
        {{"aarch64", "aarch64\n", CORE("0x00", "0x000")}, "implementer 0x00 core 0x000"},
        {{"riscv64", "riscv64\n", "processor\t: 0\nisa\t\t: rv64imafdc\n"}, ""},
        {{"aarch64"}, ""},
        {{"", "x86_64\n", EPYC}, "AMD EPYC 7B13"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_host host = describe(rows[i].machine);
        assert_string_equal(host.cpu, rows[i].name);
        assert_false(host.emulated);
    }
}

static void each_sign_of_emulation_is_enough(void **state) {
    (void)state;
    static const struct machine machines[] = {
        {"aarch64", NULL, EPYC},                               // qemu 7 on an old kernel
        {"aarch64", NULL, GENERIC_NAME CORE("0x00", "0x051")}, // qemu's own cpuinfo
        {"aarch64", "x86_64\n", CORE("0x41", "0xd0b")},        // qemu -cpu cortex-a76
        {"x86_64", NULL, CORE("0x61", "0x022")},               // an x86 program on Arm
        {"x86_64", "aarch64\n", EPYC},                         // the same, with a made-up cpuinfo
    };
    for (size_t i = 0; i < VB_COUNT(machines); i++)
        assert_true(describe(machines[i]).emulated);
}

static void many_kinds_of_core_do_not_overflow(void **state) {
    (void)state;
    const char *cpuinfo = "";
    for (unsigned part = 0; part < 20; part++)
        cpuinfo = scratch_format("%s" CORE("0x41", "0x%03x"), cpuinfo, part);
    struct vb_host host = describe((struct machine){"aarch64", NULL, cpuinfo, scratch_format("%0300d", 0)});
    assert_contains(host.cpu, "Arm core 0x002 + Arm core 0x003, in 000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(real_processors_are_named),
        scratch_test(each_sign_of_emulation_is_enough),
        scratch_test(many_kinds_of_core_do_not_overflow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
