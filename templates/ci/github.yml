# Save as .github/workflows/sot.yml, and set the repository variable SOT_GIT_URL to where sot's source lives.
name: sot
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      BASE: origin/${{ github.base_ref }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --since needs the merge base
      - name: Install sot
        env:
          SOT_GIT_URL: ${{ vars.SOT_GIT_URL }}
        run: cargo install --locked --git "$SOT_GIT_URL" sot-cli
      - name: Summarise by owner
        run: sot verify --since "$BASE" --fail-on K1,C2 --format markdown >> "$GITHUB_STEP_SUMMARY" || true
      - name: Gate
        run: sot verify --since "$BASE" --fail-on K1,C2 --format github
      # With DOCOWNERS, claims, a vault or quotations, gate those too:
      # - name: Gate the documents
      #   run: sot verify docs --since "$BASE" --fail-on doc-drift,claim-removed --format github
      # - name: Gate the links, paths and names in the docs
      #   run: sot verify refs --since "$BASE" --fail-on link-broken,path-gone,name-gone --format github
