#include "types.h"

#include <dlfcn.h>
#include <stdarg.h>

#include "checks.h"

const char *const unary_families[] = {"IDENTITY", "ONE",  "AINV",      "MINV",       "ABS",
                                      "LNOT",     "SQRT", "POSITIONI", "POSITIONI1", NULL};
const char *const binary_families[] = {
    "FIRST", "SECOND", "ONEB", "PLUS", "MINUS", "RMINUS", "TIMES", "DIV",  "RDIV",
    "MIN",   "MAX",    "LOR",  "LAND", "LXOR",  "EQ",     "NE",    "LT",   "LE",
    "GT",    "GE",     "ISEQ", "ISNE", "ISLT",  "ISLE",   "ISGT",  "ISGE", NULL};
const char *const positional_families[] = {"FIRSTI",   "FIRSTI1", "FIRSTJ",   "FIRSTJ1", "SECONDI",
                                           "SECONDI1", "SECONDJ", "SECONDJ1", NULL};
const char *const comparing_families[] = {"VALUEEQ", "VALUENE", "VALUELT", "VALUELE",
                                          "VALUEGT", "VALUEGE", NULL};
const char *const monoid_families[] = {"PLUS", "MIN", "MAX", "ANY", NULL};

const char *type_name(type_id type)
{
#define TYPE_NAME(NAME, ...) #NAME,
    static const char *const names[] = {REAL_TYPES(TYPE_NAME, _)};
    return names[type];
}

GrB_Type type_handle(type_id type)
{
#define TYPE_HANDLE(NAME, ...) GrB_##NAME,
    const GrB_Type handles[] = {REAL_TYPES(TYPE_HANDLE, _)};
    return handles[type];
}

void *built_in(const char *format, ...)
{
    char name[64] = "GrB_";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(name + 4, sizeof name - 4, format, arguments);
    va_end(arguments);
    void **handle = dlsym(RTLD_DEFAULT, name);
    if (!handle) {
        name[1] = 'x';
        handle = dlsym(RTLD_DEFAULT, name);
    }
    return handle ? *handle : NULL;
}

void *operator_of(const char *family, type_id type)
{
    return built_in("%s_%s", family, type_name(type));
}

GrB_Monoid monoid_of(const char *family, type_id type)
{
    if (type == T_BOOL && strcmp(family, "ANY") != 0)
        family = strcmp(family, "MIN") == 0 ? "LAND" : "LOR";
    return built_in("%s_%s_MONOID", family, type_name(type));
}

bool is_among(const char *family, const char *const *list)
{
    while (*list && strcmp(*list, family) != 0)
        list++;
    return *list;
}

type_id result_type(const char *family, type_id input)
{
    static const char *const to_bool[] = {"EQ", "NE", "LT", "LE", "GT", "GE", NULL};
    return is_among(family, to_bool) ? T_BOOL : input;
}

entries entries_of(GrB_Vector vector, type_id type)
{
    entries list;
    OK(GrB_Vector_wait(vector, GrB_MATERIALIZE)); /* or the tuples may come in any order */
    OK(GrB_Vector_nvals(&list.count, vector));
    list.indices = mgtest_array(list.count + 1, sizeof *list.indices);
    list.words = mgtest_array(list.count + 1, sizeof *list.words);
    if (!is_float(type)) {
        OK(GrB_Vector_extractTuples_UINT64(list.indices, list.words, &list.count, vector));
        return list;
    }
    double *values = mgtest_array(list.count + 1, sizeof *values);
    OK(GrB_Vector_extractTuples_FP64(list.indices, values, &list.count, vector));
    for (GrB_Index k = 0; k < list.count; k++)
        memcpy(&list.words[k], isnan(values[k]) ? &(double){NAN} : &values[k], sizeof *values);
    free(values);
    return list;
}

void entries_free(entries *list)
{
    free(list->indices);
    free(list->words);
}

typedef struct {
    char text[64];
} entry_text;

static entry_text entry_at(const entries *list, GrB_Index k, type_id type)
{
    entry_text out = {"nothing"};
    if (k >= list->count)
        return out;
    double value;
    memcpy(&value, &list->words[k], sizeof value);
    if (is_float(type))
        snprintf(out.text, sizeof out.text, "%" PRIu64 ":%.17g", list->indices[k], value);
    else
        snprintf(out.text, sizeof out.text, "%" PRIu64 ":%" PRId64, list->indices[k],
                 (int64_t)list->words[k]);
    return out;
}

bool entries_equal(const entries *got, const entries *want, type_id type, char *text, size_t size)
{
    GrB_Index k = 0;
    while (k < got->count && k < want->count && got->indices[k] == want->indices[k] &&
           got->words[k] == want->words[k])
        k++;
    if (k == got->count && k == want->count)
        return true;
    snprintf(text, size, "got %s where %s is due (%" PRIu64 " entries, of %" PRIu64 ")",
             entry_at(got, k, type).text, entry_at(want, k, type).text, got->count, want->count);
    return false;
}
