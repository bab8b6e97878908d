// The PCIe link between a card and the machine, from the files that every PCI device has.
#include "sensors/sysfs.h"

#include <stdlib.h>

static double read_id(const struct vb_sysfs *sysfs, const char *folder, const char *name) {
    double id;
    struct vb_error ignored;
    return vb_sysfs_number(sysfs, folder, name, 1, &id, &ignored) ? id : 0;
}

// Recent cards from AMD and Intel have a switch of their own, and the GPU reports only its link to that. The
// slot's link belongs to the switch's upstream port, which is two folders up and has a port above it.
static const char *link_folder(const struct vb_sysfs *sysfs) {
    // Vega 10's switch has the vendor ID of AMD's processors.
    enum { AMD_PROCESSORS = 0x1022, VEGA_UPSTREAM_PORT = 0x1470 };
    double vendor = read_id(sysfs, "../..", "vendor");
    bool is_own = vendor == sysfs->vendor ||
                  (vendor == AMD_PROCESSORS && read_id(sysfs, "../..", "device") == VEGA_UPSTREAM_PORT);
    return is_own && vb_sysfs_has(sysfs, "../../..", "vendor") ? "../.." : ".";
}

// The file holds a text such as "16.0 GT/s PCIe".
static bool read_generation(const struct vb_sysfs *sysfs, const char *name, double *generation,
                            struct vb_error *error) {
    static const long whole_gigatransfers[] = {2, 5, 8, 16, 32, 64, 128};
    struct vb_sysfs_file file;
    if (!vb_sysfs_file(sysfs, link_folder(sysfs), name, &file, error))
        return false;
    for (size_t i = 0; i < VB_COUNT(whole_gigatransfers); i++)
        if (strtol(file.bytes, NULL, 10) == whole_gigatransfers[i]) {
            *generation = (double)(i + 1);
            return true;
        }
    return vb_fail(error, VB_ERR_FILE, "%s in sysfs holds no known speed", name);
}

bool vb_pcie_read(const struct vb_sysfs *sysfs, enum vb_sensor sensor, double *value,
                  struct vb_error *error) {
    if (sensor == VB_SENSOR_PCIE_GENERATION)
        return read_generation(sysfs, "current_link_speed", value, error);
    if (sensor == VB_SENSOR_PCIE_MAX_GENERATION)
        return read_generation(sysfs, "max_link_speed", value, error);
    const char *name = sensor == VB_SENSOR_PCIE_WIDTH ? "current_link_width" : "max_link_width";
    return vb_sysfs_number(sysfs, link_folder(sysfs), name, 1, value, error);
}
