#!/bin/sh
# Completes a shallow checkout, since sot itself never fetches. It needs the base of the change, and
# older commits to follow renames and to read what was confirmed.
set -eu

fail() {
  printf '::error title=sot::%s\n' "$1"
  exit 1
}

# In the environment, a setting is neither stored in the checkout nor seen in a list of processes.
configure_git() {
  index=${GIT_CONFIG_COUNT:-0}
  export "GIT_CONFIG_KEY_$index=$1" "GIT_CONFIG_VALUE_$index=$2" "GIT_CONFIG_COUNT=$((index + 1))"
}

is_shallow=$(git rev-parse --is-shallow-repository) ||
  fail "git finds no checkout here; run actions/checkout before this action"
[ "$is_shallow" = true ] || exit 0

if [ -n "$TOKEN" ]; then
  credentials=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\r\n')
  # An empty value drops the header that the checkout may have left, which would be sent as well.
  configure_git "http.$GITHUB_SERVER_URL/.extraheader" ""
  configure_git "http.$GITHUB_SERVER_URL/.extraheader" "Authorization: Basic $credentials"
fi

# A pull request has a target. Any other change is measured against the default branch.
branch=${GITHUB_BASE_REF:-${DEFAULT_BRANCH:-*}}
GIT_TERMINAL_PROMPT=0 git fetch --quiet --unshallow --no-tags --no-recurse-submodules \
  origin "+refs/heads/$branch:refs/remotes/origin/$branch" ||
  fail "cannot fetch the history; give the job contents: read, or check out with fetch-depth: 0"
