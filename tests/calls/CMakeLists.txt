# Vulkan calls that fail, and devices that offer little.
vkbench_test_program(failures vkbench_support)
vkbench_test(failures ON lavapipe lavapipe26 radv-navi31)
vkbench_test_program(modest test_device_support vkbench_support)
vkbench_test(modest ON lavapipe)
