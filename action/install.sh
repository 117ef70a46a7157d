#!/bin/sh
# Downloads this runner's release of sot, checks it, and puts it on the PATH of later steps.
set -eu

fail() {
  printf '::error title=sot::%s\n' "$1"
  exit 1
}

download() {
  curl --fail --silent --show-error --location --proto-redir =https --retry 3 \
    --output "$1" "$release/$1" ||
    fail "cannot download $1 of release $version; check the inputs version and releases-url"
}

# Some versions of macOS have only shasum.
sha256_of() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi <"$1" | cut -c 1-64
}

version=${SOT_VERSION#v}
case $version in
  "" | [!0-9]* | *[!0-9A-Za-z.+-]*) fail "the input version must name a release, such as 0.1.0" ;;
esac

case $RUNNER_ARCH in
  X64) processor=x86_64 ;;
  ARM64) processor=aarch64 ;;
  *) fail "there is no release for $RUNNER_ARCH; use an X64 or ARM64 runner" ;;
esac
case $RUNNER_OS in
  Linux) system=unknown-linux-gnu extension=tar.gz ;;
  macOS) system=apple-darwin extension=tar.gz ;;
  Windows) system=pc-windows-msvc extension=zip ;;
  *) fail "there is no release for $RUNNER_OS; use a Linux, macOS or Windows runner" ;;
esac
name=sot-$version-$processor-$system
archive=$name.$extension

if [ -n "$RELEASES_URL" ]; then
  release=${RELEASES_URL%/}/v$version
elif [ -n "$ACTION_REPOSITORY" ]; then
  release=https://github.com/$ACTION_REPOSITORY/releases/download/v$version
else
  fail "a local copy of this action has no releases of its own; set the input releases-url"
fi

folder=$(mktemp -d "$RUNNER_TEMP/sot.XXXXXX")
cd "$folder"

download SHA256SUMS
pinned=$(printf %s "$CHECKSUM" | tr A-F a-f)
found=$(sha256_of SHA256SUMS)
if [ -n "$pinned" ] && [ "$found" != "$pinned" ]; then
  fail "SHA256SUMS has the checksum $found, not the pinned one; check the input checksum"
fi

# A star marks a file that sha256sum read as binary.
listed=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' SHA256SUMS)
[ -n "$listed" ] || fail "SHA256SUMS does not list $archive; choose a release that has it"
download "$archive"
if [ "$(sha256_of "$archive")" != "$listed" ]; then
  fail "$archive does not match its checksum in SHA256SUMS; check the release or its mirror"
fi

if [ "$extension" = zip ]; then unzip -q "$archive"; else tar -xzf "$archive"; fi
# Otherwise later steps could find some other sot further along the PATH.
[ -f "$name/sot" ] || [ -f "$name/sot.exe" ] || fail "$archive has no $name/sot; check the release"
# The runner reads this path itself, so on Windows it keeps the form that the runner gave.
printf '%s\n' "$RUNNER_TEMP/${folder##*/}/$name" >>"$GITHUB_PATH"
