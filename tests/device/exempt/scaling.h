// EXEMPT("family/kernel", CHECK_...), each with its reason.

// Its dispatches cost the same at every size. scaling/spread has the same shader, and is checked.
EXEMPT("scaling/serial", CHECK_SCALING)
