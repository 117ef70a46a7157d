# Save as .github/workflows/catalog.yml, in a repository whose Pages source is "GitHub Actions".
# Replace OWNER/REPO with the repository that has sot's releases, the zeros with a release's commit,
# and VERSION and CHECKSUM with its number and the SHA-256 of its SHA256SUMS. List your repositories
# under REPOSITORIES. For private ones, add a secret CATALOG_TOKEN that can read their contents.
#
# The site shows names, owners and interfaces. Check who can see this repository's Pages.
name: catalog
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: pages
jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    env:
      REPOSITORIES: >-
        ${{ github.repository }}
    steps:
      - name: Install sot
        uses: OWNER/REPO@0000000000000000000000000000000000000000
        with:
          version: VERSION
          checksum: CHECKSUM
          install-only: true
      - name: Clone the repositories, with the history that stale references need
        env:
          GH_TOKEN: ${{ secrets.CATALOG_TOKEN || github.token }}
        run: |
          for repository in $REPOSITORIES; do
            # One that cannot be cloned leaves an empty folder, which the build names.
            gh repo clone "$repository" "sources/$repository" || mkdir -p "sources/$repository"
          done
      - name: Build
        id: build
        continue-on-error: true # one broken source must not hold back the rest
        run: sot catalog build sources/*/* --out site --title "$GITHUB_REPOSITORY_OWNER"
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
      - name: Fail if a source was left out
        if: steps.build.outcome == 'failure'
        run: exit 1
