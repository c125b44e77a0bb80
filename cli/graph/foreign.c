/* foreign.c: names the formats that are not read, and says how to convert each. */
#include "load.h"

#define EXPORT "export it as CSV with the columns source,target,weight"
#define PANDAS(reader) "in Python, pandas." reader "(FILE).to_csv('edges.csv', index=False)"
#define SCIPY(matrix) "in Python, scipy.io.mmwrite('graph.mtx', " matrix ")"
#define SHEET "save the sheet as CSV, or " PANDAS("read_excel")
/* Of the formats that NetworkX writes, Pajek keeps directions, isolated vertices and any name. */
#define NETWORKX(reader) "in Python, networkx.write_pajek(networkx." reader "(FILE), 'graph.net')"

static const struct {
    mg_evidence kind;
    const char *patterns, *what, *conversion;
} formats[] = {
    {MG_BY_BYTES, "PAR1\x15*", "a Parquet file", PANDAS("read_parquet")},
    {MG_BY_BYTES, "ARROW1*", "an Arrow or Feather file", PANDAS("read_feather")},
    {MG_BY_BYTES, "\xd0\xcf\x11\xe0*", "a workbook", SHEET},
    {MG_BY_BYTES, "\x93NUMPY*", "a NumPy array",
     "in Python, numpy.savetxt('graph.txt', numpy.load(FILE))"},
    {MG_BY_BYTES, "MATLAB 5.0*|MATLAB 7.3*", "a MATLAB file",
     SCIPY("scipy.io.loadmat(FILE)[NAME]")},
    {MG_BY_BYTES, "\x89HDF*", "an HDF5 file", EXPORT},
    {MG_BY_BYTES, "SQLite format 3*", "an SQLite database", EXPORT},
    {MG_BY_BYTES, "\x80\x04\x95*|\x80\x05\x95*", "a Python pickle", EXPORT},
    {MG_BY_BYTES, "7z\xbc\xaf*|Rar!\x1a*", "a 7z or RAR archive", "unpack it"},
    {MG_BY_MEMBER, "xl/workbook.*|content.xml", "a workbook", SHEET},
    {MG_BY_MEMBER, "format.npy", "a SciPy sparse matrix", SCIPY("scipy.sparse.load_npz(FILE)")},
    {MG_BY_ROW, "<graphml*", "GraphML", NETWORKX("read_graphml")},
    {MG_BY_ROW, "<gexf*", "GEXF", NETWORKX("read_gexf")},
    {MG_BY_ROW, "<?xml*", "XML", EXPORT},
    {MG_BY_ROW, "<!DOCTYPE*|<html*", "a web page", "download the file that it shows"},
    {MG_BY_ROW, "{\"*|[{*|[[*|{|[", "JSON", "for a list of records, " PANDAS("read_json")},
    {MG_BY_ROW, "graph*[|graph [*|Creator \"*", "GML",
     NETWORKX("read_gml") "; give read_gml label='id' if the nodes have no labels"},
    {MG_BY_ROW, "digraph*{|digraph*}|graph*{|graph {*}|strict *{", "DOT",
     NETWORKX("nx_pydot.read_dot")},
    {MG_BY_ROW, "LEDA.GRAPH*", "LEDA's format", NETWORKX("read_leda")},
    {MG_BY_ROW, "dl|dl n=*|dl n =*", "UCINET's DL format", EXPORT},
    {MG_BY_ROW, "nodedef>*", "GUESS's GDF format", EXPORT},
    {MG_BY_ROW, "(tlp *", "Tulip's format", EXPORT},
    {MG_BY_ROW, "AdjacencyGraph|WeightedAdjacencyGraph", "Ligra's format", EXPORT},
    {MG_BY_ROW, "version https://git-lfs*", "a Git LFS pointer", "fetch it with 'git lfs pull'"}};

/* XML is known by its root element, and GML and DOT may open their bracket on the second row. */
static mg_text telling_part(const mg_load *load, mg_text row)
{
    const char *graphml = strstr(row.start, "<graphml");
    const char *root = graphml ? graphml : strstr(row.start, "<gexf");
    if (root && mg_match(row, "<?xml*"))
        return mg_text_of(root);
    const mg_text second = mg_trim(load->top[1].line);
    const bool opens = mg_match(row, "graph|digraph*") && mg_match(second, "[*|{*");
    return opens ? mg_between(row.start, second.start + 1) : row;
}

void mg_check_not_foreign(mg_load *load, mg_evidence kind, mg_text text)
{
    text = kind == MG_BY_ROW ? telling_part(load, mg_trim(text)) : text;
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (formats[i].kind == kind && mg_match(text, formats[i].patterns))
            mg_refuse_at(load, kind == MG_BY_ROW ? load->top->number : 0,
                         "this is %s, which megagrb does not read: %s", formats[i].what,
                         formats[i].conversion);
}
