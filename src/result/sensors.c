#include "result/sensors.h"

#include "result/schema.h"

const struct vb_field vb_sensors_fields[] = {
    {VB_FIELD(vb_device_sensors, source, TEXT), .optional = true},
    {VB_FIELD(vb_device_sensors, stand_in, FLAG), .optional = true},
    {VB_FIELD(vb_device_sensors, top_core_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_device_sensors, top_memory_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_device_sensors, power_limit_watts, NUMBER), .optional = true},
    {VB_FIELD(vb_device_sensors, cores, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, bus_bits, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, pcie_width, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, pcie_max_width, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, pcie_generation, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, pcie_max_generation, WHOLE), .optional = true},
    {VB_FIELD(vb_device_sensors, missing, VALUES), .optional = true},
    {0},
};

const struct vb_field vb_conditions_fields[] = {
    {VB_FIELD(vb_conditions, core_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_conditions, memory_mhz, NUMBER), .optional = true},
    {VB_FIELD(vb_conditions, celsius, NUMBER), .optional = true},
    {VB_FIELD(vb_conditions, throttled, TEXT), .optional = true},
    {0},
};

const struct vb_field vb_energy_fields[] = {
    {VB_FIELD(vb_energy, watts, NUMBER), .optional = true},
    {VB_FIELD(vb_energy, idle_watts, NUMBER), .optional = true},
    {VB_FIELD(vb_energy, work_per_joule, NUMBER), .optional = true},
    {VB_FIELD(vb_energy, spread, NUMBER), .optional = true},
    {VB_FIELD(vb_energy, held_ns, NUMBER), .optional = true},
    {0},
};

bool vb_device_sensors_update(struct vb_device_sensors *sensors, const struct vb_device_sensors *later) {
    sensors->stand_in |= later->stand_in;
    sensors->pcie_width = VB_MAX(sensors->pcie_width, later->pcie_width);
    sensors->pcie_generation = VB_MAX(sensors->pcie_generation, later->pcie_generation);
    for (size_t i = 0; i < later->missing.count; i++) {
        const struct vb_value *entry = &later->missing.list[i];
        if (entry->text && !vb_values_set_text(&sensors->missing, entry->name, entry->text))
            return false;
    }
    return true;
}

void vb_device_sensors_free(struct vb_device_sensors *sensors) {
    vb_schema_free(vb_sensors_fields, sensors);
}
