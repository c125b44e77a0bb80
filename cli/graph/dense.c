/* dense.c: adjacency matrices written out in full, as by NumPy, pandas, R or a spreadsheet. The
 * cell in row i and column j is the edge from i to j, unless it is zero, empty, NaN or infinite. */
#include "formats.h"
#include "grid.h"
#include "labels.h"

#include <inttypes.h>

typedef struct {
    mg_load *load;
    mg_lines *lines;
    mg_edges *edges;
    mg_grid grid; /* its rows and columns are those read so far */
    char separator;
    mg_decimals decimals;
    mg_labels labels; /* the columns' and then the rows', of whichever have them */
} matrix_file;

/* Three edges with pandas' default index and header make such a square too. */
bool mg_is_labelled_matrix(const mg_file *file)
{
    mg_sample sample = {0};
    mg_take_sample(&sample, file);
    const mg_grid grid = mg_survey_grid(&sample, 0);
    return grid.numeric && grid.square && grid.same_labels &&
           (!grid.numbered || grid.columns > 4 || mg_grid_is_convincing(&grid));
}

static const char *range(const matrix_file *file, bool of_rows)
{
    return !file->load->options.bipartite ? NULL : of_rows ? "left" : "right";
}

static bool add_label(matrix_file *file, mg_text label, bool of_row)
{
    return label.size > 0 ? mg_labels_add(file->load, &file->labels, range(file, of_row), label)
                          : MG_REFUSE(file->load, file->lines->number, "a label is missing");
}

/* Takes the number of columns from the first line, and their labels if it has them. */
static bool read_columns(matrix_file *file, mg_text line)
{
    mg_grid *grid = &file->grid;
    const bool skip_first = grid->header ? grid->corner : grid->row_labels;
    grid->columns = 0;
    mg_cursor cursor = mg_fields_of(line, file->separator);
    for (mg_text field; mg_next_field(&cursor, &field);) {
        if (skip_first && cursor.taken == 1)
            continue;
        if (grid->header ? !add_label(file, field, false)
                         : file->load->options.bipartite &&
                               !mg_labels_add_number(file->load, &file->labels, range(file, false),
                                                     grid->columns))
            return false;
        grid->columns++;
    }
    return true;
}

static bool read_cell(matrix_file *file, mg_text cell, uint64_t column)
{
    const int word = mg_cell_word(cell);
    mg_number value = {true, word, word};
    if (word < 0 && !mg_read_weight(file->load, file->lines->number, &file->decimals, cell, &value))
        return false;
    return value.real == 0 ||
           mg_edges_add(file->load, file->edges, file->grid.rows, column, &value);
}

static bool read_row(matrix_file *file, mg_text line)
{
    mg_grid *grid = &file->grid;
    mg_cursor cursor = mg_fields_of(line, file->separator);
    mg_text field;
    if (grid->row_labels
            ? mg_next_field(&cursor, &field) && !add_label(file, field, true)
            : file->load->options.bipartite &&
                  !mg_labels_add_number(file->load, &file->labels, range(file, true), grid->rows))
        return false;
    uint64_t column = 0;
    for (; mg_next_field(&cursor, &field); column++)
        if (column < grid->columns && !read_cell(file, field, column))
            return false;
    if (column != grid->columns)
        return MG_REFUSE(file->load, file->lines->number,
                         "%" PRIu64 " values in a matrix of %" PRIu64 " columns", column,
                         grid->columns);
    return mg_load_check_size(file->load, file->lines->number, ++grid->rows, 0);
}

static bool number_vertices(matrix_file *file, mg_graph *graph)
{
    const mg_grid *grid = &file->grid;
    const bool both = file->load->options.bipartite || (grid->header && grid->row_labels);
    graph->n = grid->columns;
    if (file->labels.count > 0 && !mg_labels_number(file->load, &file->labels, graph))
        return false;
    /* Rows and columns with labels of their own are the two parts of a bipartite graph. */
    if (grid->rows != grid->columns && !(both && graph->n == grid->rows + grid->columns))
        return MG_REFUSE(file->load, file->lines->number,
                         "the matrix is %" PRIu64 " x %" PRIu64 ", and a graph's must be square "
                         "(--bipartite reads rows and columns as different vertices)",
                         grid->rows, grid->columns);
    if (graph->n < grid->columns)
        return MG_REFUSE(file->load, 0, "two rows or two columns have the same label");
    const uint64_t *vertices = file->labels.vertices;
    if (vertices)
        mg_edges_renumber(file->edges, vertices + (both ? grid->columns : 0), vertices);
    return true;
}

bool mg_read_matrix(mg_file *input, mg_edges *edges, mg_graph *graph)
{
    mg_load *load = input->load;
    mg_sample sample = {0};
    mg_take_sample(&sample, input);
    matrix_file file = {.load = load,
                        .lines = &input->lines,
                        .edges = edges,
                        .grid = mg_survey_grid(&sample, 0),
                        .separator = sample.separator};
    file.grid.rows = 0;
    load->used |= MG_USES_HEADER | MG_USES_BIPARTITE;
    edges->weighted = load->options.weights;
    mg_lines_allow_long(file.lines);

    mg_text line;
    if (file.grid.size_line)
        mg_lines_next_data(file.lines, &line);
    bool done =
        (mg_lines_next_data(file.lines, &line) || MG_REFUSE(load, 0, "the file has no rows")) &&
        read_columns(&file, line) && (file.grid.header || read_row(&file, line));
    while (done && mg_lines_next_data(file.lines, &line))
        done = read_row(&file, line);
    done = !load->failed && mg_settle_decimals(load, &file.decimals, file.separator == ';') &&
           number_vertices(&file, graph);
    mg_labels_free(&file.labels);
    return done;
}
