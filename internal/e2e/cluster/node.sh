# The first process of one node's namespaces. It runs containerd, the kubelet, kube-proxy and a NetworkPolicy controller.
source "$(dirname "$0")/lib.sh"
number=$1 name=node$1 folder=$state/node$1
cd "$folder"

# The programs have these paths compiled in, so each node gets folders of its own there.
mount_own_folders() {
  local path
  for path in run var/lib var/log; do
    mkdir -p "$path"
    mount --bind "$path" "/$path"
  done
  # Mounts propagate between the kubelet and its pods, and no further up.
  mount --make-rshared /
}

join_bridge() {
  local other
  retry 30 ip link show eth0
  ip address add "$(address_of "$number")/$prefix_length" dev eth0
  ip link set eth0 up
  # The control plane forwards nothing. The route is there because kube-proxy needs one for Services.
  ip route add default via "$control_address"
  for other in $(seq "$NODES"); do
    ((other == number)) || ip route add "$(pod_range_of "$other")" via "$(address_of "$other")"
  done
  echo 1 >/proc/sys/net/ipv4/ip_forward
  echo 1 >/proc/sys/net/ipv6/conf/all/forwarding
}

configure() {
  mkdir cni
  cat >cni/pods.conflist <<END
{"cniVersion": "1.0.0", "name": "pods", "plugins": [{"type": "ptp",
  "ipam": {"type": "host-local", "subnet": "$(pod_range_of "$number")", "routes": [{"dst": "$anywhere"}]}}]}
END
  # Lower OOM scores and higher file limits need CAP_SYS_RESOURCE, which the machine may withhold. So all three leave them alone.
  cat >containerd.toml <<END
version = 2
root = "$folder/containerd"
state = "$folder/run/containerd"
disabled_plugins = ["io.containerd.internal.v1.opt", "io.containerd.snapshotter.v1.aufs"]
grpc.address = "$folder/containerd.sock"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "registry.k8s.io/pause:3.10"
restrict_oom_score_adj = true
cni = {bin_dir = "$cache/debian/usr/lib/cni", conf_dir = "$folder/cni"}
END
  cat >kubelet.yaml <<END
apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
containerRuntimeEndpoint: unix://$folder/containerd.sock
authentication: {x509: {clientCAFile: $state/ca.crt}}
cgroupDriver: cgroupfs
failSwapOn: false
clusterDNS: ["$dns_address"]
clusterDomain: $DOMAIN
resolvConf: ""
oomScoreAdj: 0
maxOpenFiles: $(ulimit -Hn)
volumePluginDir: $folder/flex
# A full disk must not cost an image, which could not be pulled again.
imageGCHighThresholdPercent: 100
evictionHard: {nodefs.available: "0%", imagefs.available: "0%"}
END
  cat >proxy.yaml <<END
apiVersion: kubeproxy.config.k8s.io/v1alpha1
kind: KubeProxyConfiguration
clientConnection: {kubeconfig: $state/admin.conf}
mode: iptables
clusterCIDR: "$pod_range"
oomScoreAdj: 0
conntrack: {maxPerCore: 0, min: 0, tcpEstablishedTimeout: 0s, tcpCloseWaitTimeout: 0s}
END
}

isolate "$name"
mount_own_folders
join_bridge
configure

containerd --config containerd.toml >containerd.log 2>&1 &
retry 400 test -e "$state/serving"
kubelet --config kubelet.yaml --kubeconfig "$state/admin.conf" --node-ip "$(address_of "$number")" \
  --node-labels "topology.kubernetes.io/zone=zone$number" >kubelet.log 2>&1 &
retry 300 kubectl get node "$name"
kube-proxy --config proxy.yaml >proxy.log 2>&1 &
if [[ $FAMILY == IPv4 ]]; then
  kube-router --kubeconfig "$state/admin.conf" --hostname-override "$name" --service-cluster-ip-range "$service_range" \
    --run-firewall --run-router=false --run-service-proxy=false --enable-cni=false --health-port 0 >policies.log 2>&1 &
fi
stay
