# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: registry-schema
location: schema/
strategy: tree-digest
digest: v2:6364ed4d01863cde269aaa4cace1af62de5fb54d321742eca78af540679b9548
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: The checks of references, with their schema, templates and manual
