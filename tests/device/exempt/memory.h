// EXEMPT("family/kernel", CHECK_...), each with its reason.

// Their sizes are in bytes, and their terms are words of 16. tests/families/memory.c drops a whole word.
EXEMPT("memory/read", CHECK_DROPPED_TERM)
EXEMPT("memory/reread", CHECK_DROPPED_TERM)
EXEMPT("memory/write", CHECK_DROPPED_TERM)
EXEMPT("memory/copy", CHECK_DROPPED_TERM)
EXEMPT("memory/triad", CHECK_DROPPED_TERM)
EXEMPT("memory/upload", CHECK_DROPPED_TERM)
EXEMPT("memory/download", CHECK_DROPPED_TERM)

// They are memcpy here, whose cost per byte jumps at each cache's size. No compiler sees them.
EXEMPT("memory/upload", CHECK_SCALING)
EXEMPT("memory/download", CHECK_SCALING)
