"""From a CSV of edges to its five highest-ranked vertices.

    python csv_pagerank.py edges.csv

The file has the columns source, target and weight. A vertex is any number or name.
"""

import sys

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

import megagrb


def main() -> None:
    edges = pd.read_csv(sys.argv[1])
    ids, names = pd.factorize(np.concatenate([edges["source"], edges["target"]]))
    graph = csr_array((edges["weight"], np.split(ids, 2)), shape=(len(names), len(names)))
    rank = pd.Series(megagrb.pagerank(graph, weighted=True), index=names)
    print(rank.nlargest(5).to_string())


if __name__ == "__main__":
    main()
