#define PIPELINE(X) X(vb_pipeline_caches)
