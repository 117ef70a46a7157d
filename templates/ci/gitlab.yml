# Add to .gitlab-ci.yml, and set the CI variable SOT_GIT_URL to where sot's source lives.
sot:
  image: rust:1
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0" # --since needs the merge base
  script:
    - cargo install --locked --git "$SOT_GIT_URL" sot-cli
    - git fetch origin "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/remotes/origin/sot-base"
    # --staged reads the commit from the index, so that the report file is not taken for a change.
    - sot verify --staged --since origin/sot-base --fail-on K1,C2 --format markdown > sot.md || true
    - sot verify --staged --since origin/sot-base --fail-on K1,C2
    # With DOCOWNERS, claims, a vault or quotations, gate those too:
    # - sot verify docs --staged --since origin/sot-base --fail-on doc-drift,claim-removed
    # To gate the links, paths and names in the docs:
    # - sot verify refs --staged --since origin/sot-base --fail-on link-broken,path-gone,name-gone
  artifacts:
    when: always
    expose_as: sot report
    paths: [sot.md]
