#include "plan/caps.h"

const char *const vb_feature_names[] = {
#define VB_FEATURE(id, name) name,
#include "plan/feature_list.h"
#undef VB_FEATURE
};

const char *const vb_device_type_names[] = {"discrete", "integrated", "virtual", "other", "software"};
