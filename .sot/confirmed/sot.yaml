# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: sot
location: ./
strategy: outline-digest
digest: v2:3f8634d7bef611f3b5f78887d2d619094b10e525b8d27dc3809d632a8ac99b5e
nested:
- docs
- hooks
- packaging
- schema
- templates
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
