// The keys of a result file, as tables for result/schema.h. Each table describes the struct that it names.
#pragma once

#include "result/schema.h"

extern const struct vb_field vb_header_fields[], vb_details_fields[], vb_finding_fields[];

// A worker sends these two through its pipe.
extern const struct vb_field vb_device_fields[], vb_device_list_fields[];
