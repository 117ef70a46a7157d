schema_version: "1.1"
entries:
  - id: sot
    kind: application
    boundary_type: component
    sot_location: ./
    owner: sot maintainers
    description: The sot command, as one crate. Cargo.toml is the authority on its version and dependencies.
    drift_strategy: outline-digest
  - id: registry-schema
    kind: data
    boundary_type: concern
    sot_location: schema/
    owner: sot maintainers
    description: The only definition of the registry's format. It is compiled into the binary, and editors use it too.
    severity: {K1: fail}
  - id: hook-formats
    kind: api
    boundary_type: concern
    sot_location: hooks/
    owner: sot maintainers
    description: What `sot hooks install` writes for git and each coding agent. Users commit copies, which must keep working.
    severity: {K1: fail}
  - id: templates
    kind: data
    boundary_type: concern
    sot_location: templates/
    owner: sot maintainers
    description: The canonical text of every starter file, CI recipe and draft that sot prints or writes.
    severity: {K1: fail}
  - id: stored-formats
    kind: data
    boundary_type: concern
    sot_location: tests/frozen/
    owner: sot maintainers
    description: The reference example of each format that users store. Examples are added and never edited.
    severity: {K1: fail}
  - id: manual
    kind: documentation
    boundary_type: path
    sot_location: docs/
    owner: sot maintainers
    description: The manual, which is the authority on intended behaviour and on measured figures.
    drift_strategy: outline-digest
  - id: packaging
    kind: infrastructure
    boundary_type: concern
    sot_location: packaging/
    owner: sot maintainers
    description: Defines the names and contents of a release's files, which the action and the recipes download.
    drift_strategy: outline-digest
