# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: manual
location: docs/
strategy: outline-digest
digest: v2:8bd6117108c03183b4047ccd672f6644dcfa6d3e4ca823c12a576ab1d87eed32
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: The checks of references, with their schema, templates and manual
