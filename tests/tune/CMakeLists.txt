# The search on a fake timer, the saved file on a fake device, and the command on a real one.
vkbench_test_program(search)
vkbench_test(search)
vkbench_test_program(saved vkbench_support)
vkbench_test(saved)
vkbench_test_program(command vkbench_support)
vkbench_test(command ON lavapipe)
