#define SUBGROUP(X) X(vb_subgroup_cosine) X(vb_subgroup_latency) X(vb_subgroup_throughput)
