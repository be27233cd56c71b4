# Packs an image of busybox and some of this machine's programs, with their libraries.
# Arguments: the archive to write, the image's name, its user, and the programs. The first is the
# entrypoint.
set -eu
archive=$1 name=$2 user=$3
shift 3
cd "$(mktemp -d)"
mkdir -p rootfs/bin rootfs/usr/local/bin
cp "$(command -v busybox-static)" rootfs/bin/busybox
ln -s busybox rootfs/bin/sh
for program; do
  cp --dereference "$program" rootfs/usr/local/bin/
  ldd "$program" | grep -o '/[^ ]*' | xargs -r cp --dereference --parents -t rootfs
done
chmod -R a+rX rootfs
pack_image "$archive" "$name" "\"User\": \"$user\", \"Entrypoint\": [\"${1##*/}\"]"
rm -r "$PWD"
