# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: templates
location: templates/
strategy: tree-digest
digest: v2:ff7d99e331796f9bce9e4f37168b9fd7db3576ca2b23769f6fc5c82a2cef2134
confirmed_on: 2026-12-30
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Imports, the catalog and search are documented, and their formats frozen.
