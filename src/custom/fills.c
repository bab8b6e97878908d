#include "custom/fills.h"

#include "base/match.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MAX_STRUCT_SIZE VB_GIB

// The state of parsing one member's fill.
struct fill_parser {
    const struct vb_shader_option *option;
    bool normalised; // the values are the fractions that a shader reads from a UNORM or SNORM image
    struct vb_pattern_member *member;
    struct vb_text *lists; // of the whole pattern
};

struct vb_strings vb_fill_split(struct vb_loader *loader, const char *text, char separator) {
    struct vb_strings parts = {0};
    while (text && *text != '@')
        text = vb_keep_part(loader, &parts, text, separator);
    if (text)
        vb_keep_append(loader, &parts, text);
    return parts;
}

static bool is_name(const char *text) {
    return isalpha((unsigned char)*text) || *text == '_';
}

static bool fail_unknown_name(const struct vb_shader_option *option, const char *name) {
    return vb_option_fail(
        option, "\"%.100s\" is not a number, or the name of a parameter, a define or a constant", name);
}

bool vb_fill_parse_count(const struct vb_shader_option *option, const char *text, uint64_t *count) {
    if ((vb_parse_count(text, count) || vb_option_number(option, VB_SCALAR_U64, text, count)) && *count)
        return true;
    if (is_name(text))
        return fail_unknown_name(option, text);
    return vb_option_fail(
        option, "a buffer's length is a count from 1 up, such as 4096, 1Mi or 2^20, not \"%.100s\"", text);
}

// Returns the integer that a normalised image reads as 1.
static double unit_of(enum vb_scalar type) {
    return ldexp(1, 8 * (int)vb_scalars[type].size - vb_scalars[type].is_signed) - 1;
}

static bool read_fraction(const struct fill_parser *parser, const char *text, double *fraction) {
    return vb_option_number(parser->option, VB_SCALAR_F64, text, fraction) && *fraction <= 1 &&
           *fraction >= -vb_scalars[parser->member->type].is_signed;
}

static bool read_value(const struct fill_parser *parser, const char *text, void *value) {
    enum vb_scalar type = parser->member->type;
    if (!parser->normalised)
        return vb_option_number(parser->option, type, text, value);
    double fraction;
    if (!read_fraction(parser, text, &fraction))
        return false;
    vb_scalar_set(type, value, round(fraction * unit_of(type)));
    return true;
}

static struct vb_phrase show_value_kind(const struct fill_parser *parser) {
    if (parser->normalised)
        return vb_phrase("a fraction that the image holds");
    return vb_phrase("a value of type %s", vb_scalars[parser->member->type].name);
}

static bool parse_value(const struct fill_parser *parser, const char *text, void *value) {
    return read_value(parser, text, value) ||
           vb_option_fail(parser->option, "\"%.100s\" is not %s", text, show_value_kind(parser).text);
}

static bool parse_list(const struct fill_parser *parser, struct vb_strings values) {
    struct vb_pattern_member *member = parser->member;
    if (values.count > VB_MAX_LIST_VALUES)
        return vb_option_fail(parser->option, "a list has at most %d values; put more in a file",
                              VB_MAX_LIST_VALUES);
    member->fill = VB_FILL_LIST;
    member->list_offset = parser->lists->length;
    member->list_count = values.count;
    for (size_t i = 0; i < values.count; i++) {
        uint64_t bits = 0;
        if (!parse_value(parser, values.list[i], &bits))
            return false;
        vb_text_append(parser->lists, (const char *)&bits, vb_scalars[member->type].size);
    }
    return true;
}

