"""The pages that many files add to: those of symbols, names, candidates and lists.

1. `fragments`, a job per file, renders all that the file adds: `rows`, `descriptions` and `comments`.
2. `placement`, in the main process, says which fragment goes on which page, and `buckets` which of them changed.
3. `binding`, a job per run of buckets, keeps the pages that are still good. `assembly` joins the others from `blocks`.
"""
