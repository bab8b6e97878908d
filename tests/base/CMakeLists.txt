vkbench_tests(match stats text)
