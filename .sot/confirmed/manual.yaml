# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: manual
location: docs/
strategy: outline-digest
digest: v2:8f1886fc8d836d79c0b8c55e3171d39862e71063dbb699da2d1fef7809e42338
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: tags, backstage and owners; the draft's header; the adoption and ownership pages
