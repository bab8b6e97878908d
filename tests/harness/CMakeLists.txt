vkbench_tests(timestamps)
vkbench_tests(shader_jobs WITH test_plan_support ON lavapipe)
vkbench_tests(resources ON lavapipe lavapipe26)

# Under the test layer: planted delays, clocks that are wrong or that change, and outputs that are damaged late.
vkbench_tests(delays faulty_timestamps damage drift warm_up ON lavapipe)
