# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: sot
location: ./
strategy: outline-digest
digest: v2:1704677e260ac50f4bdfb044f419feacb79edfca0a35f2c4b2b0f70851112d86
nested:
- docs
- hooks
- schema
- templates
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: tags, backstage and owners; the draft's header; the adoption and ownership pages
