#!/bin/sh
# Runs a command in another root, from a mount namespace of its own. The paths are the same there.
# Usage: enter.sh ROOT PATH... -- COMMAND...
set -eu
root=$1 users_path=$PATH PATH=/usr/bin:/bin:/usr/sbin:/sbin
shift
mount -t tmpfs none "$root/tmp"
while [ "$1" != -- ]; do
    if [ -d "$1" ]; then mkdir -p "$root$1"; else touch "$root$1"; fi
    mount --rbind "$1" "$root$1"
    shift
done
shift
exec chroot "$root" env -C "$PWD" PATH="$users_path" "$@"
