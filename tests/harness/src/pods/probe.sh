# After runtime.sh: fails if the kernel cannot give a pod its network or its container.
ip link add probe-bridge type bridge
ip link add probe-veth type veth
cd /run/image
runc spec
sed -i 's/"terminal": true/"terminal": false/; s/"sh"$/"true"/; /"rlimits"/,/\]/d' config.json
runc run probe
