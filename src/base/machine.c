#include "base/machine.h"

#include "base/file.h"
#include "base/machine_os.h"
#include "base/system.h"

#include <inttypes.h>
#include <stdlib.h>

static uint64_t rotate(uint64_t word, unsigned bits) {
    return word << bits | word >> (64 - bits);
}

static void sip_rounds(uint64_t v[4], unsigned count) {
    for (unsigned round = 0; round < count; round++) {
        v[0] += v[1];
        v[2] += v[3];
        v[1] = rotate(v[1], 13) ^ v[0];
        v[3] = rotate(v[3], 16) ^ v[2];
        v[0] = rotate(v[0], 32) + v[3];
        v[2] += v[1];
        v[1] = rotate(v[1], 17) ^ v[2];
        v[3] = rotate(v[3], 21) ^ v[0];
        v[2] = rotate(v[2], 32);
    }
}

uint64_t vb_machine_hash(const struct vb_machine *machine, const void *bytes, size_t size) {
    const uint64_t *key = machine->key;
    uint64_t v[4] = {key[0] ^ UINT64_C(0x736f6d6570736575), key[1] ^ UINT64_C(0x646f72616e646f6d),
                     key[0] ^ UINT64_C(0x6c7967656e657261), key[1] ^ UINT64_C(0x7465646279746573)};
    for (size_t at = 0; at <= size; at += 8) {
        // The last word holds the bytes that are left over, and the size in its top byte.
        uint64_t word = size - at < 8 ? (uint64_t)size << 56 : 0;
        for (size_t i = 0; i < VB_MIN(size - at, 8); i++)
            word |= (uint64_t)((const uint8_t *)bytes)[at + i] << (8 * i);
        v[3] ^= word;
        sip_rounds(v, 2);
        v[0] ^= word;
    }
    v[2] ^= 0xff;
    sip_rounds(v, 4);
    return v[0] ^ v[1] ^ v[2] ^ v[3];
}

// Makes the key from a text's first line, so that the way an editor ends that line does not matter.
static void set_key(struct vb_machine *machine, const char *text) {
    for (uint64_t i = 0; i < VB_COUNT(machine->key); i++)
        machine->key[i] = vb_machine_hash(&(struct vb_machine){.key = {i}}, text, strcspn(text, "\r\n"));
}

static const char *given_key(void) {
    const char *value = getenv(VB_MACHINE_KEY_VARIABLE);
    return value && value[0] ? value : NULL;
}

static bool find_key_file(char path[VB_PATH_SIZE], struct vb_error *error) {
    struct vb_text settings = {0};
    bool ok = vb_folder_settings(&settings) || vb_fail(error, VB_ERR_FILE, VB_NO_SETTINGS_FOLDER);
    if (settings.failed)
        ok = vb_fail_memory(error);
    vb_format(path, VB_PATH_SIZE, "%s/private/machine-key", vb_text_string(&settings));
    vb_text_free(&settings);
    return ok;
}

// Of several processes that do this at once, the first wins, and they all go on to read its key.
static bool save_new_key(const char *path, struct vb_error *error) {
    uint32_t words[4];
    if (!vb_os_random_words(words, VB_COUNT(words)))
        return vb_fail(error, VB_ERR_FILE, "the system gives no random numbers for a key");
    char text[40] = "", folder[VB_PATH_SIZE], used[VB_PATH_SIZE];
    for (size_t i = 0; i < VB_COUNT(words); i++)
        VB_EXTEND(text, "%08" PRIx32, words[i]);
    VB_EXTEND(text, "\n");
    VB_FORMAT(folder, "%.*s", (int)(vb_path_name(path) - path - 1), path);
    if (!vb_file_make_parents(folder, error))
        return false;
    if (!vb_folder_create(folder, error) && vb_path_kind(folder) != VB_PATH_FOLDER)
        return false;
    VB_COPY(used, path);
    if (!vb_file_create(used, text, strlen(text), error))
        return false;
    if (strcmp(used, path))
        remove(used);
    return true;
}

bool vb_machine_has_key(void) {
    char path[VB_PATH_SIZE];
    struct vb_error ignored;
    return given_key() || (find_key_file(path, &ignored) && vb_path_kind(path) != VB_PATH_MISSING);
}

bool vb_machine_load(struct vb_machine *machine, struct vb_error *error) {
    *machine = (struct vb_machine){0};
    const char *given = given_key();
    if (given) {
        set_key(machine, given);
        return true;
    }
    char path[VB_PATH_SIZE];
    if (!find_key_file(path, error))
        return false;
    if (vb_path_kind(path) == VB_PATH_MISSING && !save_new_key(path, error))
        return false;
    struct vb_text text = {0};
    bool ok = vb_file_read(path, VB_KIB, &text, error);
    if (ok && !strcspn(vb_text_string(&text), "\r\n"))
        ok = vb_fail(error, VB_ERR_FILE, "%.800s holds no key", path);
    set_key(machine, vb_text_string(&text));
    vb_os_host_name(machine->name, sizeof machine->name);
    vb_text_free(&text);
    return ok;
}
