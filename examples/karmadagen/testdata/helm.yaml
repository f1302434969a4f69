# The least that runs of a control plane with the Helm chart's names. The tests add its root Secret.
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: etcd, namespace: karmada-system, labels: {app.kubernetes.io/managed-by: Helm}}
spec:
  serviceName: etcd
  selector: {matchLabels: {app: etcd}}
  template:
    metadata: {labels: {app: etcd}}
    spec:
      containers:
      - name: etcd
        image: registry.k8s.io/etcd:3.6.6-0
        command: [/usr/local/bin/etcd, --data-dir, /var/lib/etcd, --log-level=info, --client-cert-auth=true,
          --listen-client-urls, "https://0.0.0.0:2379", --advertise-client-urls, "https://etcd-client.karmada-system.svc.cluster.local:2379",
          --cert-file=/etc/kubernetes/pki/etcd/karmada.crt, --key-file=/etc/kubernetes/pki/etcd/karmada.key,
          --trusted-ca-file=/etc/kubernetes/pki/etcd/server-ca.crt]
        volumeMounts: [{name: keys, mountPath: /etc/kubernetes/pki/etcd}, {name: etcd-data, mountPath: /var/lib/etcd}]
      volumes: [{name: keys, secret: {secretName: karmada-cert}}, {name: etcd-data, emptyDir: {}}]
---
apiVersion: v1
kind: Service
metadata: {name: etcd-client, namespace: karmada-system, labels: {app.kubernetes.io/managed-by: Helm}}
spec: {selector: {app: etcd}, ports: [{port: 2379}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-apiserver, namespace: karmada-system, labels: {app.kubernetes.io/managed-by: Helm}}
spec:
  selector: {matchLabels: {app: karmada-apiserver}}
  template:
    metadata: {labels: {app: karmada-apiserver}}
    spec:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: karmada-apiserver}}}
      containers:
      - name: karmada-apiserver
        image: registry.k8s.io/kube-apiserver:v1.35.2
        command: [kube-apiserver, --secure-port=5443, "--authorization-mode=Node,RBAC", --runtime-config=, --event-ttl=2h,
          "--etcd-servers=https://etcd-client.karmada-system.svc.cluster.local:2379", --etcd-cafile=/etc/etcd/pki/server-ca.crt,
          --etcd-certfile=/etc/etcd/pki/karmada.crt, --etcd-keyfile=/etc/etcd/pki/karmada.key,
          --client-ca-file=/etc/kubernetes/pki/server-ca.crt, --service-cluster-ip-range=10.96.0.0/12,
          --tls-cert-file=/etc/kubernetes/pki/karmada.crt, --tls-private-key-file=/etc/kubernetes/pki/karmada.key,
          "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
          --service-account-key-file=/etc/kubernetes/pki/karmada.key, --service-account-signing-key-file=/etc/kubernetes/pki/karmada.key]
        readinessProbe: {httpGet: {path: /readyz, port: 5443, scheme: HTTPS}, periodSeconds: 1}
        volumeMounts: [{name: keys, mountPath: /etc/kubernetes/pki}, {name: keys, mountPath: /etc/etcd/pki}]
      volumes: [{name: keys, secret: {secretName: karmada-cert}}]
---
apiVersion: v1
kind: Service
metadata: {name: karmada-apiserver, namespace: karmada-system, labels: {app.kubernetes.io/managed-by: Helm}}
spec: {selector: {app: karmada-apiserver}, ports: [{port: 5443}]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-kube-controller-manager, namespace: karmada-system, labels: {app.kubernetes.io/managed-by: Helm}}
spec:
  replicas: 0
  selector: {matchLabels: {app: kube-controller-manager}}
  template:
    metadata: {labels: {app: kube-controller-manager}}
    spec:
      containers:
      - name: kube-controller-manager
        image: registry.k8s.io/kube-controller-manager:v1.35.2
        command: [kube-controller-manager, --kubeconfig=/etc/kubeconfig,
          --cluster-signing-cert-file=/etc/karmada/pki/server-ca.crt, --cluster-signing-key-file=/etc/karmada/pki/server-ca.key]
        volumeMounts: [{name: keys, mountPath: /etc/karmada/pki}]
      volumes: [{name: keys, secret: {secretName: karmada-cert}}]
