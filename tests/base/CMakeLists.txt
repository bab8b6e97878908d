vkbench_tests(folders match process stats text)
