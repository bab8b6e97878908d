#include "report/overview/outline.h"

#include <stdlib.h>
#include <string.h>

static void record_block(struct vb_document *document, const struct vb_block *block) {
    struct vb_outline *outline = ((const struct vb_outline_recorder *)document->backend)->outline;
    struct vb_block anchored = *block;
    if (block->kind == VB_HEADING) {
        struct vb_outline_section *section = VB_LIST_ADD(outline->sections);
        if (!section) {
            document->text.failed = true;
            return;
        }
        if (block->anchor)
            VB_COPY(section->anchor, block->anchor);
        else
            VB_FORMAT(section->anchor, "section-%zu", outline->sections.count);
        VB_COPY(section->title, block->text);
        anchored.anchor = section->anchor;
    }
    outline->backend->block(document, &anchored);
}

void vb_outline_begin(struct vb_outline *outline, struct vb_document *document) {
    *outline = (struct vb_outline){{*document->backend, outline}, document->backend};
    outline->recorder.backend.block = record_block;
    document->backend = &outline->recorder.backend;
}

static struct vb_link link_to(const struct vb_outline_section *section, const struct vb_link *names) {
    for (; names->anchor; names++)
        if (!strcmp(names->anchor, section->anchor))
            return *names;
    return (struct vb_link){section->anchor, section->title};
}

void vb_outline_end(struct vb_outline *outline, struct vb_document *document, struct vb_cover cover,
                    const struct vb_link *names) {
    struct vb_text body = document->text;
    struct vb_link *links = calloc(outline->sections.count + 1, sizeof *links);
    for (size_t i = 0; links && i < outline->sections.count; i++)
        links[i] = link_to(&outline->sections.list[i], names);
    cover.links = links;
    document->backend = outline->backend;
    document->text = (struct vb_text){.failed = !links};
    document->backend->begin(document, &cover);
    vb_text_append(&document->text, vb_text_string(&body), body.length);
    vb_document_discard(document, &body);
    free(links);
    free(outline->sections.list);
}
