#include "base/system.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>

// Reads up to `digits` digits, and moves past them.
static bool take(const char **at, int digits, int least, int most, int *value) {
    const char *start = *at;
    for (*value = 0; *at - start < digits && isdigit((unsigned char)**at); ++*at)
        *value = *value * 10 + (**at - '0');
    return *at > start && *value >= least && *value <= most;
}

// Moves past `mark`, if that is the next character.
static bool skip(const char **at, char mark) {
    bool found = **at == mark;
    *at += found;
    return found;
}

// Reads a time zone, as an offset in minutes east of Greenwich.
static bool take_zone(const char *at, int *offset) {
    int hours = 0, minutes = 0;
    at += strspn(at, " ");
    bool west = skip(&at, '-');
    if (!west && !skip(&at, '+'))
        return !*at || *at == 'Z';
    if (!take(&at, 2, 0, 23, &hours))
        return false;
    bool has_minutes = skip(&at, ':') || *at;
    if (has_minutes && !take(&at, 2, 0, 59, &minutes))
        return false;
    *offset = (west ? -1 : 1) * (60 * hours + minutes);
    return true;
}

static int days_in(int year, int month) {
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 || year % 400 == 0));
}

void vb_utc_normalise(const char *time, char *out, size_t size) {
    enum { DAY = 24 * 60 };
    int year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, offset = 0;
    out[0] = '\0';
    bool ok = take(&time, 4, 1, 9999, &year) && skip(&time, '-');
    ok = ok && take(&time, 2, 1, 12, &month) && skip(&time, '-');
    ok = ok && take(&time, 2, 1, days_in(year, month), &day);
    if (ok && *time) {
        time++; // past the "T"
        ok = take(&time, 2, 0, 23, &hour) && skip(&time, ':');
        ok = ok && take(&time, 2, 0, 59, &minute) && skip(&time, ':');
        ok = ok && take(&time, 2, 0, 60, &second);
        ok = ok && take_zone(time + strspn(time, ".0123456789"), &offset);
    }
    if (!ok)
        return;
    // A zone moves the date by a day at most.
    minute += 60 * hour - offset;
    if (minute < 0 && !--day) {
        year -= month == 1;
        month = month == 1 ? 12 : month - 1;
        day = days_in(year, month);
    } else if (minute >= DAY && ++day > days_in(year, month)) {
        year += month == 12;
        month = month % 12 + 1;
        day = 1;
    }
    minute = (minute + DAY) % DAY;
    vb_format(out, size, "%04d-%02d-%02dT%02d:%02d:%02dZ", year, month, day, minute / 60, minute % 60,
              second);
}
