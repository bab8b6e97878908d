#include "base/process.h"

enum vb_read vb_channel_read(struct vb_channel channel, void *bytes, size_t size,
                             struct vb_deadline deadline) {
    for (size_t done = 0; done < size;) {
        size_t got = size - done;
        enum vb_read outcome = vb_channel_read_some(channel, (char *)bytes + done, &got, &deadline);
        if (outcome != VB_READ_DONE)
            return outcome;
        done += got;
    }
    return VB_READ_DONE;
}
