#include "result/header.h"

#include "result/schema.h"

json_t *vb_header_to_json(const struct vb_header *header) {
    return vb_schema_write(vb_header_fields, header, header->unread);
}

void vb_header_clear_findings(struct vb_header *header) {
    for (size_t i = 0; i < header->findings.count; i++)
        vb_schema_free(vb_finding_fields, &header->findings.list[i]);
    header->findings.count = 0;
    json_object_del(header->unread, "findings");
}

void vb_header_free(struct vb_header *header) {
    vb_schema_free(vb_header_fields, header);
    json_decref(header->unread);
    *header = (struct vb_header){0};
}
