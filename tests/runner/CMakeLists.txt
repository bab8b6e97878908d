# These need no device.
vkbench_tests(predict select environment rechecks sampler grid search tuning_file)

# The rounds of `ab`, drivers that crash or hang, runs that are stopped, and finishing those runs.
vkbench_tests(rounds injected_faults stops resume slowness ON lavapipe)
vkbench_tests(real_crash ON lavapipe26)

# `tune` on a user's shader, with planted times.
vkbench_tests(tune_shader tuning_guide ON lavapipe)
