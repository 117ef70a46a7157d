# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: templates
location: templates/
strategy: tree-digest
digest: v2:e4a32c3906c0faab330d947b5c4e229972a6fd5bf31c8494300db396879d3b7a
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: The checks of references, with their schema, templates and manual
