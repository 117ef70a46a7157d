# Written by `sot confirm`. After a merge conflict, run it again.
format: 1
id: manual
location: docs/
strategy: outline-digest
digest: v2:708c76fdc73576014e54e26d3e7569b1faf67cd178caa111012d872e5f7641a8
confirmed_on: 2026-12-31
confirmed_by: Sot maintainers <maintainers@users.noreply.sot.example>
note: Hooks, recipes and frozen formats match the manual.
