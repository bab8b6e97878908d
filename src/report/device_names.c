#include "report/device_names.h"

#include <jansson.h>
#include <stdlib.h>

static int device_order(const void *left, const void *right) {
    const struct vb_report_model_device *a = left, *b = right;
    int order = a->software - b->software;
    if (!order)
        order = strcmp(a->name, b->name);
    if (!order)
        order = strcmp(a->card, b->card);
    if (!order)
        order = strcmp(a->history->driver, b->history->driver);
    if (!order)
        order = strcmp(a->history->started, b->history->started);
    return order;
}

enum { DISTINCTIONS = 3 };

// Returns one of the texts that may tell two devices of one name apart. Key 0 is the one to prefer.
static const char *distinction(const struct vb_report_model_device *device, size_t key) {
    const struct vb_header *header = &device->shown.header;
    const char *const texts[DISTINCTIONS] = {header->device.driver, header->host.cpu, header->host.os};
    return texts[key];
}

static bool all_differ(const struct vb_report_model_device *devices, size_t count, size_t key) {
    json_t *texts = json_object();
    for (size_t i = 0; i < count; i++)
        if (*distinction(&devices[i], key))
            json_object_set_new_nocheck(texts, distinction(&devices[i], key), json_true());
    bool differ = json_object_size(texts) == count;
    json_decref(texts);
    return differ;
}

// Extends the names of devices that have one name, so that they differ. A card's identity is the best
// distinction, since it does not change when runs are added.
static void tell_apart(struct vb_report_model_device *devices, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !strcmp(devices[first].card, devices[end].card))
            end++;
        size_t alike = end - first, key = 0;
        while (key < DISTINCTIONS && !all_differ(&devices[first], alike, key))
            key++;
        for (size_t i = first; i < end; i++) {
            if (alike < count && *devices[i].card)
                VB_EXTEND(devices[i].name, ", card %s", devices[i].card);
            else if (alike < count)
                VB_EXTEND(devices[i].name, ", card unknown");
            if (alike > 1 && key < DISTINCTIONS)
                VB_EXTEND(devices[i].name, ", %s", distinction(&devices[i], key));
            else if (alike > 1)
                VB_EXTEND(devices[i].name, " no. %zu", i - first + 1);
        }
    }
}

void vb_devices_sort_and_name(struct vb_report_model *model) {
    if (model->count)
        qsort(model->devices, model->count, sizeof *model->devices, device_order);
    for (size_t first = 0, end = 0; first < model->count; first = end) {
        while (end < model->count && !strcmp(model->devices[first].name, model->devices[end].name))
            end++;
        tell_apart(&model->devices[first], end - first);
    }
}
