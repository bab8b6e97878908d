// The parts of a document, and what they share.
#pragma once

#include "report/document/document.h"

void vb_document_devices(struct vb_document *document);
void vb_document_headlines(struct vb_document *document);
void vb_document_shares(struct vb_document *document);
void vb_document_findings(struct vb_document *document);
void vb_document_rankings(struct vb_document *document);

void vb_table_begin(struct vb_document *document, enum vb_table_kind kind, const char *label, size_t columns);
void vb_table_add(struct vb_document *document, const struct vb_cell *cell);

struct vb_cell vb_cell_text(const char *format, ...) VB_PRINTF(1, 2);
struct vb_cell vb_cell_device(const struct vb_report_model_device *device);
struct vb_cell vb_cell_gap(const char *word, const char *reason);

// Why a case has no figure.
struct vb_cell vb_cell_missing(const struct vb_record *record);

// Gives the cell half the spread, as "±2%", and any caveats.
void vb_cell_noise(struct vb_cell *cell, struct vb_figure figure);

// Figures by devices, whichever way round suits the number of devices.
struct vb_matrix {
    const char *label;
    size_t figures;
    bool sentences; // the notes are long
    const void *context;
    struct vb_cell (*title)(const void *context, size_t figure);
    struct vb_cell (*cell)(const void *context, size_t figure, const struct vb_report_model_device *device);
};

void vb_document_matrix(struct vb_document *document, const struct vb_matrix *matrix);
