// Arrays of descriptors, the kinds of image, texel buffers and tables of addresses, as a user gives them.
// Each shader works in place, so it passes only if all is restored.
#include "cli/user.h"
#include "validation.h"

#define DOWNSAMPLE "downsample.comp --push mips=7 --push workgroups=4 --groups 2,2,2 --buffer '2=u32[6]' "
#define PYRAMID "--buffer '0=rgba16f[128x128]:layers=2:mips=all:@in.bin' "
#define KINDS                                                                                                \
    "kinds.comp --groups 1 --buffer '0=u32[6]' --buffer '1=r32ui[4x3x5]:mips=2:ramp' "                       \
    "--buffer '2=r32ui[4,4]:layers=3:mips=all:ramp' --buffer '3=r32ui[1x1]:layers=6:ramp' "                  \
    "--buffer '4=rg16ui[7]:ramp' --buffer '5=u32[8]:ramp' --buffer '6=&layered:level=2' "
#define ARRAYS "arrays.comp --groups 1 --buffer 'inputs=u32[1]:1' --buffer '1=u32[1]' "
#define LINKED "linked.comp --groups 1 "

static struct outcome run_shader(const char *arguments) {
    (void)remove("run.json");
    return run_typed(
        ".", scratch_format(
                 "vkbench shader " SOURCE_DIR
                 "/tests/harness/shaders/%s --rounds 1 --samples 2 --pipeline-cache cache.bin --out run.json",
                 arguments));
}

// The validation layer leaks, and is unloaded too early to be suppressed by name. So the plain build checks
// the use of Vulkan, and the sanitizers' build checks for leaks without the layer.
#ifdef __SANITIZE_ADDRESS__
enum { VALIDATES = 0 };
#else
enum { VALIDATES = 1 };
#endif

static void assert_verified(const char *arguments) {
    if (VALIDATES)
        validation_start();
    struct outcome run = run_shader(arguments);
    assert_status(run, 0);
    assert_string_equal(text_at(scratch_load("run.json"), "cases.0.status"), "verified");
    if (VALIDATES)
        assert_string_equal(validation_log(), "");
}

static void a_downsampler_fills_every_mip_level(void **state) {
    (void)state;
    enum { SIDE = 128, LAYERS = 2, CHANNELS = 4, HALVES = (4 * SIDE * SIDE - 1) / 3 * LAYERS * CHANNELS };
    static uint16_t halves[HALVES];
    // Positive halves are in the same order as their bits.
    for (uint32_t i = 0; i < SIDE * SIDE * LAYERS * CHANNELS; i++)
        halves[i] = (uint16_t)(0x400 + (i * 2654435761U >> 20) + i / 8);
    scratch_write("in.bin", halves, sizeof halves);
    uint16_t *from = halves;
    for (size_t side = SIDE; side > 1; side /= 2) {
        size_t count = side * side * LAYERS * CHANNELS;
        for (size_t i = 0; i < count; i++) {
            size_t x = i / CHANNELS % side, row = i / CHANNELS / side; // the rows run on through the layers
            uint16_t *most = &from[count + (row / 2 * (side / 2) + x / 2) * CHANNELS + i % CHANNELS];
            *most = VB_MAX(*most, from[i]);
        }
        from += count;
    }
    scratch_write("want.bin", halves, sizeof halves);
    assert_verified(DOWNSAMPLE PYRAMID "--buffer '1=&0:level=6' --expect levels=@want.bin --dump 0=out.bin");
    assert_file_holds("out.bin", halves, sizeof halves);
}

static void each_kind_of_image_and_texel_buffer_has_its_layout(void **state) {
    (void)state;
    // The levels of the layered image start at texels 0, 48 and 60. The cube's fourth face is -y.
    const uint32_t found[] = {3 * 12 + 2 * 4 + 1, 48 + 2 * 4 + 1, 3, 3 * 2 + 1, 7, 60 + 1};
    const uint32_t texels[] = {0, 1, 2, 3, 104, 105, 106, 107};
    uint32_t volume[4 * 3 * 5 + 2 * 1 * 2];
    for (uint32_t i = 0; i < VB_COUNT(volume); i++)
        volume[i] = i == found[0] ? i + 1000 : i;
    scratch_write("found.bin", found, sizeof found);
    scratch_write("texels.bin", texels, sizeof texels);
    scratch_write("volume.bin", volume, sizeof volume);
    assert_verified(KINDS "--expect 0=@found.bin --expect 1=@volume.bin --expect 5=@texels.bin");
    const char *buffers = text_at(scratch_load("run.json"), "cases.0.config.buffers");
    assert_contains(buffers, "1=u32[4x3x1]:depth=5:mips=2:ramp 2=u32[4x4x1]:layers=3:mips=3:ramp");

    volume[VB_COUNT(volume) - 1]++; // in the last mip level
    scratch_write("volume.bin", volume, sizeof volume);
    assert_status(run_shader(KINDS "--expect 1=@volume.bin"), 1);
}

