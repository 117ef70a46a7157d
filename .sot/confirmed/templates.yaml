# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: templates
location: templates/
strategy: tree-digest
digest: v2:dad8c6e09fdc557984d71afcc4f82bb9d670a2535fbbc444e53238839ec1211c
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
