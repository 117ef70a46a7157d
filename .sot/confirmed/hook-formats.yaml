# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: hook-formats
location: hooks/
strategy: tree-digest
digest: v2:edfad76b6688f47179edef3029dc7b45d4811394a6a636413361b5323938fc15
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
