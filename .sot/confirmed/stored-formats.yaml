# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: stored-formats
location: tests/frozen/
strategy: tree-digest
digest: v2:9447ba441f5e7148d9cb3fc75f9476cd63e4672744a01715d6665e8136eb514e
confirmed_on: 2026-12-30
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Imports, the catalog and search are documented, and their formats frozen.
