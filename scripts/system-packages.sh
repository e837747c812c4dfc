#!/bin/sh
# Install whichever of the named Debian packages are missing or, without the right to, print the command that does.
set -eu

command -v dpkg-query >/dev/null || exit 0  # Other systems: `nodegraph doctor` says what is missing.

missing=
for package; do
    dpkg-query --show --showformat '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
[ -n "$missing" ] || exit 0

install="apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends$missing"
if [ "$(id -u)" = 0 ]; then
    sh -c "$install"
elif sudo -n true 2>/dev/null; then
    sudo sh -c "$install"
else
    printf 'Some system packages are missing. Run this, then try again:\n\n    %s\n\n' \
        "sudo apt-get update && sudo apt-get install$missing" >&2
    exit 1
fi
