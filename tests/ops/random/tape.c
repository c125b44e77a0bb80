/* A program's random choices, its text, and the tape that ties its two runs together. */
#include <stdarg.h>

#include "load.h"
#include "program.h"

/* SplitMix64. */
uint64_t below(program *p, uint64_t bound)
{
    p->random += 0x9e3779b97f4a7c15;
    return mg_mix(p->random) % bound;
}

bool chance(program *p, unsigned percent)
{
    return below(p, 100) < percent;
}

const char *one_of(program *p, const char *const *list)
{
    size_t length = 1;
    while (list[length])
        length++;
    return list[below(p, length)];
}

void say(program *p, const char *format, ...)
{
    if (!p->log)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(p->log, format, arguments);
    va_end(arguments);
}

/* Keeps the first failure; the program stops after its current step. */
void complain(program *p, const char *format, ...)
{
    if (*p->failure)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->failure, sizeof p->failure, format, arguments);
    va_end(arguments);
}

/* Records the words, or skips as many. Returns where they lie on the tape. */
static uint64_t *advance(program *p, const uint64_t *words, size_t count)
{
    tape *t = p->tape;
    if (p->recording) {
        if (t->length + count > t->capacity) {
            t->capacity = 2 * (t->length + count);
            uint64_t *grown = realloc(t->words, t->capacity * sizeof *grown);
            assert_non_null(grown);
            t->words = grown;
        }
        memcpy(t->words + t->length, words, count * sizeof *words);
        t->length += count;
    }
    p->played += count;
    assert_true(p->played <= t->length);
    return t->words + p->played - count;
}

bool decide(program *p, bool answer_if_recording)
{
    return !*p->failure && *advance(p, &(uint64_t){answer_if_recording}, 1);
}

void observe(program *p, const char *what, uint64_t word)
{
    uint64_t due = *p->failure ? word : *advance(p, &word, 1);
    if (word != due)
        complain(p, "%s is %" PRId64 " where %" PRId64 " is due", what, (int64_t)word,
                 (int64_t)due);
}

void observe_entries(program *p, const vector *v)
{
    if (*p->failure)
        return;
    entries got = entries_of(v->handle, v->type);
    entries due = {.count = *advance(p, &got.count, 1)};
    advance(p, got.indices, due.count);
    due.words = advance(p, got.words, due.count);
    due.indices = due.words - due.count;
    char difference[200];
    if (!entries_equal(&got, &due, v->type, difference, sizeof difference))
        complain(p, "%s: %s", v->name, difference);
    entries_free(&got);
}
