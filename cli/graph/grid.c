#include "grid.h"

#include "numbers.h"

enum { SURVEYED = 48 };

int mg_cell_word(mg_text cell)
{
    if (cell.size > 0 && mg_is_digit(cell.start[0]))
        return -1;
    if (cell.size == 0 ||
        (cell.start[0] != '-' && mg_text_among(cell, " false nan na null none inf infinity ")))
        return 0;
    return mg_text_is(cell, "true") ? 1 : -1;
}

static bool cell_value(mg_text cell, double *value)
{
    const int word = mg_cell_word(cell);
    *value = word;
    return word >= 0 || mg_parse_real(cell, value);
}

static bool is_label(mg_text field)
{
    double value;
    return !cell_value(field, &value);
}

/* Whether the fields from `first` on are 0, 1, 2... */
static bool counts_from_zero(const mg_row *row, int first)
{
    uint64_t number;
    for (int i = first; i < row->count; i++)
        if (!mg_parse_digits(row->fields[i], &number) || number != (uint64_t)(i - first))
            return false;
    return row->count > first + 1;
}

static bool has_field(mg_text line, char separator, mg_text wanted)
{
    mg_cursor cursor = mg_fields_of(line, separator);
    for (mg_text field; mg_next_field(&cursor, &field);)
        if (mg_text_same(field, wanted))
            return true;
    return false;
}

static void find_labels(mg_grid *grid, const mg_sample *sample, int top, uint64_t lines)
{
    const mg_graph_header given = sample->file->load->options.header;
    const bool complete = sample->file->complete;
    const int below = top + (top + 1 < sample->count);
    const uint64_t first_size = mg_count_fields(sample->lines[top], sample->separator);
    const uint64_t size = mg_count_fields(sample->lines[below], sample->separator);
    mg_row first, second;
    mg_sample_row(sample, top, &first);
    mg_sample_row(sample, below, &second);
    const bool empty_corner = mg_field(&first, 0).size == 0, short_header = first_size + 1 == size;

    grid->header = given == MG_HEADER_YES ||
                   (given == MG_HEADER_DETECT &&
                    (empty_corner || short_header || is_label(mg_field(&first, 1)) ||
                     (is_label(mg_field(&first, 0)) &&
                      mg_text_same(mg_field(&first, 1), mg_field(&second, 0))) ||
                     (counts_from_zero(&first, 0) &&
                      (!complete || lines == size + 1 || (lines == 3 && size > 4)))));
    grid->rows = lines - grid->header;
    grid->row_labels = is_label(mg_field(&second, 0)) ||
                       (complete && grid->rows + 1 == size && size > 2 && grid->header) ||
                       (grid->header && (empty_corner || short_header));
    grid->corner = grid->header && grid->row_labels && !short_header;
    grid->columns = size - grid->row_labels;
    grid->numbered = grid->header && counts_from_zero(&first, grid->corner);
    grid->square = complete ? grid->rows == grid->columns : grid->rows < grid->columns;
}

static void judge_values(mg_grid *grid, double values[SURVEYED][SURVEYED], int rows, int columns)
{
    grid->zero_diagonal = grid->binary = grid->symmetric = true;
    int zero_pairs = 0;
    for (int i = 0; i < rows; i++) {
        for (int j = 0; j < columns; j++) {
            const double value = values[i][j];
            grid->zero_diagonal &= i != j || value == 0;
            grid->binary &= value == 0 || value == 1;
            grid->symmetric &= j >= rows || i >= columns || value == values[j][i];
            grid->fractions |=
                j < 2 && (value < 0 || (value < 0x1p53 && value != (double)(uint64_t)value));
        }
        zero_pairs += values[i][0] == 0 && values[i][1] == 0;
    }
    grid->mostly_zeros = zero_pairs >= 2 && 4 * zero_pairs >= rows;
}

mg_grid mg_survey_grid(const mg_sample *sample, int top)
{
    mg_grid grid = {0};
    if (top >= sample->count)
        return grid;
    uint64_t lines = 0, size;
    grid.size_line = top + 1 < sample->count &&
                     mg_parse_digits(mg_trim(sample->lines[top]), &size) && size > 1 &&
                     size == mg_count_fields(sample->lines[top + 1], sample->separator);
    top += grid.size_line;
    for (mg_text rest = mg_sample_rest(sample, top), line; mg_sample_next(sample, &rest, &line);)
        lines++;
    find_labels(&grid, sample, top, lines);

    double values[SURVEYED][SURVEYED] = {{0}};
    const int first = top + grid.header,
              columns = grid.columns < SURVEYED ? (int)grid.columns : SURVEYED;
    int rows = 0;
    grid.same_labels = grid.header && grid.row_labels;
    for (; rows < SURVEYED && first + rows < sample->count; rows++) {
        mg_row row;
        mg_sample_row(sample, first + rows, &row);
        if (mg_count_fields(sample->lines[first + rows], sample->separator) !=
            grid.columns + grid.row_labels)
            return grid;
        for (int j = 0; j < columns; j++)
            if (!cell_value(mg_field(&row, j + grid.row_labels), &values[rows][j]))
                return grid;
        grid.same_labels =
            grid.same_labels && has_field(sample->lines[top], sample->separator, mg_field(&row, 0));
    }
    grid.numeric = rows > 0 && columns > 1;
    judge_values(&grid, values, rows, columns);
    return grid;
}

/* A few weighted edges can make a symmetric square by chance: 1 2 3, 2 3 1, 3 1 2. */
bool mg_grid_is_convincing(const mg_grid *grid)
{
    return grid->numeric && grid->square && grid->columns > 2 &&
           (grid->zero_diagonal || grid->binary || (grid->fractions && !grid->row_labels) ||
            (grid->columns > 3 && (grid->symmetric || grid->mostly_zeros)));
}
