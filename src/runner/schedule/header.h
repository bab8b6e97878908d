// The part of a result that says when the run began, how it sampled, and on what build and host.
#pragma once

#include "runner/worker/client.h"

// Fills in that part of the header, before the device is opened. Results are published, so nothing here names
// the machine or its user. Returns false if memory ran out.
bool vb_header_describe_run(struct vb_header *header, const struct vb_settings *settings,
                            const struct vb_client *client);
