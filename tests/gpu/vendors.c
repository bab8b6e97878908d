// Who is named as the maker of the GPUs that come with Arm processors. No driver is needed.
#include "testing.h"

#include "base/machine.h"
#include "gpu/card.h"
#include "gpu/instance.h"

static void each_maker_is_named(void **state) {
    (void)state;
    enum { NVIDIA_DRIVER = 4, LAVAPIPE = 13, V3DV = 19, HONEYKRISP = 26 };
    static const struct {
        uint32_t vendor, driver;
        const char *name;
    } rows[] = {
        {0x10de, NVIDIA_DRIVER, "NVIDIA"},
        {0x14e4, V3DV, "Broadcom"},
        {VK_VENDOR_ID_MESA, HONEYKRISP, "Apple"},
        {VK_VENDOR_ID_MESA, LAVAPIPE, "Mesa"},
    };
    setenv(VB_MACHINE_KEY_VARIABLE, "test", 1);
    for (size_t i = 0; i < VB_COUNT(rows); i++) {
        struct vb_physical device = {
            .properties.vendorID = rows[i].vendor, .driver_id = rows[i].driver, .caps.type = VB_INTEGRATED};
        struct vb_instance instance = {.devices = &device};
        struct vb_device_info info;
        assert_true(vb_describe_device(&info, &instance, &device));
        assert_string_equal(info.vendor, rows[i].name);
        assert_int_equal(info.vendor_id, rows[i].vendor);
        // None of them has a PCI address, and each still gets an identity.
        assert_int_equal(strlen(info.card), VB_CARD_LENGTH);
        vb_device_info_free(&info);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_maker_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
