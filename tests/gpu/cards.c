// A card's identity, on made-up devices.
#include "base/machine.h"
#include "gpu/card.h"
#include "scratch.h"

#include <sys/stat.h>

static struct vb_physical make_card(VkDriverId driver_id, const char *uuid, const char *pci_address) {
    struct vb_physical device = {.driver_id = driver_id, .caps.type = VB_DISCRETE, .driver = "version 1"};
    VB_COPY(device.uuid, uuid);
    VB_COPY(device.pci_address, pci_address);
    return device;
}

static const char *identify(struct vb_physical device) {
    return scratch_format("%s", vb_card_identify(&device, &device).text);
}

static void use_settings(const char *name) {
    unsetenv(VB_MACHINE_KEY_VARIABLE);
    setenv("XDG_CONFIG_HOME", scratch_format("%s/%s", scratch_folder(), name), 1);
}

// The values are from the SipHash paper's appendix and its reference code: the key is 0, 1, ... 15.
static void the_hash_is_siphash(void **state) {
    (void)state;
    const struct vb_machine machine = {.key = {0x0706050403020100, 0x0f0e0d0c0b0a0908}};
    const uint8_t bytes[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14};
    assert_int_equal(vb_machine_hash(&machine, bytes, 15), 0xa129ca6149be45e5);
    assert_int_equal(vb_machine_hash(&machine, bytes, 0), 0x726fdb47dd0e0e31);
}

static void an_identity_needs_the_saved_key(void **state) {
    (void)state;
    struct vb_physical device = make_card(VK_DRIVER_ID_MESA_RADV, "one", "0000:03:00.0");
    use_settings("mine");
    assert_false(vb_machine_has_key());
    const char *mine = identify(device);
    assert_int_equal(strspn(mine, "0123456789abcdef"), VB_CARD_LENGTH);
    assert_true(vb_machine_has_key());
    struct stat status;
    assert_int_equal(stat("mine/vkbench/private", &status), 0);
    assert_int_equal(status.st_mode & 0777, 0700);
    use_settings("theirs");
    assert_string_not_equal(identify(device), mine);
    use_settings("mine");
    assert_string_equal(identify(device), mine);
    scratch_write("mine/vkbench/private/machine-key", "\n", 1);
    assert_string_equal(identify(device), "");
}

static void an_identity_outlasts_the_driver(void **state) {
    (void)state;
    use_settings("mine");
    struct vb_physical both[] = {make_card(VK_DRIVER_ID_MESA_RADV, "old", "0000:03:00.0"),
                                 make_card(VK_DRIVER_ID_MESA_RADV, "new", "0000:03:00.0")};
    VB_COPY(both[1].driver, "version 2");
    assert_string_equal(identify(both[1]), identify(both[0]));
    assert_string_equal(vb_card_identify(both, &both[1]).text, identify(both[0]));
}

static void cards_differ_even_with_one_uuid(void **state) {
    (void)state;
    use_settings("mine");
    struct vb_physical copies[] = {make_card(VK_DRIVER_ID_MESA_RADV, "one", ""),
                                   make_card(VK_DRIVER_ID_MESA_RADV, "one", "")};
    assert_string_not_equal(vb_card_identify(copies, &copies[1]).text, identify(copies[0]));
    const char *first = identify(make_card(VK_DRIVER_ID_MESA_RADV, "one", "0000:03:00.0"));
    assert_string_not_equal(identify(make_card(VK_DRIVER_ID_MESA_RADV, "one", "0000:04:00.0")), first);
    setenv(VB_MACHINE_KEY_VARIABLE, "another machine", 1);
    assert_string_not_equal(identify(make_card(VK_DRIVER_ID_MESA_RADV, "one", "0000:03:00.0")), first);
}

static void a_card_with_its_own_uuid_may_change_slots_and_machines(void **state) {
    (void)state;
    use_settings("mine");
    const char *card = identify(make_card(VK_DRIVER_ID_NVIDIA_PROPRIETARY, "one", "0000:03:00.0"));
    assert_false(vb_machine_has_key());
    setenv(VB_MACHINE_KEY_VARIABLE, "another machine", 1);
    assert_string_equal(identify(make_card(VK_DRIVER_ID_NVIDIA_PROPRIETARY, "one", "0000:04:00.0")), card);
    assert_string_not_equal(identify(make_card(VK_DRIVER_ID_NVIDIA_PROPRIETARY, "two", "0000:03:00.0")),
                            card);
}

static void a_software_device_needs_no_key(void **state) {
    (void)state;
    struct vb_physical device = make_card(VK_DRIVER_ID_MESA_LLVMPIPE, "mesa22", "");
    device.caps.type = VB_SOFTWARE;
    use_settings("mine");
    const char *card = identify(device);
    assert_false(vb_machine_has_key());
    VB_COPY(device.uuid, "mesa26");
    setenv(VB_MACHINE_KEY_VARIABLE, "another machine", 1);
    assert_string_equal(identify(device), card);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_hash_is_siphash),
        scratch_test(an_identity_needs_the_saved_key),
        scratch_test(an_identity_outlasts_the_driver),
        scratch_test(cards_differ_even_with_one_uuid),
        scratch_test(a_card_with_its_own_uuid_may_change_slots_and_machines),
        scratch_test(a_software_device_needs_no_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
