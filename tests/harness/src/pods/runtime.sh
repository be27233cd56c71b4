# After confine.sh: what runc needs.

# In its cgroup namespace, these mounts show only the host's own cgroups.
umount --recursive /sys/fs/cgroup
mount -t tmpfs tmpfs /sys/fs/cgroup
while IFS=: read -r _ controllers _; do
  case $controllers in
  '') continue ;;
  name=*) options=none,$controllers ;;
  *) options=$controllers ;;
  esac
  mkdir "/sys/fs/cgroup/${controllers#name=}"
  mount -t cgroup -o "$options" cgroup "/sys/fs/cgroup/${controllers#name=}"
done </proc/self/cgroup

# These settings belong to the test's own network, and the bridge plugin changes them.
mount --bind /proc/sys/net /proc/sys/net
mount -o remount,bind,rw /proc/sys/net

# The files of the one image.
mkdir -p /run/image/rootfs/bin /run/image/rootfs/etc
mkdir -m 1777 /run/image/rootfs/tmp
cp "$(command -v busybox-static)" /run/image/rootfs/bin/busybox
/run/image/rootfs/bin/busybox --install /run/image/rootfs/bin
