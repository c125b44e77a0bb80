/* vertex_list.c: files that list some vertices of a graph, such as the sources of a search. */
#include "load.h"

#include <stdlib.h>

bool mg_vertex_list_add(mg_vertex_list *list, uint64_t vertex, double weight)
{
    if (list->count == list->capacity) {
        const uint64_t capacity = 2 * list->capacity + 16;
        uint64_t *vertices = realloc(list->vertices, capacity * sizeof *vertices);
        list->vertices = vertices ? vertices : list->vertices;
        double *weights = vertices ? realloc(list->weights, capacity * sizeof *weights) : NULL;
        if (!weights)
            return false;
        list->weights = weights;
        list->capacity = capacity;
    }
    list->vertices[list->count] = vertex;
    list->weights[list->count++] = weight;
    return true;
}

void mg_vertex_list_free(mg_vertex_list *list)
{
    free(list->vertices);
    free(list->weights);
    *list = (mg_vertex_list){0};
}

typedef struct {
    mg_vertex_list *list;
    const mg_graph *graph;
    const char *path;
    bool weighted;
    char *id; /* room for a field */
    uint64_t vertex;
} listing;

/* Our own CSV puts an apostrophe before =, +, - or @. Below a CSV header, try that first. */
static bool find_field(mg_load *load, listing *file, mg_text field)
{
    for (int exact = 1; exact >= 0; exact--) {
        char *id = file->id = mg_copy_text(load, file->id, field);
        mg_clean_name(id, exact);
        const char sign = id[strspn(id, "'")];
        const bool escaped = *id == '\'' && sign && strchr("=+-@", sign);
        const bool unescaped_first = escaped && load->separator == ',';
        if (mg_graph_find(file->graph, id + unescaped_first, &file->vertex) ||
            (escaped && mg_graph_find(file->graph, id + !unescaped_first, &file->vertex)))
            return true;
    }
    return false;
}

/* Leaves the line's fields in the current row. Unless a header has shown the separator, the line is
 * tried whole, since a name may hold any, and then split at each. */
static bool find_vertex(mg_load *load, listing *file, mg_text line)
{
    mg_row *row = &load->row;
    if (load->separator) {
        mg_split(load, row, line, load->separator);
        return find_field(load, file, mg_field(row, 0));
    }
    bool found = find_field(load, file, line);
    for (const char *separator = "\t;, "; *separator && !found; separator++) {
        mg_split(load, row, line, *separator);
        /* "New York" must not pass for the vertex "New". */
        const bool plausible = *separator == '\t' || row->count == 1 ||
                               mg_is_number(mg_field(row, 1)) || *line.start == '"';
        found = plausible && !row->open_quote && !row->stray_quote &&
                find_field(load, file, mg_field(row, 0));
    }
    return found;
}

/* Also finds the separator, if the header has one other than a blank. */
static bool is_header(mg_load *load, mg_text line)
{
    const char *word = line.start + strspn(line.start, " \t\"#%");
    if (!mg_match_letters((mg_text){word, strcspn(word, " \t,;|\"\r\n")},
                          "vertex|node|id|name|source|component"))
        return false;
    for (const char *each = ",;\t"; *each; each++)
        if (memchr(line.start, *each, line.size))
            load->separator = *each;
    return true;
}

static void read_vertices(mg_load *load, void *context)
{
    listing *file = context;
    const uint64_t before = file->list->count;
    mg_open_file(load, file->path, NULL, 0);
    for (bool has_header = false; mg_next_line(load);) {
        const mg_text line = mg_trim(load->row.line);
        const mg_line_kind kind = mg_kind_of(line);
        if (kind == MG_EMPTY_LINE)
            continue;
        if (!find_vertex(load, file, line)) {
            /* Among names, "#ai" is more likely a misspelt vertex than a comment. */
            const bool comment = kind == MG_COMMENT_LINE &&
                                 (!file->graph->names || line.size < 2 || line.start[1] == ' ');
            const bool header = file->list->count == before && is_header(load, line);
            if (!comment && !header)
                MG_REFUSE(load, "the graph has no vertex '%.*s'", MG_SHOW(line));
            has_header |= header;
            continue;
        }
        if (load->row.count > 1 + file->weighted && !has_header)
            MG_REFUSE(load,
                      "expected one id a line%s, or a header such as 'vertex' above more columns",
                      file->weighted ? " and perhaps its weight" : "");
        const mg_text second = mg_field(&load->row, 1);
        const double weight =
            file->weighted && second.size ? mg_parse_number(load, second).real : 1;
        if (weight < 0 || isinf(weight))
            MG_REFUSE(load, "the weight '%.*s' is negative or infinite", MG_SHOW(second));
        if (!mg_vertex_list_add(file->list, file->vertex, weight))
            mg_refuse_at(load, 0, "out of memory");
    }
    mg_settle_decimals(load);
    if (file->list->count == before)
        mg_refuse_at(load, 0, "the file lists no vertex");
}

bool mg_vertex_list_read(mg_vertex_list *list, const mg_graph *graph, const char *path,
                         bool weighted, mg_graph_error *error)
{
    listing file = {.list = list, .graph = graph, .path = path, .weighted = weighted};
    return mg_load_run(path, NULL, error, read_vertices, &file);
}
