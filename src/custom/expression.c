// This is an operator-precedence parser that computes as it reads. The text of a name is read in place, as if
// it stood in brackets, so nothing here is recursive and one count of tokens bounds all the work.
#include "custom/expression.h"

#include "base/scalar.h"
#include "base/text.h"

#include <ctype.h>

enum operation {
    // These open a group, which a closing bracket or the end of a text closes.
    TEXT,
    BRACKET,
    MIN,
    MAX,
    CEIL,
    // These take one operand.
    NEGATE,
    PLUS,
    NOT,
    // These take two. Each spelling comes before any that it starts with.
    OR,
    AND,
    EQUAL,
    UNEQUAL,
    AT_MOST,
    AT_LEAST,
    LESS,
    GREATER,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    OPERATION_COUNT
};

static const struct {
    const char *spelling;
    int precedence; // as in C; a group has 0
} operations[OPERATION_COUNT] = {
    [TEXT] = {""},          [BRACKET] = {"("},      [MIN] = {"min"},       [MAX] = {"max"},
    [CEIL] = {"ceil"},      [NEGATE] = {"-", 7},    [PLUS] = {"+", 7},     [NOT] = {"!", 7},
    [OR] = {"||", 1},       [AND] = {"&&", 2},      [EQUAL] = {"==", 3},   [UNEQUAL] = {"!=", 3},
    [AT_MOST] = {"<=", 4},  [AT_LEAST] = {">=", 4}, [LESS] = {"<", 4},     [GREATER] = {">", 4},
    [ADD] = {"+", 5},       [SUBTRACT] = {"-", 5},  [MULTIPLY] = {"*", 6}, [DIVIDE] = {"/", 6},
    [REMAINDER] = {"%", 6},
};

struct operand {
    struct vb_expression_value value;
    bool is_quotient;                      // the last operation was a division
    struct vb_expression_value rounded_up; // of a quotient
    // A fault travels with the value, because && and || may yet discard it.
    const char *fault, *faulty_text;
};

struct pending_operation {
    enum operation operation;
    size_t commas; // that a function has had so far
};

// The expression itself, or the text of a name in it.
struct expression_text {
    const char *start, *at;
    const char *name; // points into the text that uses it
    const void *identity;
};

struct evaluator {
    struct vb_scope scope;
    struct vb_error *error;
    bool wants_operand;
    size_t operand_count, pending_count, text_count;
    // Every operand but the last waits for a pending operation, and every text has opened a group.
    struct operand operands[VB_MAX_EXPRESSION_DEPTH + 1];
    struct pending_operation pending[VB_MAX_EXPRESSION_DEPTH];
    struct expression_text texts[VB_MAX_EXPRESSION_DEPTH];
};

static const char overflow[] = "overflows 64 bits";

static bool is_name_character(char character) {
    return character == '_' || ((unsigned char)character < 128 && isalnum((unsigned char)character));
}

size_t vb_expression_name_length(const char *text) {
    size_t length = 0;
    while (!isdigit((unsigned char)*text) && is_name_character(text[length]))
        length++;
    return length;
}

// Returns TEXT if there is no such function.
static enum operation function_called(const char *name) {
    for (enum operation function = MIN; function <= CEIL; function++)
        if (!strcmp(name, operations[function].spelling))
            return function;
    return TEXT;
}

bool vb_expression_is_keyword(const char *name) {
    return function_called(name) != TEXT || !strcmp(name, "true") || !strcmp(name, "false");
}

static struct expression_text *current_text(struct evaluator *evaluator) {
    return &evaluator->texts[evaluator->text_count - 1];
}

// Puts the text that is being read before the message of the error.
static bool fail_in_text(struct evaluator *evaluator) {
    const struct expression_text *text = current_text(evaluator);
    struct vb_error *error = evaluator->error;
    if (!text->name)
        return vb_fail(error, VB_ERR_USAGE, "in \"%.200s\", %s", text->start, error->message);
    return vb_fail(error, VB_ERR_USAGE, "in \"%.200s\", which is the value of %.*s, %s", text->start,
                   (int)vb_expression_name_length(text->name), text->name, error->message);
}