// Reads the end of a range of integers as its last value. The end itself may be one past the type's largest.
static bool parse_last_integer(const struct fill_parser *parser, const char *text, uint64_t *last) {
    const struct vb_scalar_type *type = &vb_scalars[parser->member->type];
    uint64_t largest = UINT64_MAX >> (64 - 8 * type->size + type->is_signed), end = 0;
    if (*text != '-' && vb_scalar_parse(VB_SCALAR_U64, text, &end) && end && end - 1 <= largest) {
        *last = end - 1;
        return true;
    }
    int64_t signed_end = 0;
    if (!vb_option_number(parser->option, VB_SCALAR_I64, text, &signed_end) ||
        (signed_end > 0 && (uint64_t)signed_end - 1 > largest))
        return vb_option_fail(parser->option, "a range of %s cannot end at \"%.100s\"", type->name, text);
    *last = (uint64_t)signed_end - 1;
    return (signed_end > 0 || (type->is_signed && signed_end > INT64_MIN)) ||
           vb_option_fail(parser->option, "no value of type %s is below %.100s", type->name, text);
}

static bool parse_range(const struct fill_parser *parser, const char *low, const char *high) {
    struct vb_pattern_member *member = parser->member;
    const struct vb_scalar_type *type = &vb_scalars[member->type];
    uint64_t first = 0, last = 0;
    member->fill = VB_FILL_RANGE;
    if (!parse_value(parser, low, &first))
        return false;
    member->low = vb_scalar_get(member->type, &first);
    if (type->is_float) {
        if (!parse_value(parser, high, &last))
            return false;
        member->high = vb_scalar_get(member->type, &last);
        return (isfinite(member->low) && isfinite(member->high) && member->low < member->high) ||
               vb_option_fail(parser->option,
                              "random(LOW,HIGH) needs finite bounds, with LOW below HIGH once both are %s",
                              type->name);
    }
    // A normalised image's range includes its end, or no texel could be 1.
    if (parser->normalised ? !parse_value(parser, high, &last) : !parse_last_integer(parser, high, &last))
        return false;
    if (parser->normalised)
        last = vb_scalar_widen(member->type, &last);
    member->bits = vb_scalar_widen(member->type, &first);
    member->span = last - member->bits + 1;
    member->high = (type->is_signed ? (double)(int64_t)last : (double)last) + 1;
    bool is_empty = type->is_signed ? (int64_t)last < (int64_t)member->bits : last < member->bits;
    return !is_empty ||
           vb_option_fail(parser->option, "random(LOW,HIGH) stops before HIGH, so LOW must be below it");
}

static bool parse_normal(const struct fill_parser *parser, const char *mean, const char *deviation) {
    struct vb_pattern_member *member = parser->member;
    // Bounds that a float type holds keep a good share of the draws finite.
    bool is_float = vb_scalars[member->type].is_float;
    uint64_t unused;
    if (is_float && (!parse_value(parser, mean, &unused) || !parse_value(parser, deviation, &unused)))
        return false;
    if (!vb_option_number(parser->option, VB_SCALAR_F64, mean, &member->mean) ||
        !vb_option_number(parser->option, VB_SCALAR_F64, deviation, &member->deviation) ||
        !isfinite(member->mean) || !isfinite(member->deviation) || member->deviation <= 0)
        return vb_option_fail(parser->option,
                              "normal(MEAN,DEVIATION) needs finite numbers, and a deviation above 0");
    if (parser->normalised) {
        member->mean *= unit_of(member->type);
        member->deviation *= unit_of(member->type);
    }
    member->fill = VB_FILL_NORMAL;
    return (isfinite(member->mean) && isfinite(member->deviation)) ||
           vb_option_fail(parser->option, "the mean or the deviation is too large for the image");
}

// Returns the arguments if `word` is NAME(...), and otherwise none.
static struct vb_strings arguments_of(struct vb_loader *loader, const char *word, const char *name) {
    size_t skipped = strlen(name) + 1, length = strlen(word);
    if (length <= skipped || strncmp(word, name, skipped - 1) || word[skipped - 1] != '(' ||
        word[length - 1] != ')')
        return (struct vb_strings){0};
    return vb_fill_split(loader, vb_keep_format(loader, "%.*s", (int)(length - skipped - 1), word + skipped),
                         ',');
}

