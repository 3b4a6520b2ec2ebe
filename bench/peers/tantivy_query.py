"""Queries a tantivy index. As a script, it takes the index's folder and the words."""

import sys

import tantivy

LIMIT = 10


def best(index: tantivy.Index, text: str) -> list[object]:
    searcher = index.searcher()
    found = searcher.search(index.parse_query(text, ["abstract"]), LIMIT, count=False)
    return [searcher.doc(address) for _, address in found.hits]


if __name__ == "__main__":
    print(best(tantivy.Index.open(sys.argv[1]), sys.argv[2]))
