# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: stored-formats
location: tests/frozen/
strategy: tree-digest
digest: v2:70639a06dd07e75645a837e81b8fb4ce08810632aaecd257c07cf59e33c3edbf
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
