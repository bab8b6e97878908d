#include "base/manifests.h"

#include "base/os_windows.h"

// Each display adapter has a numbered key under that of its device class.
static void add_adapters(struct vb_text *list) {
    for (unsigned adapter = 0; adapter < 32; adapter++) {
        char key[128], paths[VB_PATH_SIZE] = "";
        VB_FORMAT(key, "SYSTEM\\CurrentControlSet\\Control\\Class\\%s\\%04u",
                  "{4d36e968-e325-11ce-bfc1-08002be10318}", adapter);
        const char *name = sizeof(void *) == 8 ? "VulkanDriverName" : "VulkanDriverNameWow";
        DWORD size = sizeof paths - 2;
        if (RegGetValueA(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ | RRF_RT_REG_MULTI_SZ, NULL, paths,
                         &size))
            continue;
        for (const char *path = paths; path < paths + size && *path; path += strlen(path) + 1)
            vb_text_add(list, "%s;", path);
    }
}

// Other drivers are values that are named after their manifests, and are 0 unless they are turned off.
static void add_registered(struct vb_text *list) {
    HKEY key;
    if (RegOpenKeyExA(HKEY_LOCAL_MACHINE, "SOFTWARE\\Khronos\\Vulkan\\Drivers", 0, KEY_QUERY_VALUE, &key))
        return;
    for (DWORD index = 0;; index++) {
        char path[VB_PATH_SIZE];
        DWORD length = sizeof path, is_off = 0, size = sizeof is_off;
        if (RegEnumValueA(key, index, path, &length, NULL, NULL, (BYTE *)&is_off, &size))
            break;
        if (!is_off)
            vb_text_add(list, "%s;", path);
    }
    RegCloseKey(key);
}

void vb_manifest_locations(struct vb_text *list) {
    add_adapters(list);
    add_registered(list);
}
