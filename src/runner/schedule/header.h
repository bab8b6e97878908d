// The part of a result that describes the run: when, with what, and on what.
#pragma once

#include "runner/worker/client.h"

// Keeps a reference to `device`. Results are published, so nothing here names the machine or its user.
json_t *vb_header_create(const struct vb_settings *settings, json_t *device, const struct vb_client *client);
