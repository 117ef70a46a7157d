# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: packaging
location: packaging/
strategy: outline-digest
digest: v2:31d59795bc30c4c9cf23a7f186bd6d5a60dc5fa739f4f91cee10a43a87808925
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
