#include "report/escape.h"

#include <ctype.h>
#include <string.h>

void vb_add_xml(struct vb_text *out, const char *text) {
    while (*text)
        if (strchr("&<>\"'", *text))
            vb_text_add(out, "&#%d;", *text++);
        else
            text = vb_text_add_printable(out, text);
}

static bool is_letter_or_digit(char c) {
    return isalnum((unsigned char)c);
}

// Returns the sign that would make this text a list, a rule or a heading at the start of a line, or NULL.
static const char *line_marker(const char *text) {
    const char *sign = text + strspn(text, "0123456789");
    if (!*sign || !strchr(sign == text ? "-+=" : ".)", *sign))
        return NULL;
    if (*sign == '+' && sign[1] == '-') // This is the start of a noise, such as "+-2%".
        return NULL;
    return !sign[1] || strchr(" -=", sign[1]) ? sign : NULL;
}

// GitHub finds links, mentions, issues and emoji in the rendered text, where a backslash is gone.
static bool starts_reference(const char *text, const char *at) {
    size_t before = (size_t)(at - text);
    bool digit = isdigit((unsigned char)at[1]);
    if (!at[1] || at[1] == ' ')
        return false;
    bool mention = *at == '@', issue = *at == '#' && digit, emoji_or_url = *at == ':' && !digit;
    bool gh_issue = *at == '-' && digit && before >= 2 && tolower((unsigned char)at[-2]) == 'g' &&
                    tolower((unsigned char)at[-1]) == 'h';
    bool www = at[1] == '.' && before >= 2 && strspn(at - 2, "wW") == 3;
    return mention || issue || emoji_or_url || gh_issue || www;
}

void vb_add_markdown(struct vb_text *out, const char *text) {
    // Four spaces would start a block of code.
    if (text[0] == ' ')
        text += strspn(text, " ") - 1;
    const char *marker = line_marker(text + (text[0] == ' '));
    for (const char *at = text, *next; *at; at = next) {
        next = at + 1;
        bool in_word = *at == '_' && at > text && is_letter_or_digit(at[-1]) && is_letter_or_digit(at[1]);
        if (*at == '&')
            vb_text_add(out, "&amp;");
        else if (*at == '<' || *at == '>')
            vb_text_add(out, *at == '<' ? "&lt;" : "&gt;");
        else if (at == marker || (strchr("\\`*_[]|#~!$", *at) && !in_word))
            vb_text_add(out, "\\%c", *at);
        else
            next = vb_text_add_printable(out, at);
        if (starts_reference(text, at))
            vb_text_add(out, "&#8203;"); // This is a zero-width space.
    }
}

static bool starts_formula(const char *text) {
    // The last four are the full-width forms, which East Asian spreadsheets accept.
    static const char *const signs[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \"");
    for (size_t i = 0; i < VB_COUNT(signs); i++)
        if (!strncmp(text, signs[i], strlen(signs[i])))
            return true;
    return false;
}

void vb_add_csv(struct vb_text *out, const char *text) {
    vb_text_append(out, "\"", 1);
    for (const char *at = text; *at; at = vb_text_add_printable(out, at)) {
        // Where decimals have commas, a spreadsheet starts a cell at each semicolon, quoted or not.
        if ((at == text || at[-1] == ';') && starts_formula(at))
            vb_text_append(out, "'", 1);
        if (*at == '"')
            vb_text_append(out, "\"", 1);
    }
    vb_text_append(out, "\"", 1);
}
