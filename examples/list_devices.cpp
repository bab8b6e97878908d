// Lists the Vulkan devices, from C++.
#include <iostream>
#include <memory>
#include <vkbench/vkbench.h>

int main() {
    vkbench_devices *listed = nullptr;
    vkbench_error error;
    if (vkbench_devices_list(nullptr, &listed, &error) != VKBENCH_OK) {
        std::cerr << error.message << '\n';
        return 1;
    }
    std::unique_ptr<vkbench_devices, decltype(&vkbench_devices_free)> devices(listed, vkbench_devices_free);

    vkbench_device device{};
    device.size = sizeof device;
    std::cout << "vkbench " << vkbench_version() << '\n';
    for (size_t i = 0; vkbench_devices_get(devices.get(), i, &device, nullptr) == VKBENCH_OK; i++)
        std::cout << i << ": " << device.name << ", " << device.type
                  << (device.is_default ? " (default)\n" : "\n");
}