// A word that is no keyword is a constant. If it is not that either, it may be a keyword that is misspelt.
static bool parse_constant(const struct fill_parser *parser, const char *word) {
    static const char *const keywords[] = {"zeros", "ramp", "random", "normal", "repeat"};
    struct vb_loader *loader = parser->option->loader;
    if (vb_loader_failed(loader))
        return false;
    parser->member->fill = VB_FILL_CONSTANT;
    if (read_value(parser, word, &parser->member->bits))
        return true;
    struct vb_word name;
    VB_FORMAT(name.text, "%.*s", (int)strcspn(word, "("), word);
    struct vb_nearest nearest = {.typed = name.text};
    for (size_t i = 0; i < VB_COUNT(keywords); i++)
        vb_nearest_offer(&nearest, keywords[i]);
    if (!vb_nearest_is_near(&nearest))
        return vb_option_fail(parser->option,
                              "\"%.100s\" is not zeros, ramp, random, normal, a list, @FILE or %s", word,
                              show_value_kind(parser).text);
    // This says more than that an expression has an unknown name.
    *loader->error = (struct vb_error){0};
    if (!nearest.distance)
        return vb_option_fail(parser->option,
                              "\"%.100s\" is not zeros, ramp, random, random(LOW,HIGH), normal, "
                              "normal(MEAN,DEVIATION) or repeat(VALUE,...)",
                              word);
    return vb_option_fail(parser->option, "unknown contents \"%.100s\"; did you mean \"%s\"?", word,
                          nearest.best);
}

static bool parse_member_fill(const struct fill_parser *parser, const char *word) {
    static const struct {
        const char *word;
        enum vb_fill fill;
    } fills[] = {
        {"zeros", VB_FILL_ZERO}, {"zero", VB_FILL_ZERO}, {"ramp", VB_FILL_RAMP}, {"random", VB_FILL_RANDOM}};
    struct vb_loader *loader = parser->option->loader;
    for (size_t i = 0; i < VB_COUNT(fills); i++)
        if (!strcmp(word, fills[i].word)) {
            parser->member->fill = fills[i].fill;
            return true;
        }
    if (!strcmp(word, "normal"))
        return parse_normal(parser, "0", "1");
    struct vb_strings arguments = arguments_of(loader, word, "normal");
    if (arguments.count == 2)
        return parse_normal(parser, arguments.list[0], arguments.list[1]);
    arguments = arguments_of(loader, word, "random");
    if (arguments.count == 2)
        return parse_range(parser, arguments.list[0], arguments.list[1]);
    arguments = arguments_of(loader, word, "repeat");
    if (arguments.count)
        return parse_list(parser, arguments);
    return parse_constant(parser, word);
}

// Gives the resource a copy of the pattern, followed by its lists.
static bool keep_pattern(struct vb_loader *loader, const struct vb_pattern *pattern,
                         const struct vb_text *lists, struct vb_resource *resource) {
    size_t size = sizeof *pattern + lists->length;
    struct vb_pattern *kept = vb_keep(loader, lists->failed ? NULL : malloc(size));
    if (!kept)
        return false;
    memcpy(kept, pattern, sizeof *pattern);
    memcpy(kept->lists, vb_text_string(lists), lists->length);
    resource->contents = VB_CONTENTS_MEMBERS;
    resource->bytes = (struct vb_bytes){kept, size};
    return true;
}

static bool parse_whole_list(const struct fill_parser *parser, struct vb_strings values,
                             struct vb_resource *resource) {
    size_t size = vb_scalars[resource->type].size;
    if (!resource->size)
        resource->size = values.count * size;
    if (resource->size != values.count * size)
        return vb_option_fail(
            parser->option, "the list has %zu values, but %" PRIu64 " are needed; repeat(...) repeats a list",
            values.count, resource->size / size);
    return parse_list(parser, values);
}

