#define SCALING(X) X(vb_scaling_resident) X(vb_scaling_spread) X(vb_scaling_serial) X(vb_scaling_sum)
