name: sot verify
description: Installs a release of sot, and judges a change with annotations and a summary.
inputs:
  version:
    description: The release to install, such as 0.1.0.
    required: true
  checksum:
    description: The SHA-256 of that release's SHA256SUMS. With it, a replaced release is refused.
    default: ""
  releases-url:
    description: >-
      For a mirror, the address of the folder that holds vVERSION/. The default is the releases of
      this action's repository on github.com.
    default: ""
  fail-on:
    description: The checks whose warnings fail the job, such as K1,C2,doc-drift.
    default: ""
  arguments:
    description: Further flags for `sot verify all`, split at white space.
    default: ""
  working-directory:
    description: The project's folder.
    default: .
  token:
    description: Fetches the history that a shallow checkout lacks. Nothing else is given it.
    default: ${{ github.token }}
  install-only:
    description: If true, only puts sot on PATH.
    default: "false"
outputs:
  sarif-file:
    description: The verdict as SARIF, for a later step to upload.
    value: ${{ steps.verify.outputs.sarif-file }}
runs:
  using: composite
  steps:
    - name: Install sot
      shell: bash
      env:
        SOT_VERSION: ${{ inputs.version }}
        CHECKSUM: ${{ inputs.checksum }}
        RELEASES_URL: ${{ inputs.releases-url }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: sh "$GITHUB_ACTION_PATH/action/install.sh"
    - name: Fetch the history
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        TOKEN: ${{ inputs.token }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
      run: sh "$GITHUB_ACTION_PATH/action/fetch-history.sh"
    - name: Verify
      id: verify
      if: inputs.install-only != 'true'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        FAIL_ON: ${{ inputs.fail-on }}
        ARGUMENTS: ${{ inputs.arguments }}
      run: sh "$GITHUB_ACTION_PATH/action/verify.sh"
