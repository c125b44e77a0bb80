/* dense.c: adjacency matrices written out in full, as by NumPy, pandas, R or a spreadsheet. The
 * cell in row i and column j is the edge from i to j, unless it is zero, empty, NaN or infinite. */
#include "load.h"

#define NO_EDGE "|false|nan|na|inf|infinity"

typedef struct {
    bool header, row_labels;
    size_t rows, columns;
    uint32_t *labels; /* tokens: the columns' and then the rows', of whichever have them */
    size_t label_count, capacity;
} matrix;

static bool is_label(mg_text field)
{
    return !mg_match_letters(field, NO_EDGE "|true") && !mg_is_number(field);
}

/* The rows are labelled as the columns are. Labels from 0 do not count, since pandas gives those to
 * any table. R writes no corner above the rows' labels. */
bool mg_is_labelled_matrix(mg_load *load)
{
    const mg_row *header = load->top;
    const int corner = header[1].width <= header->width, rows = load->top_count - 1;
    bool same = rows > 1 && !load->options.columns && !mg_is_number(mg_field(header, 0)) &&
                !mg_match(mg_field(header, corner), "0") &&
                (rows == header->count - corner || load->top_count == MG_TOP_ROWS);
    for (int i = 0; same && i < rows; i++) {
        const mg_row *row = &load->top[i + 1];
        same = row->count > 0 && !is_label(mg_field(row, 1)) &&
               mg_same(row->fields[0], mg_field(header, i + corner));
    }
    return same;
}

/* Under --bipartite, a row or column without a label goes by its number. */
static void add_label(mg_load *load, matrix *file, bool of_row, int column, size_t number)
{
    const bool labelled = of_row ? file->row_labels : file->header;
    const mg_text label = labelled ? mg_field(&load->row, column) : mg_text_of("");
    if (labelled && label.size == 0)
        MG_REFUSE(load, "a label is missing");
    if (!labelled && !load->options.bipartite)
        return;
    const char *range = !load->options.bipartite ? "" : of_row ? "left:" : "right:";
    file->labels =
        mg_grow(load, file->labels, &file->capacity, file->label_count + 1, sizeof *file->labels);
    file->labels[file->label_count++] = mg_add_label(load, range, label, number);
}

static void read_row(mg_load *load, matrix *file)
{
    const size_t values = (size_t)MAX(load->row.width - file->row_labels, 0);
    if (values != file->columns)
        MG_REFUSE(load, "%zu values in a matrix of %zu columns", values, file->columns);
    add_label(load, file, true, 0, file->rows);
    for (uint32_t column = 0; column < values; column++) {
        const mg_text cell = load->row.fields[column + file->row_labels];
        const bool word = cell.size == 0 || !mg_is_digit(*cell.start);
        if (word && mg_match_letters(cell, NO_EDGE))
            continue;
        const mg_number value =
            word && mg_match(cell, "true") ? (mg_number){1, 1} : mg_parse_number(load, cell);
        if (value.real != 0)
            mg_add_edge(load, (uint32_t)file->rows, column, value);
    }
    mg_check_size(load, load->row.number, ++file->rows, 0);
}

static void number_vertices(mg_load *load, const matrix *file)
{
    const bool both = load->options.bipartite || (file->header && file->row_labels);
    load->graph.n = file->columns;
    if (file->labels)
        mg_number_ids(load, file->labels, file->label_count);
    /* Rows and columns with labels of their own are the two parts of a bipartite graph. */
    if (file->rows != file->columns && !(both && load->graph.n == file->rows + file->columns))
        MG_REFUSE(load, "the matrix is %zu x %zu, and a graph's must be square (%s)", file->rows,
                  file->columns,
                  !file->header && file->rows == file->columns + 1
                      ? "give --header if the first row has labels"
                      : "--bipartite reads rows and columns as different vertices");
    if (load->graph.n < file->columns)
        mg_refuse_at(load, 0, "two rows or two columns have the same label");
    if (file->labels)
        mg_map_ends(load, file->labels + (both ? file->columns : 0), file->labels);
}

void mg_read_matrix(mg_load *load)
{
    /* A title or the size may come first, in a row of one field. */
    const bool title = load->top_count > 2 && load->top->width == 1;
    const mg_row *first = load->top + title, *second = first + 1;

    /* There is a header if the first row ends in a label, or if it has a corner: a cell that is
     * left out, is empty, or is a word beside and above numbers. */
    const mg_text corner = mg_field(first, 0), below = mg_field(second, 0);
    const bool no_corner = second->width > first->width;
    const bool labels = is_label(mg_field(first, first->count - 1));
    const bool corner_shows = no_corner || (corner.size == 0 && below.size > 0) ||
                              (is_label(corner) && !labels && mg_is_number(below));
    matrix file = {0};
    file.header =
        load->options.header ? load->options.header == MG_HEADER_YES : corner_shows || labels;
    file.row_labels = is_label(below) || (file.header && corner_shows);

    for (int i = 0; i <= title; i++)
        if (!mg_next_row(load, load->separator))
            mg_refuse_at(load, 0, "the file has no rows");
    for (int i = file.row_labels && !(file.header && no_corner); i < load->row.width; i++)
        add_label(load, &file, false, i, file.columns++);
    if (!file.header)
        read_row(load, &file);
    while (mg_next_line(load)) {
        /* A row of empty cells is a vertex without edges, while rows are still due. */
        const mg_line_kind kind = mg_kind_of(load->row.line);
        mg_split(load, &load->row, load->row.line, load->separator);
        if (kind == MG_DATA_LINE || (kind == MG_EMPTY_LINE && load->row.width > 1 &&
                                     !file.row_labels && file.rows < file.columns))
            read_row(load, &file);
    }
    number_vertices(load, &file);
}
