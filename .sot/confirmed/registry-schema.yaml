# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: registry-schema
location: schema/
strategy: tree-digest
digest: v2:374526d39ba52b76e7140446e2ce0c1a145f799360d88afbc44fb81da1560a5c
confirmed_on: 2026-12-30
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Imports, the catalog and search are documented, and their formats frozen.
