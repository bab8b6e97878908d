#include "base/privacy.h"

#include "base/file.h"
#include "base/match.h"
#include "base/system.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define SLASHES "/\\"
#define WORD_ENDS " \t\"',;&()"

enum { SHORTEST_TOKEN = 16, LONGEST_PLAIN_NUMBER = 6 };

static bool contains_any(const char *name, const char *const *parts) {
    for (; *parts; parts++)
        if (vb_contains_nocase(name, *parts))
            return true;
    return false;
}

static bool ends_in_any(const char *name, const char *const *endings) {
    size_t length = strlen(name);
    for (; *endings; endings++)
        if (length >= strlen(*endings) && vb_equal_nocase(name + length - strlen(*endings), *endings))
            return true;
    return false;
}

bool vb_is_secret(const char *name, const char *value) {
    static const char *const certain[] = {"PASSWORD", "PASSWD", "PASSPHRASE", "SECRET", "CREDENTIAL", NULL};
    static const char *const likely[] = {"TOKEN", "AUTH", "AUTHORIZATION", "COOKIE", "_PWD", NULL};
    static const char *const possible[] = {"KEY", "PASS", "LICENSE", "_PAT", NULL};
    static const char *const purposes[] = {"API",    "ACCESS",  "PRIVATE", "LICENSE", "AUTH", "SSH",
                                           "DEPLOY", "SIGNING", "DB_",     "USER",    NULL};
    size_t length = strlen(value);
    if (length && ends_in_any(name, certain))
        return true;
    if (length <= LONGEST_PLAIN_NUMBER && strspn(value, DIGITS) == length)
        return false;
    if (contains_any(name, certain) || ends_in_any(name, likely))
        return true;
    // Shaders have sort keys and passes too, so these names need more evidence.
    bool looks_random = length >= SHORTEST_TOKEN && strpbrk(value, DIGITS) && strncmp(value, "0x", 2);
    return ends_in_any(name, possible) && (looks_random || contains_any(name, purposes));
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '-';
}

// Returns the length of the access token that starts at `at`, or 0. Services give theirs these prefixes so
// that they can be found.
static size_t token_length(const char *at) {
    static const char *const prefixes[] = {"ghp_", "gho_", "ghs_",  "ghu_",  "github_pat_", "glpat-",
                                           "hf_",  "sk-",  "xoxb-", "xoxp-", "AKIA",        "eyJ"};
    for (size_t i = 0; i < VB_COUNT(prefixes); i++) {
        if (strncmp(at, prefixes[i], strlen(prefixes[i])))
            continue;
        size_t length = 0;
        while (is_name_character(at[length]) || at[length] == '.')
            length++;
        return length >= strlen(prefixes[i]) + SHORTEST_TOKEN ? length : 0;
    }
    return 0;
}

// `at` follows an equals sign in `string`. Returns the length of the value there if it is a secret, or 0.
static size_t secret_value_length(const char *string, const char *at) {
    const char *name = at - 1;
    while (name > string && is_name_character(name[-1]))
        name--;
    size_t length = strcspn(at, " \t&;");
    if (*at == '"' || *at == '\'') {
        const char *closing = strchr(at + 1, *at);
        length = closing ? (size_t)(closing + 1 - at) : strlen(at);
    }
    struct vb_phrase value = vb_phrase("%.*s", (int)length, at);
    return vb_is_secret(vb_phrase("%.*s", (int)(at - 1 - name), name).text, value.text) ? length : 0;
}

// Returns the length of the secret that starts at `at` in `string`, or 0.
static size_t secret_length(const char *string, const char *at) {
    if (at > string && is_name_character(at[-1]))
        return 0;
    size_t length = at > string && at[-1] == '=' ? secret_value_length(string, at) : 0;
    if (length)
        return length;
    if (at - string >= 3 && !strncmp(at - 3, "://", 3)) {
        length = strcspn(at, "@/ ");
        return at[length] == '@' ? length : 0;
    }
    return token_length(at);
}

static bool starts_with_name(const char *at, const char *name) {
    size_t length = strlen(name);
    return length && !strncmp(at, name, length) && (!at[length] || strchr(SLASHES WORD_ENDS ":", at[length]));
}

// Whether an absolute path starts at `at` in `string`. It may be attached to an option, as in -I/usr/include.
static bool starts_path(const char *string, const char *at) {
    bool follows_option = at - string >= 2 && at[-2] == '-' && isupper((unsigned char)at[-1]);
    if (at > string && !follows_option && (is_name_character(at[-1]) || strchr(SLASHES "~", at[-1])))
        return false;
    if (isalpha((unsigned char)at[0]) && at[1] == ':')
        at += 2;
    // The two slashes of a URL lead to a host, and the three of file:/// to a path.
    if (!strncmp(at, "//", 2) && at[2] != '/')
        return false;
    return *at && strchr(SLASHES, *at);
}

// Returns how much of an absolute path is a home folder, or 0. That ends with the name of this user's home,
// which also finds /scratch/NAME, or with any name under a folder of homes.
static size_t home_length(const char *path, const char *own_name) {
    const char *at = path + strcspn(path, SLASHES);
    for (bool is_home = false; *at && strchr(SLASHES, *at);) {
        at += strspn(at, SLASHES);
        if (starts_with_name(at, own_name))
            return (size_t)(at - path) + strlen(own_name);
        size_t length = strcspn(at, SLASHES WORD_ENDS ":");
        if (is_home && length)
            return (size_t)(at - path) + length;
        is_home =
            starts_with_name(at, "home") || starts_with_name(at, "Users") || starts_with_name(at, "users");
        at += length;
    }
    return 0;
}

// Returns the last name in the path of this user's home folder, or "".
static struct vb_phrase home_name(void) {
    const char *variable = getenv(VB_HOME_VARIABLE);
    struct vb_phrase home = vb_phrase("%s", variable ? variable : "");
    for (size_t end = strlen(home.text); end && strchr(SLASHES, home.text[end - 1]); end--)
        home.text[end - 1] = 0;
    return vb_phrase("%s", vb_path_name(home.text));
}

void vb_text_add_public(struct vb_text *text, const char *string) {
    struct vb_phrase own_name = home_name();
    for (const char *at = string; *at;) {
        size_t secret = secret_length(string, at);
        size_t home = !secret && starts_path(string, at) ? home_length(at, own_name.text) : 0;
        if (secret)
            vb_text_add(text, VB_HIDDEN);
        else
            vb_text_append(text, home ? "~" : at, 1);
        at += VB_MAX(secret + home, 1);
    }
}

void vb_text_add_public_value(struct vb_text *text, const char *name, const char *value) {
    if (vb_is_secret(name, value))
        vb_text_add(text, VB_HIDDEN);
    else
        vb_text_add_public(text, value);
}
