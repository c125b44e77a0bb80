/* formats.c: small files of each format, with the graph or the error that each must give. */
#include "cases.h"

#define MM "%%MatrixMarket matrix "
#define PATH "1>2=0.5 2>3=4 "
#define RING "1-2 1-5 2-3 3-4 4-5 "
#define NX "#write.py\n# GMT Thu Jan  1 00:00:00 1970\n# \n"
#define METIS "--input-format metis"
#define MATRIX "--input-format matrix"

const file_case format_cases[] = {
    {.text = "1 2 .5\n2 3 4", PATH},
    {.text = "\xef\xbb\xbf# c\r\n1\t2\t0.5\r\n\r\n2\t3\t4\r\n", PATH},
    {.text = "2,3,4,x\r1,2,5e-1,y\r1,2,9,z\r", PATH},
    {.text = "Roads\n\nfrom;to;cost\n1;2;0,5\n;;\n2;3;4\n", PATH},
    {.text = "Weight,note,Target,Source\n\"0,5\",\"a,\nb\",2,1\n4,,3,2\n", PATH},
    {.text = ",p,q,km\n0,1.0,2.0,0.5\n1,2.0,3.0,4.0\n", PATH},
    {.text = "1 2 {'weight': 0.5}\n2 3 {'a': 1, 'weight': 4}\n", PATH},
    {.text = "p,q,r,s\n1,2,7,.5\n2,3,7,4\n", PATH, "--columns p,q,s"},
    {.text = MM "coordinate real general\n%\n3 3 2\n2 3 4\n1 2 .5\n", PATH},
    {.text = MM "array real general\n3 3\n0\n0\n0\n.5\n0\n0\n0\n4\n0\n", PATH},
    {.text = "c x\np sp 3 2\na 1 2 0.5\na 2 3 4\n", PATH},
    {.text = "p tw 2 1\n1 2\n", "1-2 "},
    {.text = MM "coordinate pattern symmetric\n2 2 2\n2 1\n2 2\n", "1-2 2-2 "},
    {.text = MM "array integer skew-symmetric\n2 2\n3\n", "1>2=-3 2>1=3 "},
    {.text = "1 2 -1.5\n2 1 -2.5\n", "1-2=-2.5 ", "--undirected"},
    {.text = "18446744073709551615 10\n9 10\n", "9>10 18446744073709551615>10 "},
    {.text = "1 2 9007199254740993\n", "1>2=9007199254740993 "},
    {.text = "c d\nb c\n", "b>c c>d "},
    {.text = "from,to\n\"A, \"\"B\"\"\",C D\n", "A, \"B\">C D "},
    {.text = "07 7\n", "07>7 ", "--names"},
    {.text = "a,b\nc,d\n", "c>d ", "--header"},
    {.text = "1;2;1.234\n", "1>2=1234 ", "--decimal ,"},
    {.text = "1;2;1,234\n2;3;0,5\n", "1>2=1.234 2>3=0.5 "},
    {.text = "1;2;1.234\n", ":1: the weight '1.234' is ambiguous"},
    {.text = "a,b\nc,d\n", ":1: a header or an edge?"},
    {.text = "p,q,r,s\n1,2,7,5\n", ":1: the weight could be"},
    {.text = "from,to,w\n1,2,0,5\n", ":2: 4 fields under a header of 3"},
    {.text = "a b\nNew York b\n", ":2: 3 fields, but line 1 has 2"},
    {.text = "1 2\n2 x\n", ":2: the vertex 'x' is not a number"},
    {.text = "1 1.23457E+11\n", ":1: the vertex '1.23457E+11' may have lost digits"},
    {.text = "1 2 nan\n", ":1: the weight 'nan' is not a number"},
    {.text = "1 2\n3\n", ":2: the target is missing"},
    {.text = "1,2\n\"3,4\n", ":2: a quote is never closed"},
    {.text = "1 2 3 4 5\n2 3\n", ":1: rows of many lengths"},
    {.text = "1 2 5\n2 3 5\n3 4", ":3: the file is cut short"},
    {.text = "# Nodes: 3 Edges: 2\n1 2\n", ":2: the file is cut short"},
    {.text = "p sp 3 2\na 1 2 1\n", ":2: the file is cut short"},
    {.text = "p tw 2 1\n1 2\n2 1\n", ":3: more entries"},
    {.text = "p tw 2 1\n0 1\n", ":2: vertex 0 is outside"},
    {.text = "p tw 1099511627776 1\n", ":1: 1099511627776 vertices is beyond the limit"},
    {.text = "p tw 999999999 1\n", ":1: the graph needs at least"},
    {.text = MM "coordinate real general\n2 3 0\n", ":2: the matrix is 2 x 3"},
    {.text = MM "array complex general\n", ":1: the matrix is complex"},
    {.text = "PK\3\4", ": the zip data cannot be read"},
    {.text = "digraph g {\n", ":1: this is DOT"},
    {.text = "", ": the file has no edges"},
    {.text = "1 2 0.5\n2 3 1.234\n3 4 4.00\n4 5 .125\n", "1>2=0.5 2>3=1.234 3>4=4 4>5=0.125 "},
    {.text = "1 2 0.5\n2 3 1.2.5\n", ":2: the weight '1.2.5' is not a number"},
    {.text = "1234 56789\n102030 9080706\n", "1234>56789 102030>9080706 "},
    {.text = "1 2\n2 3\n3 12/45\n", ":3: the vertex '12/45' is not a number"},
    {.text = "1234567890123456789 98765432\n", "1234567890123456789>98765432 "},
    {.text = "1 2\n2 1234567:9\n", ":2: the vertex '1234567:9' is not a number"},
    {.text = "from,to\n\"a long \"\"name\"\"\",x\nx,a long \"name\"\n",
     "a long \"name\">x x>a long \"name\" "},
    {.text = "from,to\nlong name\1,x\n", ":2: the name 'long name ' holds"},

    /* KONECT, and other comments that describe the graph */
    {.text = "% sym unweighted\n% 2 4 4\n3 1\n1 2\n", "1-2 1-3 4 "},
    {.text = "% asym posweighted\n1\t2\t.5\t1300000000\n2\t3\t4\t1300000001\n", PATH},
    {.text = "% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n",
     "left:1-right:1 left:1-right:2 left:2-right:2 "},
    {.text = "% bip unweighted\n1 8\n2 8\n", "1-8 2-8 "},
    {.text = "% sym unweighted\n% 3 3 3\n1 2\n2 3\n", ":4: the file is cut short"},
    {.text = "% asym dynamic\n1 2 +1 5\n1 2 -1 6\n", ": the rows of a dynamic", .advised = "1>2 "},
    {.text = "# Undirected graph: x.txt\n# FromNodeId\tToNodeId\n2\t1\n", "1-2 "},
    {.text = "# directed: false\n2 1\n", "1-2 "},
    {.text = "# Directed graph\n# (the undirected one is elsewhere)\n2 1\n", "2>1 "},
    {.text = "% symbols\n2 1\n", "2>1 "},

    /* TNTP */
    {.text = "<NUMBER OF NODES> 4\n<NUMBER OF LINKS> 2\n<END OF "
             "METADATA>\n\n~\tinit_node\tterm_node\tcapacity\tlength\tfree_flow_time\t;"
             "\n\t1\t2\t500\t.5\t7\t;\n\t2\t3\t600\t4\t8\t;\n",
     PATH "4 "},
    {.text = "<NUMBER OF NODES> 3\n~ Init node Term node Capacity Length Free Flow Time ;\n1 2 9 7 "
             ".5;\n2 3 9 7 4;\n",
     PATH,
     "--columns 1,2,free_flow_time"},
    {.text = "<NUMBER OF LINKS> 2\n1 2 9 7 5 ;\n", ":2: the file is cut short"},

    /* METIS */
    {.text = "% a ring\n5 5\n5 2\n3 1\n4 2\n5 3\n1 4\n", RING},
    {.text = "4 2\n3\n\n1 4\n3\n", "1-3 2 3-4 "},
    {.text = "4 1\n2\n1\n", "1-2 3 4 "},
    {.text = "3 2 001\n2 7\n1 7 3 9\n2 9\n", "1-2=7 2-3=9 "},
    {.text = "3 2 111 2\n1 5 5 2 7\n1 5 5 1 7 3 9\n1 5 5 2 9\n", "1-2=7 2-3=9 "},
    {.text = "3 2 1\n2 7\n1 8 3 9\n2 9\n", ": an edge is not listed alike"},
    {.text = "5 6\n2 3 4\n1 5\n1\n", ":4: the file is cut short", .name = ".graph"},
    {.text = "2 1\n2\n1\n1\n", ":4: more rows than the 2", METIS},
    {.text = "2 1 1\n2\n", ":2: the last neighbour has no weight", METIS},
    {.text = "a b\n", ":1: expected METIS's", METIS},
    {.text = "3 1\n1 2\n2 3\n", "1>2 2>3 3>1 ", .name = ".graph"},

    /* Pajek */
    {.text = "*Vertices 4\n1 \"New York\" 0.1 0.2\n3 c\n2 \"b\"\n*Arcs\n1 2 2.5 c Blue\n2 3\n",
     "4 New York>b=2.5 b>c=1 "},
    {.text = "% c\n*network x\n*vertices 3\n*edges\n1 2\n*Edgeslist\n3 1 2\n", "1-2 1-3 2-3 "},
    {.text = "*Vertices 3\n*Arcs :1 \"likes\"\n1 2\n*Edges\n2 3\n3 3\n", "1>2 2>3 3>2 3>3 "},
    {.text = "*Vertices 3\n*Matrix\n0 .5 0\n0 0 4\n0 0 0\n*Partition p\n*Vertices 3\n1\n1\n2\n",
     PATH},
    {.text = "*Vertices 3 1\n*Matrix\n2 3\n", "1-2=2 1-3=3 "},
    {.text = "*Vertices 2\n1 10\n2 0\n*Arcslist\n1 2\n", "10>0 "},
    {.text = "*Vertices 2\n1 a\n2 a\n*Arcs\n2 1\n", "2>1 ! some vertices share a label"},
    {.text = "*Vertices 2\n1 a\n", ":2: the file is cut short"},
    {.text = "*Vertices 2\n*Matrix\n0 1\n", ":3: the matrix ends after 2"},
    {.text = "*Vertices 2\n*Arcs\n1 3\n", ":3: vertex 3 is outside"},
    {.text = "*Vertices 2\n*Arcs\n*Vertices 2\n", ":3: a second network"},

    /* Lists of neighbours */
    {.text = "1 2 3\n2 3\n4\n", "1>2 1>3 2>3 4 ", .name = ".adjlist"},
    {.text = NX "a b c\nb c\nc\n", "a>b a>c b>c "},
    {.text = NX "New York Los Angeles\nLos Angeles\n", ": NetworkX writes a row for each"},
    {.text = NX "1 1\n2 {'weight': 0.5}\n2 1\n3 {'a': 1, 'weight': 4}\n3 0\n", PATH},
    {.text = "1 2\n2 {}\n", ":2: the file is cut short"},
    {.text = "a: b c\nb: c, a\nd:\n", "a>b a>c b>a b>c d "},
    {.text = "1: [2, 3]\n2: []\n", "1>2 1>3 "},
    {.text = "a pp b c\nd\nb pd a\n", "a>b a>c b>a d ", .name = ".sif"},
    {.text = "a b\tbinds to\tc d\n", "a b>c d ", .name = ".sif.gz"},
    {.text = "a pp\n", ":1: expected 'SOURCE RELATION", .name = ".sif"},
    {.text = "1,2\n2,3\n.5,4\n", PATH, "--input-format edge-index"},
    {.text = "1 2 3\n2 3\n", ":2: the rows are not of one length", "--input-format edge-index"},

    /* Matrices */
    {.text = ",x,y,z\nx,0,2,\ny,0,0,3\nz,NaN,0,0\n", "x>y=2 y>z=3 "},
    {.text = "name;y;x\nx;1,5;0\ny;7;0\n", "x>y=1.5 y>y=7 "},
    {.text = "\"x\" \"y\"\n\"x\" 0 1\n\"y\" 0 0\n", "x>y=1 "},
    {.text = ",0,1,2\n0,0,5,0\n1,0,0,6\n2,0,0,0\n", "0>1=5 1>2=6 "},
    {.text = ",7,9\n7,False,True\n9,False,False\n", "7>9=1 "},
    {.text = "0 inf\n2 0\n", "1>0=2 ", MATRIX},
    {.text = "1 0 1\n0 1 0\n",
     "left:0>right:0=1 left:0>right:2=1 left:1>right:1=1 ",
     MATRIX " --bipartite"},
    {.text = ",a,b,c\na,0,1,0\nb,0,0,1\n", ":3: the matrix is 2 x 3", MATRIX},
    {.text = "0 1\n1\n", ":2: 1 values in a matrix of 2", MATRIX " --no-header"},

    /* Formats that are only recognised */
    {.text = "<?xml version='1.0'?>\n<graphml>\n", ":1: this is GraphML"},
    {.text = "graph\n[\n", ":1: this is GML"},
    {.text = "{\"a\": 1,\n \"b\": 2}\n", ":1: this is JSON"},
    {.text = "DL N=3\n", ":1: this is UCINET"},

    /* Options that a format has no use for */
    {.text = "p tw 2 1\n1 2\n", "1-2 ! --header has no effect", "--header"},
    {.text = "1 2\n", "1>2 ! --member has no effect", "--member x"},
    {.text = "1 2\n", "1>2 ! --decimal has no effect", "--decimal ."},
    {.text = "1 2 3\n", "1>2 ! the weight in --columns", "--columns 1,2,3 --pattern"},

    {.text = "1 2 1\n2 3 4\n1 2 2\n", "1>2=3 2>3=4 ", "--strengths"},
    {.text = "1 2 3\n1 2 -1\n", ":2: the weight '-1' is negative", "--strengths"},
    {0}};
