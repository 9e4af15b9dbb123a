"""Searching the index. Terms hold only letters and digits, so no query language needs escaping."""

from collections.abc import Iterator

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from documents.models import Document
from documents.search.terms import QueryTerm, query_terms

MOST_COMPLETIONS = 12
# With more hits than this, going through the documents in order fills a page sooner.
MOST_HITS_LISTED = 30_000

_POSTGRESQL_HITS = """SELECT document_id FROM documents_searchentry
    WHERE array_to_tsvector(string_to_array(terms, ' ')) @@ %s::tsquery"""


def search_documents(documents: QuerySet[Document], query: str) -> QuerySet[Document]:
    """Those that hold every word of the query, each in any field."""
    if not (wanted := query_terms(query)):
        return documents.none()
    search = _in_sqlite if connection.vendor == "sqlite" else _in_postgresql
    return search(documents, wanted)


def _in_sqlite(documents: QuerySet[Document], wanted: list[set[QueryTerm]]) -> QuerySet[Document]:
    groups = (" OR ".join(each for term in terms for each in _in_fts5(term)) for terms in wanted)
    match = " AND ".join(f"({group})" for group in groups)
    return documents.filter(pk__in=RawSQL("SELECT rowid FROM documents_search(%s)", [match]))


def _in_fts5(term: QueryTerm) -> Iterator[str]:
    """FTS5 can skip through a word's hits but reads all of a prefix's, so words are spelt out."""
    completions = _completions(term.text) if term.is_prefix and term.text.isalpha() else None
    if completions is None:
        yield f'"{term.text}"' + "*" * term.is_prefix
    else:
        yield from (f'"{word}"' for word in completions)


def _completions(prefix: str) -> list[str] | None:
    """The prefix and the indexed terms that begin with it. None if there are many."""
    words = [prefix]
    with connection.cursor() as cursor:
        while len(words) <= MOST_COMPLETIONS:
            # No character of a term sorts before "0", and `>` would read every hit of the last.
            after = [f"{words[-1]}0"]
            cursor.execute(
                "SELECT term FROM documents_search_terms WHERE term >= %s LIMIT 1", after
            )
            (word,) = cursor.fetchone() or ("",)
            if not word.startswith(prefix):
                return words
            words.append(word)
    return None


def _in_postgresql(
    documents: QuerySet[Document], wanted: list[set[QueryTerm]]
) -> QuerySet[Document]:
    """The planner cannot tell how many hits a prefix has, so they are counted for it."""
    groups = (
        " | ".join(f"'{text}'" + ":*" * is_prefix for text, is_prefix in terms) for terms in wanted
    )
    query = " & ".join(f"({group})" for group in groups)
    with connection.cursor() as cursor:
        cursor.execute(
            f"WITH hits AS MATERIALIZED ({_POSTGRESQL_HITS}) "
            "SELECT ARRAY(SELECT document_id FROM hits LIMIT %s)",
            [query, MOST_HITS_LISTED],
        )
        (hits,) = cursor.fetchone()
    if len(hits) == MOST_HITS_LISTED:
        return documents.filter(pk__in=RawSQL(_POSTGRESQL_HITS, [query]))
    return documents.filter(pk__in=hits)
