#include "runner/worker/environment.h"

#include "base/system.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n"
#define DIGITS "0123456789"
#define NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS

// Appends the word at `*at` without its quotes, and a zero byte.
static bool take_word(const char **at, struct vb_text *words, struct vb_error *error) {
    const char *start = *at;
    char quote = 0;
    for (; **at && (quote || !strchr(SPACES, **at)); ++*at) {
        if (!quote && strchr("'\"", **at))
            quote = **at;
        else if (**at == quote)
            quote = 0;
        else
            vb_text_append(words, *at, 1);
    }
    vb_text_append(words, "", 1);
    return !quote || vb_fail(error, VB_ERR_USAGE, "the quote in %.200s is never closed", start);
}

static bool check_word(const char *word, struct vb_error *error) {
    size_t length = strcspn(word, "=");
    if (!word[length])
        return vb_fail(error, VB_ERR_USAGE,
                       "\"%.200s\" is not of the form VAR=value; a value that holds spaces needs quotes, as "
                       "in VAR=\"a b\"",
                       word);
    if (!length || strspn(word, NAME_CHARACTERS) != length || strchr(DIGITS, word[0]))
        return vb_fail(error, VB_ERR_USAGE,
                       "\"%.200s\" does not start with the name of a variable: a letter or _, then letters, "
                       "digits or _",
                       word);
    return true;
}

// Adds an entry to a list that has room for it, or replaces the one of the same name. `places` maps each name
// in the list to its index. Returns false if memory ran out.
static bool put(char **list, json_t *places, char *entry) {
    struct vb_text name = {0};
    vb_text_append(&name, entry, strcspn(entry, "="));
    const json_t *known = json_object_get(places, vb_text_string(&name));
    json_int_t place = known ? json_integer_value(known) : (json_int_t)json_object_size(places);
    list[place] = entry;
    bool ok =
        !name.failed && !json_object_set_new_nocheck(places, vb_text_string(&name), json_integer(place));
    vb_text_free(&name);
    return ok;
}

bool vb_variables_parse(struct vb_variables *variables, const char *text, struct vb_error *error) {
    *variables = (struct vb_variables){0};
    struct vb_text *words = &variables->words;
    size_t count = 0;
    for (text += strspn(text, SPACES); *text; text += strspn(text, SPACES), count++) {
        size_t start = words->length;
        if (!take_word(&text, words, error))
            return false;
        if (words->failed)
            return vb_fail_memory(error);
        if (!check_word(words->data + start, error))
            return false;
    }
    for (char *const *entry = vb_environment(); *entry; entry++)
        count++;
    variables->list = calloc(count + 1, sizeof *variables->list);
    json_t *places = json_object();
    bool ok = variables->list && places;
    for (char *const *entry = vb_environment(); ok && *entry; entry++)
        ok = put(variables->list, places, *entry);
    for (size_t at = 0; ok && at < words->length; at += strlen(words->data + at) + 1)
        ok = put(variables->list, places, words->data + at);
    json_decref(places);
    return ok || vb_fail_memory(error);
}

void vb_variables_free(struct vb_variables *variables) {
    free(variables->list);
    vb_text_free(&variables->words);
    variables->list = NULL;
}
