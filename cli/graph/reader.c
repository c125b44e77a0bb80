/* reader.c: sets the graph reader's options by name, as the command's flags and mg_graph_read give
 * them. */
#include "load.h"

static bool refuse(mg_graph_error *error, const char *name, const char *value, const char *expected)
{
    snprintf(error->text, sizeof error->text, "bad --%s '%.200s': expected %s", name, value,
             expected);
    return false;
}

bool mg_graph_set_option(mg_graph_options *options, const char *name, const char *value,
                         mg_graph_error *error)
{
    const struct {
        const char *name;
        bool *flag;
        const char **text;
    } plain[] = {{"undirected", &options->undirected, NULL},
                 {"names", &options->names, NULL},
                 {"bipartite", &options->bipartite, NULL},
                 {"allow-missing", &options->allow_missing, NULL},
                 {"columns", NULL, &options->columns},
                 {"member", NULL, &options->member},
                 {"encoding", NULL, &options->encoding}};
    const bool on = strcmp(value, "0") != 0;
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++)
        if (strcmp(name, plain[i].name) == 0) {
            if (plain[i].flag)
                *plain[i].flag = on;
            else
                *plain[i].text = value;
            return true;
        }
    if (strcmp(name, "input-format") == 0) {
        const char *names =
            "edges|adjlist|matrix|edge-index|mtx|dimacs|konect|metis|pajek|sif|tntp";
        options->format = value;
        return mg_match(mg_text_of(value), names) || refuse(error, name, value, names);
    }
    if (strcmp(name, "decimal") == 0) {
        options->decimal = *value;
        return strcmp(value, ".") == 0 || strcmp(value, ",") == 0 ||
               refuse(error, name, value, ". or ,");
    }
    if (strcmp(name, "weights") == 0) {
        options->strengths = strcmp(value, "strengths") == 0;
        options->keep_repeats = strcmp(value, "all") == 0;
        options->weights =
            options->strengths || options->keep_repeats || strcmp(value, "lengths") == 0;
        return options->weights || strcmp(value, "none") == 0 ||
               refuse(error, name, value, "lengths, strengths, all or none");
    }
    if (strcmp(name, "no-header") == 0 && !on)
        return true;
    if (strcmp(name, "header") == 0 || strcmp(name, "no-header") == 0) {
        const mg_graph_header before = options->header;
        options->header = *name == 'h' && on ? MG_HEADER_YES : MG_HEADER_NO;
        snprintf(error->text, sizeof error->text, "--header and --no-header contradict each other");
        return before == MG_HEADER_DETECT || before == options->header;
    }
    snprintf(error->text, sizeof error->text, "unknown option '%.200s'", name);
    return false;
}

int mg_graph_update_monitor(void *context, const char *stage, uint64_t done, uint64_t total)
{
    mg_graph_monitor *monitor = context;
    monitor->stage = stage;
    monitor->done = done;
    monitor->total = total;
    return monitor->stop;
}

bool mg_graph_read(mg_graph *graph, const char *path, const char *const *options,
                   mg_graph_watcher *watcher, void *context, mg_graph_error *error)
{
    mg_graph_summary summary;
    mg_graph_options parsed = {
        .weights = true, .watcher = watcher, .context = context, .summary = &summary};
    *graph = (mg_graph){0};
    for (; options && options[0]; options += 2)
        if (!mg_graph_set_option(&parsed, options[0], options[1], error))
            return false;
    if (!mg_graph_load(graph, path, &parsed, error))
        return false;
    graph->undirected = summary.undirected;
    graph->named_weights = summary.weight_origin == MG_WEIGHTS_BY_NAME;
    for (int i = 0; i < summary.warning_count; i++)
        mg_add_text(error->text, sizeof error->text, "%s\n", summary.warnings[i]);
    return true;
}
