# Save as .github/workflows/sot.yml. Replace OWNER/REPO with the repository that has sot's releases,
# the zeros with a release's commit, and VERSION and CHECKSUM with its number and the SHA-256 of its
# SHA256SUMS.
name: sot
on:
  pull_request:
  merge_group: # a required check must run in the merge queue too
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: OWNER/REPO@0000000000000000000000000000000000000000
        with:
          version: VERSION
          checksum: CHECKSUM
          fail-on: K1,C2,doc-drift,claim-removed,link-broken,path-gone,name-gone
