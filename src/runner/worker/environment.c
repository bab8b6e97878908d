#include "runner/worker/environment.h"

#include "base/system.h"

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
        if (quote ? **at == quote : **at == '\'' || **at == '"')
            quote = (char)(quote ? 0 : **at);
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
    return (length && strspn(word, NAME_CHARACTERS) == length && !strchr(DIGITS, word[0])) ||
           vb_fail(error, VB_ERR_USAGE,
                   "\"%.200s\" does not start with the name of a variable: a letter or _, then letters, "
                   "digits or _",
                   word);
}

// A list that has room for one more.
static void put(char **list, char *entry) {
    size_t length = strcspn(entry, "=") + 1;
    while (*list && strncmp(*list, entry, length))
        list++;
    *list = entry;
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
    if (!variables->list)
        return vb_fail_memory(error);
    for (char *const *entry = vb_environment(); *entry; entry++)
        put(variables->list, *entry);
    for (size_t at = 0; at < words->length; at += strlen(words->data + at) + 1)
        put(variables->list, words->data + at);
    return true;
}

void vb_variables_free(struct vb_variables *variables) {
    free(variables->list);
    vb_text_free(&variables->words);
    variables->list = NULL;
}
