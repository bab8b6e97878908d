#include "base/thousands.h"

#include "base/text.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"

// The neighbours in a list of sizes are seldom further apart than this factor.
enum { WIDEST_STEP = 16 };

// One to three digits, and then groups of a comma and three digits.
struct digit_groups {
    const char *start, *end;
    uint64_t first, last, joined;
    bool has_leading_zero; // in a group after the first
    bool are_round;        // each group after the first is a power of two, or 100
    bool are_close;        // each group is within WIDEST_STEP of the one before it
};

// Reads the groups that start at `at`, and returns whether there are at least two.
static bool read_groups(const char *at, struct digit_groups *groups) {
    size_t length = strspn(at, DIGITS);
    if (!length || length > 3 || *at == '0')
        return false;
    uint64_t first = strtoull(at, NULL, 10);
    *groups = (struct digit_groups){at, at + length, first, first, first, false, true, true};
    for (; *groups->end == ',' && strspn(groups->end + 1, DIGITS) == 3; groups->end += 4) {
        uint64_t group = strtoull(groups->end + 1, NULL, 10);
        groups->has_leading_zero |= group < 100;
        groups->are_round &= vb_is_power_of_two(group) || group == 100;
        groups->are_close &= VB_MAX(group, groups->last) <= WIDEST_STEP * VB_MIN(group, groups->last);
        groups->joined = groups->joined * 1000 + group;
        groups->last = group;
    }
    return groups->end > at + length;
}

// Whether the digit at `at` starts a number, and does not continue a name or a fraction. The "x" of 640x480
// separates two numbers, and that of 0x10 does not.
static bool starts_number(const char *text, const char *at) {
    if (at == text)
        return true;
    if (at[-1] == 'x') {
        bool follows_digit = at - text >= 2 && isdigit((unsigned char)at[-2]);
        return follows_digit && (at[-2] != '0' || (at - text >= 3 && isdigit((unsigned char)at[-3])));
    }
    return !isalnum((unsigned char)at[-1]) && !strchr("_.^", at[-1]);
}

// Whether the groups are all of a list. In --set, another axis may follow it, as in m=1,500,n=4.
static bool is_whole_list(const char *text, const struct digit_groups *groups) {
    const char *start = groups->start, *end = groups->end;
    start -= start > text && start[-1] == '-';
    bool opens = start == text || strchr("=[", start[-1]);
    bool has_next_axis = *end == ',' && end[1 + strcspn(end + 1, ",=")] == '=';
    return opens && (!*end || *end == ']' || has_next_axis);
}

// Whether the groups break the rising order of the list that they are part of, as in 4096,16,384.
static bool breaks_order(const char *text, const struct digit_groups *groups) {
    if (*groups->end == ',' && isdigit((unsigned char)groups->end[1]) &&
        strtoull(groups->end + 1, NULL, 10) < groups->last)
        return true;
    if (groups->start == text || groups->start[-1] != ',')
        return false;
    const char *before = groups->start - 1;
    while (before > text && isdigit((unsigned char)before[-1]))
        before--;
    return strtoull(before, NULL, 10) > groups->first;
}

static bool reads_as_one_number(const char *text, const struct digit_groups *groups) {
    if (groups->are_round)
        return false;
    if (is_whole_list(text, groups))
        return groups->joined % 1024 == 0 || !groups->are_close;
    return vb_is_power_of_two(groups->joined) && breaks_order(text, groups);
}

static bool refuse(const struct digit_groups *groups, struct vb_error *error) {
    char typed[100], number[100] = "", list[200] = "";
    VB_FORMAT(typed, "%.*s", (int)(groups->end - groups->start), groups->start);
    for (const char *at = typed; *at; at += *at == ',') {
        int length = (int)strcspn(at, ",");
        VB_EXTEND(number, "%.*s", length, at);
        VB_EXTEND(list, "%s%lu", at == typed ? "" : ", ", strtoul(at, NULL, 10));
        at += length;
    }
    return vb_fail(
        error, VB_ERR_USAGE,
        "%s looks like a number with thousands commas. For one number, write %s. For a list, put a "
        "space after each comma, and quote the argument: \"%s\"",
        typed, number, list);
}

bool vb_check_thousands(const char *text, bool is_list, struct vb_error *error) {
    int parentheses = 0, brackets = 0;
    for (const char *at = text; *at && *at != '@'; at++) {
        parentheses += (*at == '(') - (*at == ')');
        brackets += (*at == '[') - (*at == ']');
        struct digit_groups groups;
        if (!starts_number(text, at) || !read_groups(at, &groups))
            continue;
        bool has_any_length = parentheses <= 0 && (is_list || brackets > 0);
        if (groups.has_leading_zero || (has_any_length && reads_as_one_number(text, &groups)))
            return refuse(&groups, error);
        at = groups.end - 1;
    }
    return true;
}
