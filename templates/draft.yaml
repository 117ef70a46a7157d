# A draft from `sot detect-propose`. Nothing here is in force yet.
#
# 1. Delete the entries that you would not keep. To silence one for good, list it at the top level:
#      dismissed: [{path: some/folder/, reason: why it needs no entry}]
# 2. Read each kind, owner and description, and fill in those that are marked as yours to do.
#    last_verified, provenance_note, added_by and status are optional, and may simply be deleted.
#    An entry that you keep is no longer `status: proposed`: write `active`, or delete that line.
# 3. Check it:   sot verify --proposal .sot/registry.proposed.yaml
# 4. Adopt it:   mv .sot/registry.proposed.yaml .sot/registry.yaml
#                sot confirm --all --note "first review"
#
# Comments say where words were copied from, or give hints. None of them is a decision.
# {{coverage}}
schema_version: "1.2"
