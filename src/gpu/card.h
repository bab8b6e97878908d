// A card's identity: a short word that tells it from other cards of its model, and is safe to publish.
#pragma once

#include "base/text.h"
#include "gpu/physical.h"

enum { VB_CARD_LENGTH = 8 }; // in hexadecimal digits

// Returns the identity of `device`, which is one of the list `devices`. It is empty if the device is a GPU
// and the machine has no key; vb_machine_load then says why.
struct vb_word vb_card_identify(const struct vb_physical *devices, const struct vb_physical *device);
