# Add to .gitlab-ci.yml. Replace OWNER/REPO with the repository that has sot's releases, and VERSION
# and CHECKSUM with a release's number and the SHA-256 of its SHA256SUMS.

# These rules move the whole pipeline to the merge request. A rule on the job alone would start a
# second pipeline with only that job, and a request could then merge while its tests fail.
# If you have `workflow` rules, keep them, and see that they start merge request pipelines.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

sot:
  image: buildpack-deps:bookworm-scm # any image with glibc, git and curl
  variables:
    GIT_DEPTH: "0" # sot needs the history, and never fetches
    SOT_RELEASES: https://github.com/OWNER/REPO/releases/download
    SOT_VERSION: VERSION
    SOT_CHECKSUM: CHECKSUM
    SOT_FAIL_ON: K1,C2,doc-drift,claim-removed,link-broken,path-gone,name-gone
  before_script:
    - name="sot-$SOT_VERSION-$(uname -m)-unknown-linux-gnu"
    - cd "$(mktemp -d)"
    - curl -fsSLO --retry 3 "$SOT_RELEASES/v$SOT_VERSION/SHA256SUMS"
    - echo "$SOT_CHECKSUM  SHA256SUMS" | sha256sum -c -
    - curl -fsSLO --retry 3 "$SOT_RELEASES/v$SOT_VERSION/$name.tar.gz"
    - grep "[ *]$name.tar.gz$" SHA256SUMS | sha256sum -c -
    - tar -xzf "$name.tar.gz"
    - sot="$PWD/$name/sot"
    - cd "$CI_PROJECT_DIR"
  script:
    # An artifact must lie in the checkout, and there sot writes only what git ignores.
    - mkdir -p .git/info
    - echo /sot-code-quality.json >> .git/info/exclude
    - >-
      "$sot" verify all --auto-base --fail-on "$SOT_FAIL_ON" --output gitlab=sot-code-quality.json
  artifacts:
    when: always
    reports:
      codequality: sot-code-quality.json
