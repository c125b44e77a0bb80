/* names.c: keeps characters that cannot be seen from turning one name into two vertices, and one id
 * in two ranges from being one vertex. */
#include "load.h"

#include <errno.h>

void mg_clean_name(char *name, bool exact)
{
    /* No-break spaces, and then characters that have no width. */
    static const char *const unseen[] = {"\u00a0", "\u2007", "\u202f", "\u00ad", "\u200b", "\u200e",
                                         "\u200f", "\u202a", "\u202c", "\u2060", "\ufeff", NULL};
    enum { SPACES = 3 };
    char *out = name;
    for (const char *at = name; *at;) {
        const char *const *match = unseen;
        const bool may_match = !exact && *at & 0x80;
        while (may_match && *match && strncmp(at, *match, strlen(*match)) != 0)
            match++;
        if (may_match && *match) {
            at += strlen(*match);
            if (match < unseen + SPACES)
                *out++ = ' ';
        } else {
            at += at[0] == '"' && at[1] == '"';
            *out++ = *at++;
        }
    }
    const mg_text trimmed = mg_trim(mg_between(name, out));
    memmove(name, trimmed.start, trimmed.size);
    name[trimmed.size] = '\0';
}

/* Text that was not converted has been taken for UTF-8, which matters only in names. */
static void check_utf8(mg_load *load, char *text, size_t size)
{
    iconv_t converter = iconv_open("WCHAR_T", "UTF-8");
    if ((intptr_t)converter == -1)
        mg_refuse_at(load, 0, "out of memory");
    char block[1 << 14], *at = text;
    while (iconv(converter, &at, &size, &(char *){block}, &(size_t){sizeof block}) == (size_t)-1 &&
           errno == E2BIG)
        continue;
    iconv_close(converter);
    if (size > 0)
        mg_refuse_at(load, 0,
                     "the name '%.*s?' is not UTF-8: give the file's encoding, such as --encoding "
                     "windows-1252",
                     MG_SHOW(mg_after_last(mg_between(text, at), '\0')));
}

/* An accented letter is either one character (c3 to c5 and a byte), or a letter and a combining
 * accent (cc 80 to cc 8c, or cc a7), as macOS writes file names. A file should keep to one form. */
void mg_check_names(mg_load *load, char *text, size_t size)
{
    check_utf8(load, text, size);
    if (load->options.names || !mg_has_any((mg_text){text, size}, "\xc3\xc4\xc5"))
        return;
    for (const char *at = text + 1; (at = memchr(at, 0xcc, (size_t)(text + size - at))); at++)
        if (mg_is_letter(at[-1]) && ((unsigned char)at[1] <= 0x8c || at[1] == '\xa7'))
            mg_refuse_at(load, 0,
                         "'%.60s' has a separate accent, and other names have accented letters, so "
                         "one name may be spelt in two ways: normalise the file (uconv -x nfc), or "
                         "give --names to compare names as they are",
                         mg_after_last(mg_between(text, at), '\0').start);
}

void mg_rename_vertices(mg_load *load, const char *const prefixes[2])
{
    const mg_graph *graph = &load->graph;
    /* Each vertex's new token as a source, and as a target. */
    uint32_t(*tokens)[2] = mg_zeroed(load, graph->n * sizeof *tokens);
    char id[MG_GRAPH_ID_SIZE];
    for (size_t i = 0; i < 2 * load->edges.count; i++) {
        uint32_t *end = &load->edges.ends[i], *token = &tokens[*end][i % 2];
        if (!*token)
            *token =
                mg_add_label(load, prefixes[i % 2], mg_text_of(mg_graph_id(graph, *end, id)), 0);
        *end = *token;
    }
    for (uint64_t vertex = 0; vertex < graph->n; vertex++)
        if (!tokens[vertex][0] && !tokens[vertex][1]) /* it has no edge */
            mg_add_label(load, prefixes[0], mg_text_of(mg_graph_id(graph, vertex, id)), 0);
}
