// EXEMPT("family/kernel", CHECK_...), each with its reason.
// Old lavapipe ends the chain before it is long enough for that test. See families/subgroup_chains.c.
EXEMPT("atomic/latency", CHECK_SCALING)