#define fail_here(evaluator, ...)                                                                            \
    (vb_error_set((evaluator)->error, VB_ERR_USAGE, __VA_ARGS__), fail_in_text(evaluator))

static bool fail_expected(struct evaluator *evaluator, const char *wanted) {
    const char *at = current_text(evaluator)->at;
    if (!*at)
        return fail_here(evaluator, "%s is missing at the end", wanted);
    return fail_here(evaluator, "%s is expected at \"%.40s\"", wanted, at);
}

static bool push_pending(struct evaluator *evaluator, enum operation operation) {
    if (evaluator->pending_count == VB_MAX_EXPRESSION_DEPTH)
        return fail_here(evaluator, "the nesting is deeper than the limit of %d", VB_MAX_EXPRESSION_DEPTH);
    evaluator->pending[evaluator->pending_count++] = (struct pending_operation){operation};
    evaluator->wants_operand = true;
    return true;
}

static bool push_number(struct evaluator *evaluator, int64_t number) {
    evaluator->operands[evaluator->operand_count++] = (struct operand){{number}};
    evaluator->wants_operand = false;
    return true;
}

static struct operand divide(enum operation operation, struct operand left, struct operand right) {
    int64_t a = left.value.number, b = right.value.number;
    bool truncated = left.value.truncated || right.value.truncated;
    struct operand result = {.value.truncated = truncated};
    if (!b)
        result.fault = "divides by zero";
    else if (a == INT64_MIN && b == -1)
        result.fault = operation == DIVIDE ? overflow : NULL;
    else if (operation == REMAINDER)
        result.value.number = a % b;
    else {
        bool inexact = a % b != 0;
        result.value = (struct vb_expression_value){a / b, truncated || inexact};
        result.rounded_up = (struct vb_expression_value){a / b + (inexact && (a < 0) == (b < 0)), truncated};
    }
    return result;
}

static bool holds(enum operation operation, int64_t a, int64_t b) {
    switch (operation) {
    case OR:
        return a || b;
    case AND:
        return a && b;
    case EQUAL:
        return a == b;
    case UNEQUAL:
        return a != b;
    case AT_MOST:
        return a <= b;
    case AT_LEAST:
        return a >= b;
    case LESS:
        return a < b;
    default:
        return a > b;
    }
}

static struct operand combine(enum operation operation, struct operand left, struct operand right) {
    int64_t a = left.value.number, b = right.value.number;
    if (!left.fault && ((operation == AND && !a) || (operation == OR && a)))
        return (struct operand){{operation == OR}};
    if (left.fault || right.fault)
        return left.fault ? left : right;
    if (operation == DIVIDE || operation == REMAINDER)
        return divide(operation, left, right);
    struct operand result = {.value.truncated = left.value.truncated || right.value.truncated};
    int64_t *number = &result.value.number;
    bool overflowed = false;
    if (operation == ADD)
        overflowed = __builtin_add_overflow(a, b, number);
    else if (operation == SUBTRACT)
        overflowed = __builtin_sub_overflow(a, b, number);
    else if (operation == MULTIPLY)
        overflowed = __builtin_mul_overflow(a, b, number);
    else if (operation == MIN || operation == MAX)
        *number = operation == MIN ? VB_MIN(a, b) : VB_MAX(a, b);
    else
        result.value = (struct vb_expression_value){holds(operation, a, b)};
    result.fault = overflowed ? overflow : NULL;
    return result;
}

// Replaces the last operand, or the last two, with the result of an operation.
static void apply(struct evaluator *evaluator, enum operation operation) {
    static const struct operand zero = {{0}};
    struct operand right = evaluator->operands[--evaluator->operand_count], result;
    if (operation == NOT)
        result = combine(EQUAL, zero, right);
    else if (operation == NEGATE || operation == PLUS)
        result = combine(operation == NEGATE ? SUBTRACT : ADD, zero, right);
    else
        result = combine(operation, evaluator->operands[--evaluator->operand_count], right);
    result.is_quotient = operation == DIVIDE;
    if (result.fault && !result.faulty_text)
        result.faulty_text = current_text(evaluator)->start;
    evaluator->operands[evaluator->operand_count++] = result;
}

