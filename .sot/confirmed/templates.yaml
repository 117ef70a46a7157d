# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: templates
location: templates/
strategy: tree-digest
digest: v2:bf331ae52f44ac63a0ca6e50c0c0d5ec495f8c017b8395a8ab84fe14743a9872
confirmed_on: 2026-12-29
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: tags, backstage and owners; the draft's header; the adoption and ownership pages
