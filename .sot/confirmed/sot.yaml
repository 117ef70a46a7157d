# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: sot
location: ./
strategy: outline-digest
digest: v2:9febb8af52f2d48b4b32bb2b087fd81e35e42b49ff3e3e5b780effb19383f000
nested:
- docs
- hooks
- schema
- templates
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: The checks of references, with their schema, templates and manual
