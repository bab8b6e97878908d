vkbench_tests(match process stats text)
