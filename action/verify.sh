#!/bin/sh
# Runs `sot verify all` once, for the annotations, the summary and a SARIF file.
set -eu

reports=$(mktemp -d "$RUNNER_TEMP/sot-reports.XXXXXX")
# Other programs read this path, so on Windows it keeps the form that the runner gave.
reports=$RUNNER_TEMP/${reports##*/}

set -f
# shellcheck disable=SC2086 # The input is a list of words, and `set -f` keeps them from globbing.
set -- $ARGUMENTS
for check in $(printf %s "$FAIL_ON" | tr , ' '); do
  set -- "$@" --fail-on "$check"
done

status=0
sot verify all --auto-base --strict --format github \
  --output "markdown=$reports/summary.md" --output "sarif=$reports/sot.sarif" "$@" || status=$?

if [ -f "$reports/summary.md" ] && [ -f "$reports/sot.sarif" ]; then
  cat "$reports/summary.md" >>"$GITHUB_STEP_SUMMARY"
  printf 'sarif-file=%s\n' "$reports/sot.sarif" >>"$GITHUB_OUTPUT"
  exit "$status"
fi
echo "::error title=sot::sot gave no verdict; this step's log says why"
exit 1
