// A secret that stays the same from run to run, and hashes that cannot be checked without it.
#pragma once

#include "base/error.h"

// This variable stands for the machine, in place of both the saved key and the host's name.
#define VB_MACHINE_KEY_VARIABLE "VKBENCH_MACHINE_KEY"

// Zero is a key that everyone knows.
struct vb_machine {
    uint64_t key[2];
    char name[256]; // of the host; empty if the variable is set
};

// Takes the key from the variable, or else from the user's settings folder. The first call saves a random key
// there. The nodes of a cluster may share that folder, which is why the host's name is needed too.
bool vb_machine_load(struct vb_machine *machine, struct vb_error *error);

// Returns whether vb_machine_load would find a key, and so would not have to make one.
bool vb_machine_has_key(void);

// Returns SipHash-2-4 of the bytes under the machine's key.
uint64_t vb_machine_hash(const struct vb_machine *machine, const void *bytes, size_t size);
