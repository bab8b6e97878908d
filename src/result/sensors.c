#include "result/sensors.h"

#include "result/schema.h"

const struct vb_field vb_sensors_fields[] = {
    {VB_FIELD(vb_device_sensors, source, TEXT), .optional = true},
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
