# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: manual
location: docs/
strategy: outline-digest
digest: v2:d9a662bedf0bb5e2d13223ce73e61f7dcfee9de1d4b00d643588575ddb2cecd2
confirmed_on: 2026-12-30
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Imports, the catalog and search are documented, and their formats frozen.
