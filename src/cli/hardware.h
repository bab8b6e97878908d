// How `devices` and `explain` show the hardware's limits.
#pragma once

#include "report/document/document.h"
#include "result/device.h"

// Adds a field for each limit, with its arithmetic or with the reason why it is unknown.
void vb_cli_add_hardware_limits(struct vb_document *document, const struct vb_device_hardware *hardware);
