// Notes the sections of a document while it is written, so that its cover can link to every one of them.
#pragma once

#include "report/document/document.h"

struct vb_outline_section {
    char anchor[48], title[320];
};

// This stands in for the document's back end, and leads from there to the outline.
struct vb_outline_recorder {
    struct vb_backend backend; // must be the first member
    struct vb_outline *outline;
};

struct vb_outline {
    struct vb_outline_recorder recorder;
    const struct vb_backend *backend;
    VB_LIST_OF(struct vb_outline_section) sections;
};

// Call this on an empty document, in place of the back end's `begin`. A heading that has no anchor gets one.
void vb_outline_begin(struct vb_outline *outline, struct vb_document *document);

// Puts the cover before all that was written, with a link to each section. A link has its heading's text,
// unless `names` has a shorter one for its anchor. That list ends with a zeroed link.
void vb_outline_end(struct vb_outline *outline, struct vb_document *document, struct vb_cover cover,
                    const struct vb_link *names);