// Applies the pending operators that bind at least this tightly. Returns the operation that is left on top.
static struct pending_operation *reduce(struct evaluator *evaluator, int precedence) {
    struct pending_operation *top = &evaluator->pending[evaluator->pending_count - 1];
    for (; operations[top->operation].precedence >= precedence; top--, evaluator->pending_count--)
        apply(evaluator, top->operation);
    return top;
}

static bool read_number(struct evaluator *evaluator) {
    struct expression_text *text = current_text(evaluator);
    size_t length = !strncmp(text->at, "2^", 2) ? 2 : 0;
    while (is_name_character(text->at[length]) || text->at[length] == '.')
        length++;
    char word[VB_EXPRESSION_NAME_SIZE] = "";
    memcpy(word, text->at, VB_MIN(length, sizeof word - 1));
    text->at += length;
    if (word[0] == '0' && isdigit((unsigned char)word[1]))
        return fail_here(evaluator, "%s has a leading zero, which GLSL would read as octal", word);
    uint64_t number;
    if (length >= sizeof word || !vb_scalar_parse(VB_SCALAR_U64, word, &number) || number > INT64_MAX)
        return fail_here(evaluator, "%s is not an integer below 2^63", word);
    return push_number(evaluator, (int64_t)number);
}

// Goes on reading in the text of a name. `used_at` is where the name stands in the current text.
static bool enter_name(struct evaluator *evaluator, const char *name, const char *used_at,
                       struct vb_meaning meaning) {
    for (size_t first = 0; first < evaluator->text_count; first++) {
        if (evaluator->texts[first].identity != meaning.identity)
            continue;
        char cycle[400] = "";
        for (size_t i = first + 1; i < evaluator->text_count; i++) {
            const char *link = evaluator->texts[i].name;
            VB_EXTEND(cycle, "%.*s -> ", (int)vb_expression_name_length(link), link);
        }
        return vb_fail(evaluator->error, VB_ERR_USAGE, "%s depends on itself, in the cycle %s -> %s%s", name,
                       name, cycle, name);
    }
    if (!push_pending(evaluator, TEXT))
        return false;
    evaluator->texts[evaluator->text_count++] =
        (struct expression_text){meaning.text, meaning.text, used_at, meaning.identity};
    return true;
}

static bool read_name(struct evaluator *evaluator, size_t length) {
    struct expression_text *text = current_text(evaluator);
    const char *used_at = text->at;
    char name[VB_EXPRESSION_NAME_SIZE];
    if (length >= sizeof name)
        return fail_here(evaluator, "a name is longer than the limit of %zu bytes", sizeof name - 1);
    memcpy(name, used_at, length);
    name[length] = '\0';
    text->at += length;
    while (isspace((unsigned char)*text->at))
        text->at++;
    if (*text->at == '(') {
        text->at++;
        if (function_called(name) == TEXT)
            return fail_here(evaluator, "%s is not a function; the functions are min, max and ceil", name);
        return push_pending(evaluator, function_called(name));
    }
    if (!strcmp(name, "true") || !strcmp(name, "false"))
        return push_number(evaluator, *name == 't');
    struct vb_meaning meaning = {0};
    if (!evaluator->scope.find(evaluator->scope.context, name, text->identity, &meaning, evaluator->error))
        return fail_in_text(evaluator);
    if (meaning.text)
        return enter_name(evaluator, name, used_at, meaning);
    return push_number(evaluator, meaning.number);
}

static bool read_operand(struct evaluator *evaluator) {
    static const enum operation prefixes[] = {BRACKET, NEGATE, PLUS, NOT};
    struct expression_text *text = current_text(evaluator);
    size_t length = vb_expression_name_length(text->at);
    if (length)
        return read_name(evaluator, length);
    if (isdigit((unsigned char)*text->at))
        return read_number(evaluator);
    for (size_t i = 0; i < VB_COUNT(prefixes); i++)
        if (*text->at == *operations[prefixes[i]].spelling) {
            text->at++;
            return push_pending(evaluator, prefixes[i]);
        }
    return fail_expected(evaluator, "a number or a name");
}

