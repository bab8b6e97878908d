#include "base/system.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <time.h>

#ifdef _WIN32
#define timegm _mkgmtime
#define gmtime_r(time, parts) gmtime_s(parts, time)
#endif

void vb_utc_now(char *out, size_t size) {
    time_t now = time(NULL);
    struct tm parts;
    gmtime_r(&now, &parts);
    strftime(out, size, "%Y-%m-%dT%H:%M:%SZ", &parts);
}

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

void vb_utc_normalise(const char *time, char *out, size_t size) {
    int year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, offset = 0;
    out[0] = '\0';
    bool ok = take(&time, 4, 1, 9999, &year) && skip(&time, '-');
    ok = ok && take(&time, 2, 1, 12, &month) && skip(&time, '-');
    ok = ok && take(&time, 2, 1, 31, &day);
    if (ok && *time) {
        time++; // past the "T"
        ok = take(&time, 2, 0, 23, &hour) && skip(&time, ':');
        ok = ok && take(&time, 2, 0, 59, &minute) && skip(&time, ':');
        ok = ok && take(&time, 2, 0, 60, &second);
        ok = ok && take_zone(time + strspn(time, ".0123456789"), &offset);
    }
    // timegm carries what is out of range into the next field, which shows up a day that the month lacks.
    struct tm parts = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    timegm(&parts);
    if (!ok || parts.tm_mday != day)
        return;
    parts.tm_min = 60 * hour + minute - offset;
    timegm(&parts);
    vb_format(out, size, "%04d-%02d-%02dT%02d:%02d:%02dZ", parts.tm_year + 1900, parts.tm_mon + 1,
              parts.tm_mday, parts.tm_hour, parts.tm_min, second);
}
