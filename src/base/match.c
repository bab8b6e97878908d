#include "base/match.h"

#include <ctype.h>
#include <string.h>

bool vb_glob(const char *pattern, const char *string) {
    const char *after_star = NULL, *retry = NULL;
    while (*string) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = string;
        } else if (*pattern == '?' || *pattern == *string) {
            pattern++;
            string++;
        } else if (after_star) {
            pattern = after_star;
            string = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

static bool same_letter(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

bool vb_contains_nocase(const char *string, const char *part) {
    for (;; string++) {
        size_t i = 0;
        while (part[i] && same_letter(string[i], part[i]))
            i++;
        if (!part[i] || !*string)
            return !part[i];
    }
}

// Returns an edit distance in which swapping two neighbours counts as one edit, and a `*` in `a` absorbs
// text.
static size_t distance(const char *a, const char *b) {
    enum { LONGEST = 255 };
    size_t rows[3][LONGEST + 1] = {{0}};
    size_t a_length = VB_MIN(strlen(a), LONGEST), b_length = VB_MIN(strlen(b), LONGEST);
    for (size_t j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        size_t cost = a[i - 1] != '*';
        row[0] = above[0] + cost;
        for (size_t j = 1; j <= b_length; j++) {
            size_t replace = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = VB_MIN(replace, VB_MIN(above[j], row[j - 1]) + cost);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = VB_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void vb_nearest_offer(struct vb_nearest *nearest, const char *candidate) {
    // A word that was cut short ("--cold", "exch") is as near as a word with one typo.
    size_t length = strlen(nearest->typed);
    size_t apart = distance(nearest->typed, candidate);
    if (length >= 3 && !strncmp(nearest->typed, candidate, length))
        apart = VB_MIN(apart, 1);
    if (!nearest->best[0] || apart < nearest->distance) {
        VB_COPY(nearest->best, candidate);
        nearest->distance = apart;
    }
}

bool vb_nearest_is_near(const struct vb_nearest *nearest) {
    if (!nearest->best[0])
        return false;
    // An option's dashes and a pattern's stars say nothing about which word was meant.
    size_t length = 0;
    for (const char *at = nearest->typed + strspn(nearest->typed, "-"); *at; at++)
        length += *at != '*';
    // Two characters are too few to get one wrong, but one may be missing.
    if (length == 2 && strlen(nearest->best) > strlen(nearest->typed))
        length++;
    return nearest->distance <= VB_MIN(length / 3, 3);
}

struct vb_phrase vb_nearest_hint(const struct vb_nearest *nearest, const char *otherwise) {
    if (!vb_nearest_is_near(nearest))
        return vb_phrase("%s", otherwise);
    return vb_phrase("; did you mean \"%s\"?", nearest->best);
}

bool vb_equal_nocase(const char *a, const char *b) {
    return strlen(a) == strlen(b) && vb_contains_nocase(a, b);
}
