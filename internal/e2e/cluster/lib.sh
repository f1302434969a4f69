# What the scripts of the test cluster share. docs/project/testing.md describes the cluster.
set -euo pipefail

scripts=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cache=$(readlink -f "$scripts/../../..")/.cache
# state holds one cluster's keys, logs, nodes and volumes. The path is short, since sockets live below it.
state=/var/tmp/karmadagen-${CLUSTER:=main}
PATH=$cache/bin:$cache/debian/bin:$cache/debian/usr/bin:$cache/debian/usr/sbin:$PATH:/usr/sbin:/sbin

: "${NODES:=3}" "${FAMILY:=IPv4}" "${DOMAIN:=cluster.local}" "${FEATURE_GATES:=}"
export CLUSTER NODES FAMILY DOMAIN FEATURE_GATES

# These addresses exist only inside the cluster's own network namespaces.
if [[ $FAMILY == IPv6 ]]; then
  machines=fd00:30:: prefix_length=64 anywhere=::/0
  services=fd00:96:: service_range=fd00:96::/112 pod_range=fd00:244::/32
  server_url="https://[${machines}1]:6443"
  pod_range_of() { echo "fd00:244:$1::/64"; }
else
  machines=172.30.0. prefix_length=24 anywhere=0.0.0.0/0
  services=10.96.0. service_range=10.96.0.0/16 pod_range=10.244.0.0/16
  server_url=https://${machines}1:6443
  pod_range_of() { echo "10.244.$1.0/24"; }
fi
control_address=${machines}1
dns_address=${services}10
address_of() { echo "${machines}1$1"; }

cgroup_controllers=(cpu cpuacct cpuset memory devices freezer blkio pids systemd)
own_namespaces=(unshare --net --mount --pid --uts --ipc --cgroup --fork)

# retry SECONDS COMMAND... runs the command until it succeeds.
retry() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { echo "error: timed out: $*" >&2; return 1; }
    sleep 0.3
  done
}

# make_cgroup FOLDER makes one that processes can join. A new cpuset has no CPUs until it is given some.
make_cgroup() {
  mkdir "$1"
  if [[ $1 == */cpuset/* ]]; then
    cat "$1/../cpuset.cpus" >"$1/cpuset.cpus"
    cat "$1/../cpuset.mems" >"$1/cpuset.mems"
  fi
}

# isolate NAME finishes new namespaces, so that what runs in them cannot change the machine.
# It leaves the process's ID, as its parent sees it, in the file pid of the present folder.
isolate() {
  local pid controller setting
  read -r pid _ </proc/self/stat
  cut -d' ' -f22 "/proc/$pid/stat" >started
  mount -t proc proc /proc
  hostname "$1"

  # Only this namespace's part of each cgroup hierarchy shows.
  umount -R /sys/fs/cgroup
  mount -t tmpfs -o mode=755 none /sys/fs/cgroup
  for controller in "${cgroup_controllers[@]}"; do
    mkdir "/sys/fs/cgroup/$controller"
    mount -t cgroup -o "${controller/systemd/none,name=systemd}" cgroup "/sys/fs/cgroup/$controller"
  done

  # The kernel's settings are read-only, but for the network's, which belong to the namespace.
  mount --bind /proc/sys /proc/sys
  mount --bind /proc/sys/net /proc/sys/net
  mount -o remount,bind,ro /proc/sys
  mount -o remount,bind,ro /sys
  # The kubelet insists on writing these, so it gets copies.
  mkdir sysctl
  for setting in vm/overcommit_memory vm/panic_on_oom kernel/panic kernel/panic_on_oops kernel/keys/root_max{keys,bytes}; do
    cat "/proc/sys/$setting" >"sysctl/${setting//\//.}"
    mount --bind "sysctl/${setting//\//.}" "/proc/sys/$setting"
  done

  ip link set lo up
  # No address is in use twice, and checking would delay each by a second.
  echo 0 >/proc/sys/net/ipv6/conf/default/accept_dad
  echo "$pid" >pid
}

# stay keeps a namespace's first process alive, and lets it collect orphans.
stay() {
  while :; do
    sleep 3600 &
    wait $! || true
  done
}
