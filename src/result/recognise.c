#include "result/json.h"

bool vb_result_recognise(const char *bytes, size_t size) {
    static const char key[] = "\"format\":";
    size_t matched = 0;
    bool opened = false;
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        // This passes over spacing, byte-order marks and the zeros of UTF-16.
        if (c <= ' ' || c >= 0x80)
            continue;
        if (!opened && c != '{')
            return false;
        opened = true;
        if (!key[matched] && c >= '0' && c <= '9')
            return true;
        matched = bytes[i] == key[matched] ? matched + 1 : c == '"';
    }
    return false;
}
