#include "custom/address_table.h"

#include "custom/contents.h"

#include <inttypes.h>

enum { ADDRESS_SIZE = 8 };

static const char opening[] = "addresses(";

bool vb_is_address_table(const struct vb_shader_option *option) {
    return !strncmp(option->values.list[0], opening, strlen(opening));
}

// Parses NAME or OFFSET=NAME. Without an offset, the entry follows the previous one.
static bool read_entry(const struct vb_shader_option *option, const char *text,
                       struct vb_address_table *table) {
    const char *equals = strrchr(text, '='), *name = equals ? equals + 1 : text;
    uint64_t offset = table->end;
    if (equals) {
        const char *number = vb_keep_format(option->loader, "%.*s", (int)(equals - text), text);
        if (!vb_option_number(option, VB_SCALAR_U64, number, &offset) || offset % ADDRESS_SIZE)
            return vb_option_fail(option, "an address's offset is a multiple of 8 bytes, not \"%.100s\"",
                                  number);
    }
    if (offset < table->end || offset > UINT32_MAX)
        return vb_option_fail(
            option, "the offsets of addresses must rise and stay below 4 GiB, unlike \"%.100s\"", text);
    table->end = offset + ADDRESS_SIZE;
    name += *name == '&';
    if (!*name)
        return vb_option_fail(option,
                              "each address needs a buffer's name or null, as in addresses(a,null,b)");
    if (!strcmp(name, "null"))
        return true;
    if (table->count == VB_MAX_ADDRESSES)
        return vb_option_fail(option, "there are more addresses than the limit of %d", VB_MAX_ADDRESSES);
    table->entries[table->count++] = (struct vb_address_entry){name, (uint32_t)offset};
    return true;
}

// Returns the parenthesis that closes the one before `text`, or NULL.
static const char *find_closing(const char *text) {
    for (int depth = 1; *text; text++) {
        depth += (*text == '(') - (*text == ')');
        if (!depth)
            return text;
    }
    return NULL;
}

bool vb_address_table_read(const struct vb_shader_option *option, struct vb_address_table *table) {
    struct vb_loader *loader = option->loader;
    const char *text = option->values.list[0] + strlen(opening), *closing = find_closing(text);
    *table = (struct vb_address_table){0};
    if (!closing || (closing[1] && closing[1] != ':'))
        return vb_option_fail(option,
                              "the form is addresses(NAME,...) or addresses(OFFSET=NAME,...):CONTENTS");
    struct vb_strings entries = {0};
    vb_keep_split(loader, &entries, vb_keep_format(loader, "%.*s", (int)(closing - text), text));
    for (size_t i = 0; i < entries.count; i++)
        if (!read_entry(option, entries.list[i], table))
            return false;
    table->contents =
        closing[1] ? closing + 2 : vb_keep_format(loader, "u64[%" PRIu64 "]", table->end / ADDRESS_SIZE);
    return true;
}

struct vb_resource vb_buffer_read(struct vb_shader_option *option) {
    if (!vb_is_address_table(option))
        return *vb_contents_read(option);
    struct vb_address_table table;
    struct vb_resource resource = {0};
    if (!vb_address_table_read(option, &table) || !vb_contents_parse(option, table.contents, &resource))
        return resource;
    if (resource.width)
        vb_option_error(option, "an image cannot hold addresses");
    else if (resource.size < table.end)
        vb_option_error(option, "it has %" PRIu64 " bytes, but its last address ends at byte %" PRIu64,
                        resource.size, table.end);
    return resource;
}