static bool close_text(struct evaluator *evaluator) {
    if (reduce(evaluator, 1)->operation != TEXT)
        return fail_expected(evaluator, "a closing bracket");
    // A name stands for a whole number, so ceil does not reach the division that gave it.
    evaluator->operands[evaluator->operand_count - 1].is_quotient = false;
    evaluator->pending_count--;
    evaluator->text_count--;
    return true;
}

// Reads the comma or the closing bracket that ends an argument or a group.
static bool close_argument(struct evaluator *evaluator) {
    struct pending_operation *group = reduce(evaluator, 1);
    bool is_comma = *current_text(evaluator)->at == ',';
    bool takes_several = group->operation == MIN || group->operation == MAX;
    struct operand *argument = &evaluator->operands[evaluator->operand_count - 1];
    if (group->operation == CEIL && (is_comma || !argument->is_quotient))
        return fail_here(evaluator, "ceil takes one quotient, as in ceil(a/b)");
    if (group->operation == TEXT || (is_comma && !takes_several))
        return fail_expected(evaluator, "an operator");
    if (takes_several && !is_comma && !group->commas)
        return fail_here(evaluator, "%s takes two values or more", operations[group->operation].spelling);
    if (group->operation == CEIL) {
        argument->value = argument->rounded_up;
        argument->is_quotient = false;
    }
    if (group->commas)
        apply(evaluator, group->operation);
    current_text(evaluator)->at++;
    evaluator->wants_operand = is_comma;
    if (is_comma)
        group->commas++;
    else
        evaluator->pending_count--;
    return true;
}

static bool read_operator(struct evaluator *evaluator) {
    struct expression_text *text = current_text(evaluator);
    if (!*text->at)
        return close_text(evaluator);
    if (*text->at == ',' || *text->at == ')')
        return close_argument(evaluator);
    for (enum operation operation = OR; operation < OPERATION_COUNT; operation++) {
        const char *spelling = operations[operation].spelling;
        if (*text->at != *spelling || strncmp(text->at, spelling, strlen(spelling)))
            continue;
        text->at += strlen(spelling);
        reduce(evaluator, operations[operation].precedence);
        return push_pending(evaluator, operation);
    }
    return fail_expected(evaluator, *text->at == '=' ? "an operator such as ==" : "an operator");
}

bool vb_expression_evaluate(const char *text, struct vb_scope scope, struct vb_expression_value *value,
                            struct vb_error *error) {
    // The stacks are not zeroed, because a search evaluates millions of conditions.
    struct evaluator evaluator;
    evaluator.scope = scope;
    evaluator.error = error;
    evaluator.wants_operand = true;
    evaluator.operand_count = 0;
    evaluator.pending_count = evaluator.text_count = 1;
    evaluator.pending[0] = (struct pending_operation){TEXT};
    evaluator.texts[0] = (struct expression_text){text, text, NULL, scope.identity};
    for (size_t tokens = 0; evaluator.text_count; tokens++) {
        if (tokens > VB_MAX_EXPRESSION_TOKENS)
            return vb_fail(error, VB_ERR_USAGE,
                           "\"%.100s\" and the names in it are longer than the limit of %d tokens", text,
                           VB_MAX_EXPRESSION_TOKENS);
        struct expression_text *current = current_text(&evaluator);
        while (isspace((unsigned char)*current->at))
            current->at++;
        if (!(evaluator.wants_operand ? read_operand(&evaluator) : read_operator(&evaluator)))
            return false;
    }
    const struct operand *result = &evaluator.operands[0];
    *value = result->value;
    return !result->fault ||
           vb_fail(error, VB_ERR_USAGE, "\"%.200s\" %s", result->faulty_text, result->fault);
}
