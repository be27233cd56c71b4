# The first step of a host's boot: it shields the machine. It runs in the host's folder, as process
# 1 of new namespaces. Arguments: the node's name, its address, and the folder that stays writable.
set -eu
name=$1 address=$2 scratch=$3
[ $$ = 1 ]

echo "$name" >/proc/sys/kernel/hostname
ip address replace "$address/32" dev lo

# The machine's files, cgroups and kernel settings become read-only. With `bind`, a remount changes
# only this namespace's view. A mount that another one hides cannot be reached.
mount --bind /proc/sys /proc/sys
findmnt --list --noheadings --output TARGET | sort -u | while read -r target; do
  if [ "$target" != /proc ] && [ "$target" != "$scratch" ] && mountpoint -q "$target"; then
    mount -o remount,bind,ro "$target"
  fi
done
for folder in /run /var/lib /var/log; do mount -t tmpfs tmpfs $folder; done

# A kubelet does not start without these values, so it reads them from copies.
for setting in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
  kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
  copy=$(mktemp -p /run)
  echo "${setting#*=}" >"$copy"
  mount --bind "$copy" "/proc/sys/${setting%=*}"
done
