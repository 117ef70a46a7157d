# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: registry-schema
location: schema/
strategy: tree-digest
digest: v2:5dde6aec299fca81a14ac86d3a65b02287a035ad82e83298e2560577680b096f
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: tags, backstage and owners; the draft's header; the adoption and ownership pages