static void each_element_of_an_array_has_its_own_buffer(void **state) {
    (void)state;
    scratch_write("second.bin", &(uint32_t){117 + 1}, 4);
    // The older lavapipe has no run-time arrays.
    const char *driver = getenv("TEST_DRIVER");
    const char *define = driver && !strcmp(driver, "lavapipe26") ? "-D RUN_TIME" : "";
    assert_verified(
        scratch_format(ARRAYS "--spec COUNT=3 --buffer '0[2]=u32[1]:7' --buffer 'outputs[2]=u32[1]:1000' "
                              "--expect '1[1]=@second.bin' --dump '1[2]=third.bin' %s",
                       define));
    assert_file_holds("third.bin", &(uint32_t){1000 + 117 + 2}, 4);
}

static void a_manifest_binds_elements_and_levels(void **state) {
    (void)state;
    static const char manifest[] =
        "{\"version\": 1, \"shader\": \"downsample.comp\", \"push\": {\"mips\": 6, \"workgroups\": 1},"
        " \"buffers\": {\"chain\": \"rgba16f[64x64]:mips=all\", \"source\": \"rgba16f[64x64]:1\","
        " \"2\": \"u32[6]\"}, \"groups\": 1, \"dump\": {\"chain\": \"out.bin\"},"
        " \"bindings\": {\"0\": \"chain\", \"0[0]\": \"source\", \"1\": \"chain:level=6\"}}";
    static uint16_t want[(4 * 64 * 64 - 1) / 3 * 4];
    for (size_t i = (size_t)64 * 64 * 4; i < VB_COUNT(want); i++)
        want[i] = 0x3c00;
    scratch_write("chain.json", manifest, strlen(manifest));
    copy_in(SOURCE_DIR "/tests/harness/shaders/downsample.comp", "downsample.comp");
    assert_status(run_typed(".", "vkbench shader chain.json --once --out run.json"), 0);
    assert_file_holds("out.bin", want, sizeof want);
}

static void buffers_hold_addresses_which_outputs_show_as_zeros(void **state) {
    (void)state;
    const uint32_t table[] = {0, 0, 0, 0, 1, 0}, first[] = {321, 1, 0, 0};
    scratch_write("table.bin", table, sizeof table);
    scratch_write("first.bin", first, sizeof first);
    assert_verified(LINKED "--buffer '0=addresses(null,a):u32[6]' --buffer 'a=addresses(8=b):u32[4]:1' "
                           "--buffer 'b=addresses(8=c):u32[4]:20' --buffer 'c=addresses(8=a):u32[4]:300' "
                           "--expect 0=@table.bin --expect a=@first.bin --dump 0=out.bin");
    assert_file_holds("out.bin", table, sizeof table);
}

// Returns the arguments of KINDS with other contents for one binding, such as "1=r32ui[4x4]".
static const char *kinds_with(const char *buffer) {
    static const char kinds[] = KINDS;
    const char *start = strstr(kinds, scratch_format("'%.2s", buffer)) + 1;
    return scratch_format("%.*s%s%s", (int)(start - kinds), kinds, buffer, strchr(start, '\''));
}

static void mistakes_are_named(void **state) {
    (void)state;
    const char *const rows[][2] = {
        {kinds_with("1=r32ui[4x4]"), "is a 3D image"},
        {kinds_with("1=r32ui[4x4x4]:layers=2"), "has no layers"},
        {kinds_with("1=r32ui[4x4x4x4]"), "[WIDTHxHEIGHTxDEPTH]"},
        {kinds_with("2=r32ui[4x4]:mips=4"), "from 1 to 3"},
        {kinds_with("3=r32ui[4x2]:layers=6"), "six square layers"},
        {kinds_with("4=r32ui[4x4]"), "is a texel buffer"},
        {kinds_with("4=r32ui[4]:mips=2"), "only for an image"},
        {kinds_with("5=r32ui[4]"), "has the format rgba32ui"},
        {kinds_with("6=&2:level=3"), "are 0 to 2"},
        {kinds_with("6=&nothing"), "is called \"nothing\""},
        {kinds_with("6=&6"), "refers to another buffer"},
        {ARRAYS "--buffer '0[2]=u32[1]'", "no binding \"0[2]\""},
        {ARRAYS "--spec COUNT=33", "each element of an array counts"},
        {ARRAYS "--dump 0=out.bin", "as in 0[0]"},
        {LINKED "--buffer '0=addresses(a,b'", "the form is"},
        {LINKED "--buffer '0=addresses(4=a)'", "multiple of 8"},
        {LINKED "--buffer '0=addresses(8=a,0=b)'", "must rise"},
        {LINKED "--buffer '0=addresses(24=a):u32[6]'", "ends at byte 32"},
        {LINKED "--buffer '0=addresses(a,a,a)' --buffer 'a=r8[2x2]'", "has no address"},
    };
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct outcome run = run_shader(rows[i][0]);
        assert_status(run, 2);
        assert_contains(run.err, rows[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_downsampler_fills_every_mip_level),
        scratch_test(each_kind_of_image_and_texel_buffer_has_its_layout),
        scratch_test(each_element_of_an_array_has_its_own_buffer),
        scratch_test(a_manifest_binds_elements_and_levels),
        scratch_test(buffers_hold_addresses_which_outputs_show_as_zeros),
        scratch_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