bool vb_fill_parse(const struct vb_shader_option *option, const char *word, struct vb_resource *resource) {
    static const enum vb_contents plain[] = {[VB_FILL_ZERO] = VB_CONTENTS_ZERO,
                                             [VB_FILL_CONSTANT] = VB_CONTENTS_CONSTANT,
                                             [VB_FILL_RAMP] = VB_CONTENTS_RAMP,
                                             [VB_FILL_RANDOM] = VB_CONTENTS_RANDOM};
    struct vb_pattern pattern = {vb_scalars[resource->type].size, 1, {{.type = resource->type, .count = 1}}};
    struct vb_text lists = {0};
    struct fill_parser parser = {option, resource->normalised, pattern.members, &lists};
    struct vb_strings values = vb_fill_split(option->loader, word, ',');
    bool ok =
        values.count > 1 ? parse_whole_list(&parser, values, resource) : parse_member_fill(&parser, word);
    if (ok && parser.member->fill < VB_COUNT(plain)) {
        resource->contents = plain[parser.member->fill];
        resource->constant = parser.member->bits;
    } else if (ok) {
        ok = keep_pattern(option->loader, &pattern, &lists, resource);
    }
    vb_text_free(&lists);
    return ok;
}

// Parses TYPE, TYPE[COUNT], or either with ":FILL" after it.
static bool parse_member(const struct fill_parser *parser, const char *text) {
    const struct vb_shader_option *option = parser->option;
    struct vb_pattern_member *member = parser->member;
    struct vb_strings parts = vb_fill_split(option->loader, text, ':');
    if (!parts.count || vb_loader_failed(option->loader))
        return false;
    const char *type = parts.list[0];
    int name_length = (int)strcspn(type, "["), length = (int)strlen(type);
    member->type = vb_scalar_named(type, (size_t)name_length);
    member->count = 1;
    if (!member->type || parts.count > 2 || (name_length < length && type[length - 1] != ']'))
        return vb_option_fail(option,
                              "\"%.100s\" is not a member such as f16:random(0,1), u8[16]:random or "
                              "u32[2]:repeat(1,2)",
                              text);
    if (name_length < length) {
        const char *count =
            vb_keep_format(option->loader, "%.*s", length - name_length - 2, type + name_length + 1);
        if (!vb_fill_parse_count(option, count, &member->count))
            return false;
    }
    if (parts.count == 2 && *parts.list[1] == '@')
        return vb_option_fail(option, "a member cannot come from a file; give the whole buffer as @FILE");
    return parts.count == 1 || parse_member_fill(parser, parts.list[1]);
}

// Members are placed as in C: each at a multiple of its type's size, in a struct that is padded to a multiple
// of the largest.
static bool parse_members(const struct vb_shader_option *option, struct vb_strings members,
                          struct vb_pattern *pattern, struct vb_text *lists) {
    if (members.count > VB_MAX_PATTERN_MEMBERS)
        return vb_option_fail(option, "a struct has at most %d members", VB_MAX_PATTERN_MEMBERS);
    uint64_t alignment = 1, end = 0;
    for (size_t i = 0; i < members.count; i++) {
        struct vb_pattern_member *member = &pattern->members[pattern->count++];
        if (!parse_member(&(struct fill_parser){option, false, member, lists}, members.list[i]))
            return false;
        uint64_t size = vb_scalars[member->type].size;
        member->offset = vb_div_up(end, size) * size;
        if (vb_mul(member->count, size) > MAX_STRUCT_SIZE - member->offset)
            return vb_option_fail(option, "a struct has at most %s", vb_show_bytes(MAX_STRUCT_SIZE).text);
        end = member->offset + member->count * size;
        alignment = VB_MAX(alignment, size);
    }
    pattern->stride = vb_div_up(end, alignment) * alignment;
    return !vb_loader_failed(option->loader);
}

bool vb_fill_parse_struct(const struct vb_shader_option *option, const char *text,
                          struct vb_resource *resource) {
    struct vb_pattern pattern = {0};
    struct vb_text lists = {0};
    bool ok = parse_members(option, vb_fill_split(option->loader, text, ','), &pattern, &lists);
    ok = ok && keep_pattern(option->loader, &pattern, &lists, resource);
    vb_text_free(&lists);
    // Members of several types are only bytes to anything that does not look at the pattern.
    resource->type = pattern.members[0].type;
    for (uint64_t i = 1; i < pattern.count; i++)
        if (pattern.members[i].type != pattern.members[0].type)
            resource->type = VB_SCALAR_U8;
    return ok;
}
