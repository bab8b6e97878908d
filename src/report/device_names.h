// The order of a report's devices, and names that tell them apart.
#pragma once

#include "report/model.h"

// Sorts the devices with hardware first, and extends any names that several of them have.
void vb_devices_sort_and_name(struct vb_report_model *model);
