# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: sot
location: ./
strategy: outline-digest
digest: v2:06b54cd5b52f5d06c55e7e0da9168ffc26fe150c87511891a4221ee01827b770
nested:
- docs
- hooks
- schema
- templates
confirmed_on: 2026-12-30
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Imports, the catalog and search are documented, and their formats frozen.
