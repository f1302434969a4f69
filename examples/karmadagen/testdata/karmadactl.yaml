# A control plane with karmadactl's names, on an external etcd, which its user has changed in many ways. The tests add its root Secret.
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-apiserver, namespace: karmada-system, labels: {karmada.io/bootstrapping: app-defaults}}
spec:
  replicas: 3
  template:
    metadata:
      labels: {app: karmada-apiserver, team: platform}
      annotations: {kubectl.kubernetes.io/restartedAt: "2026-01-01", example.com/scrape: "true"}
    spec:
      hostNetwork: true
      priorityClassName: system-node-critical
      imagePullSecrets: [{name: mirror}]
      nodeSelector: {pool: control}
      tolerations: [{effect: NoExecute, operator: Exists}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: topology.kubernetes.io/zone
            labelSelector: {matchExpressions: [{key: app, operator: In, values: [karmada-apiserver]}]}
      containers:
      - name: karmada-apiserver
        image: mirror.example.com/kube-apiserver:v1.34.3
        command: [kube-apiserver, --apiserver-count=3, --v=4, --profiling, --feature-gates=WatchList=true,
          "--etcd-servers=https://etcd.example.com:2379", --etcd-prefix=/registry/karmada, --etcd-cafile=/etc/karmada/pki/etcd-ca.crt,
          --etcd-certfile=/etc/karmada/pki/etcd-client.crt, --etcd-keyfile=/etc/karmada/pki/etcd-client.key,
          --tls-cert-file=/etc/karmada/pki/karmada.crt, --service-cluster-ip-range=10.200.0.0/16,
          "--service-account-issuer=https://kubernetes.default.svc.corp.test",
          --service-account-signing-key-file=/etc/karmada/pki/karmada.key, --kubelet-certificate-authority=/etc/karmada/pki/other.crt]
        args: [--encryption-provider-config, /etc/karmada/encryption/config.yaml, --api-audiences=a, --api-audiences=b]
        env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}, {name: GOMEMLIMIT, value: 1GiB}]
        resources: {requests: {cpu: "2"}}
        securityContext: {runAsUser: 1000}
        volumeMounts: [{name: keys, mountPath: /etc/karmada/pki}, {name: encryption, mountPath: /etc/karmada/encryption}]
      volumes: [{name: keys, secret: {secretName: karmada-cert}}, {name: encryption, secret: {secretName: encryption}}]
---
apiVersion: v1
kind: Service
metadata: {name: karmada-apiserver, namespace: karmada-system}
spec: {type: NodePort, selector: {app: karmada-apiserver}, ports: [{port: 5443, nodePort: 32443}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: servers, namespace: karmada-system}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: karmada-apiserver}}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: kube-controller-manager, namespace: karmada-system, labels: {karmada.io/bootstrapping: app-defaults}}
spec:
  template:
    spec:
      priorityClassName: system-node-critical
      containers:
      - name: kube-controller-manager
        image: registry.k8s.io/kube-controller-manager:v1.34.3
        command: [kube-controller-manager, "--controllers=namespace,garbagecollector", --leader-elect-resource-namespace=karmada-system,
          --cluster-signing-cert-file=/etc/karmada/pki/signer.crt, --cluster-signing-key-file=/etc/karmada/pki/signer.key]
        volumeMounts: [{name: keys, mountPath: /etc/karmada/pki}]
      volumes: [{name: keys, secret: {secretName: karmada-cert, items: [{key: ca.crt, path: signer.crt}, {key: ca.key, path: signer.key}]}}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-controller-manager, namespace: karmada-system, labels: {karmada.io/bootstrapping: app-defaults}}
spec:
  template:
    spec:
      containers:
      - name: karmada-controller-manager
        image: docker.io/karmada/karmada-controller-manager:v1.17.1
        command: [/bin/karmada-controller-manager, "--metrics-bind-address=$(POD_IP):8080", --feature-gates=Failover=true]
      - {name: proxy, image: "example.com/proxy:v1"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-scheduler, namespace: karmada-system, labels: {karmada.io/bootstrapping: app-defaults}}
spec:
  template:
    spec:
      containers:
      - {name: karmada-scheduler, image: "docker.io/karmada/karmada-scheduler:latest", command: [/bin/karmada-scheduler]}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: karmada-scheduler-estimator-member1, namespace: karmada-system}
spec:
  template:
    spec:
      containers:
      - {name: estimator, image: "docker.io/karmada/karmada-scheduler-estimator:v1.17.1", command: [/bin/karmada-scheduler-estimator]}
