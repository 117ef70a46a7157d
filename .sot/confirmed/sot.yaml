# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: sot
location: ./
strategy: outline-digest
digest: v2:edddb1fd28aae1e99bf46fe1b75867dd629d4b7ed417ceb803313fe8837d91ea
nested:
- docs
- hooks
- schema
- templates
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: One helper for a sole candidate, in core
