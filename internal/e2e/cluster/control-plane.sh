# The first process of the cluster's namespaces. It runs Kubernetes' control plane, and the nodes on a bridge.
source "$(dirname "$0")/lib.sh"
cd "$state"
export KUBECONFIG=$state/admin.conf HOME=$state

make_keys() {
  issue() { openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 30 -keyout "$1.key" -out "$1.crt" "${@:2}"; }
  local leaf=(-CA ca.crt -CAkey ca.key -addext basicConstraints=CA:FALSE)
  issue ca -subj /CN=ca
  issue admin -subj /CN=admin/O=system:masters "${leaf[@]}"
  issue server -subj /CN=server "${leaf[@]}" -addext "subjectAltName=IP:$control_address,IP:${services}1,DNS:kubernetes.default.svc"
  cat >admin.conf <<END
apiVersion: v1
kind: Config
current-context: test
contexts: [{name: test, context: {cluster: test, user: admin}}]
clusters: [{name: test, cluster: {server: "$server_url", certificate-authority: $state/ca.crt}}]
users: [{name: admin, user: {client-certificate: $state/admin.crt, client-key: $state/admin.key}}]
END
}

make_bridge() {
  ip link add br0 type bridge
  ip address add "$control_address/$prefix_length" dev br0
  ip link set br0 up
  # This namespace has no rules, so its bridge need not ask them.
  [[ ! -d /proc/sys/net/bridge ]] || echo 0 | tee /proc/sys/net/bridge/bridge-nf-call-ip{,6}tables >/dev/null
  # No name is ever asked of the machine's own DNS server.
  echo 'nameserver 127.0.0.1' >resolv.conf
  mount --bind resolv.conf /etc/resolv.conf
}

start_node() {
  local name=node$1 controller
  mkdir "$name"
  (
    for controller in "${cgroup_controllers[@]}"; do
      make_cgroup "/sys/fs/cgroup/$controller/$name"
      echo $BASHPID >"/sys/fs/cgroup/$controller/$name/cgroup.procs"
    done
    exec "${own_namespaces[@]}" bash "$scripts/node.sh" "$1"
  ) >"$name/init.log" 2>&1 &
  retry 30 test -s "$name/pid"
  ip link add "$name" type veth peer name eth0 netns "$(<"$name/pid")"
  ip link set "$name" master br0 up
  ip route add "$(pod_range_of "$1")" via "$(address_of "$1")"
}

isolate control
make_bridge
make_keys

etcd --data-dir etcd --unsafe-no-fsync >etcd.log 2>&1 &
kube-apiserver --etcd-servers http://127.0.0.1:2379 --advertise-address "$control_address" \
  --service-cluster-ip-range "$service_range" --feature-gates "$FEATURE_GATES" --authorization-mode RBAC --allow-privileged \
  --tls-cert-file server.crt --tls-private-key-file server.key --client-ca-file ca.crt \
  --service-account-issuer https://kubernetes.default.svc --service-account-key-file server.crt \
  --service-account-signing-key-file server.key \
  --kubelet-client-certificate admin.crt --kubelet-client-key admin.key --kubelet-preferred-address-types InternalIP \
  >apiserver.log 2>&1 &
for node in $(seq "$NODES"); do start_node "$node"; done

retry 300 kubectl get --raw /readyz
kube-controller-manager --kubeconfig admin.conf --leader-elect=false --secure-port 0 --feature-gates "$FEATURE_GATES" \
  --root-ca-file ca.crt --service-account-private-key-file server.key --flex-volume-plugin-dir "$state/flex" \
  >controller-manager.log 2>&1 &
kube-scheduler --kubeconfig admin.conf --leader-elect=false --secure-port 0 >scheduler.log 2>&1 &
touch serving
stay
