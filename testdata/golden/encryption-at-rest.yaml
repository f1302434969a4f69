---
apiVersion: v1
data:
  apiserver.crt:
    issuer: CN=karmada
    names:
    - "127.0.0.1"
    - "::1"
    - demo-karmada-apiserver
    - demo-karmada-apiserver.tenant-a
    - demo-karmada-apiserver.tenant-a.svc
    - demo-karmada-apiserver.tenant-a.svc.cluster.local
    - kubernetes
    - kubernetes.default
    - kubernetes.default.svc
    - kubernetes.default.svc.cluster.local
    - localhost
    subject: CN=karmada-apiserver
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  apiserver.key: "(private key)"
  ca.crt:
    issuer: CN=karmada
    subject: CN=karmada
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  ca.key: "(private key)"
  estimator-client.crt:
    issuer: CN=karmada
    subject: CN=karmada-estimator-client
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  estimator-client.key: "(private key)"
  etcd-ca.crt:
    issuer: CN=karmada-etcd-ca
    subject: CN=karmada-etcd-ca
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  etcd-ca.key: "(private key)"
  front-proxy-ca.crt:
    issuer: CN=front-proxy-ca
    subject: CN=front-proxy-ca
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  front-proxy-ca.key: "(private key)"
  front-proxy-client.crt:
    issuer: CN=front-proxy-ca
    subject: CN=front-proxy-client
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  front-proxy-client.key: "(private key)"
  karmada.crt:
    issuer: CN=karmada
    names:
    - demo-karmada-aggregated-apiserver.karmada-system.svc
    - demo-karmada-aggregated-apiserver.tenant-a.svc
    - demo-karmada-aggregated-apiserver.tenant-a.svc.cluster.local
    - demo-karmada-metrics-adapter.karmada-system.svc
    - demo-karmada-metrics-adapter.tenant-a.svc
    - demo-karmada-metrics-adapter.tenant-a.svc.cluster.local
    - demo-karmada-search.karmada-system.svc
    - demo-karmada-search.tenant-a.svc
    - demo-karmada-search.tenant-a.svc.cluster.local
    subject: CN=karmada-aggregated-apiserver
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  karmada.key: "(private key)"
  plane.json:
    dnsDomain: cluster.local
    format: 2
    keys: {}
    leastPrivilege: true
    localEtcd:
      dataDir: bb4ec503e63722cb
      members: 1
      storage:
        emptyDir: {}
    name: demo
    namespace: tenant-a
    service:
      type: ClusterIP
    serviceSubnet: "10.96.0.0/12"
    stores:
      karmadaAPIServer:
        encrypted: true
        hosts:
        - "5e0ed31bb91ef530"
        local: true
        prefix: f0ebb72e404194cc
        prefixText: /registry
      karmadaAggregatedAPIServer:
        hosts:
        - "5e0ed31bb91ef530"
        local: true
        prefix: f0ebb72e404194cc
        prefixText: /registry
    versions:
      etcd: "3.6.6-0"
      karmadaAPIServer: v1.35.2
      karmadaAggregatedAPIServer: v1.18.2
      karmadaControllerManager: v1.18.2
      karmadaMetricsAdapter: v1.18.2
      karmadaScheduler: v1.18.2
      karmadaWebhook: v1.18.2
      kubeControllerManager: v1.35.2
  sa.key: "(private key)"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-cert
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  etcd-ca.crt:
    issuer: CN=karmada-etcd-ca
    subject: CN=karmada-etcd-ca
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  etcd-ca.key: "(private key)"
  etcd-client.crt:
    issuer: CN=karmada-etcd-ca
    subject: CN=karmada-etcd-client
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  etcd-client.key: "(private key)"
  etcd-peer.crt:
    issuer: CN=karmada-etcd-ca
    names:
    - "*.demo-karmada-etcd.tenant-a.svc.cluster.local"
    - demo-karmada-etcd.tenant-a.svc.cluster.local
    subject: CN=karmada-etcd-peer
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  etcd-peer.key: "(private key)"
  etcd-server.crt:
    issuer: CN=karmada-etcd-ca
    names:
    - "*.demo-karmada-etcd.tenant-a.svc.cluster.local"
    - "127.0.0.1"
    - "::1"
    - demo-karmada-etcd-client
    - demo-karmada-etcd-client.tenant-a
    - demo-karmada-etcd-client.tenant-a.svc
    - demo-karmada-etcd-client.tenant-a.svc.cluster.local
    - demo-karmada-etcd.tenant-a.svc.cluster.local
    - localhost
    subject: CN=karmada-etcd-server
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  etcd-server.key: "(private key)"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-etcd-cert
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  tls.crt:
    issuer: CN=karmada
    names:
    - demo-karmada-webhook
    - demo-karmada-webhook.tenant-a
    - demo-karmada-webhook.tenant-a.svc
    - demo-karmada-webhook.tenant-a.svc.cluster.local
    subject: CN=karmada-webhook
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
  tls.key: "(private key)"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-webhook-cert
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:admin,O=system:masters
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-admin-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:karmada:karmada-aggregated-apiserver
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-aggregated-apiserver-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:karmada:karmada-metrics-adapter
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-metrics-adapter-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:karmada:karmada-webhook
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-webhook-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:kube-controller-manager
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-kube-controller-manager-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:karmada:karmada-controller-manager,O=system:masters
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-controller-manager-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
data:
  karmada.config:
    issuer: CN=karmada
    server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
    subject: CN=system:karmada:karmada-scheduler
    validity: "2029-12-31T23:50:00Z to 2031-01-01T00:00:00Z"
kind: Secret
metadata:
  annotations:
    argocd.argoproj.io/compare-options: IgnoreExtraneous
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-scheduler-config
  namespace: tenant-a
type: Opaque
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: etcd
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-etcd
  namespace: tenant-a
spec:
  clusterIP: None
  ports:
  - name: client
    port: 2379
    protocol: TCP
    targetPort: 2379
  - name: server
    port: 2380
    protocol: TCP
    targetPort: 2380
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: etcd
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: etcd
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-etcd-client
  namespace: tenant-a
spec:
  ports:
  - name: client
    port: 2379
    protocol: TCP
    targetPort: 2379
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: etcd
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-apiserver
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-apiserver
  namespace: tenant-a
spec:
  ports:
  - name: client
    port: 5443
    protocol: TCP
    targetPort: 5443
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: karmada-apiserver
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-aggregated-apiserver
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-aggregated-apiserver
  namespace: tenant-a
spec:
  ports:
  - port: 443
    protocol: TCP
    targetPort: 8443
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: karmada-aggregated-apiserver
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-metrics-adapter
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-metrics-adapter
  namespace: tenant-a
spec:
  ports:
  - port: 443
    protocol: TCP
    targetPort: 8443
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: karmada-metrics-adapter
  type: ClusterIP
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-webhook
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-webhook
  namespace: tenant-a
spec:
  ports:
  - port: 443
    protocol: TCP
    targetPort: 8443
  selector:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/name: karmada-webhook
  type: ClusterIP
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: etcd
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-etcd
  namespace: tenant-a
spec:
  minReadySeconds: 15
  podManagementPolicy: Parallel
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: etcd
  serviceName: demo-karmada-etcd
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: etcd
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: etcd
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /usr/local/bin/etcd
        - --name=$(KARMADA_ETCD_NAME)
        - --advertise-client-urls=https://demo-karmada-etcd-client.tenant-a.svc.cluster.local:2379
        - --cert-file=/etc/karmada/pki/etcd/etcd-server.crt
        - --client-cert-auth=true
        - --data-dir=/var/lib/etcd
        - --initial-advertise-peer-urls=https://$(KARMADA_ETCD_NAME).demo-karmada-etcd.tenant-a.svc.cluster.local:2380
        - --initial-cluster=demo-karmada-etcd-0=https://demo-karmada-etcd-0.demo-karmada-etcd.tenant-a.svc.cluster.local:2380
        - --key-file=/etc/karmada/pki/etcd/etcd-server.key
        - --listen-client-urls=https://0.0.0.0:2379
        - --listen-metrics-urls=http://0.0.0.0:2381
        - --listen-peer-urls=https://0.0.0.0:2380
        - --snapshot-count=10000
        - --trusted-ca-file=/etc/karmada/pki/etcd/etcd-ca.crt
        - --peer-cert-file=/etc/karmada/pki/etcd/etcd-peer.crt
        - --peer-client-cert-auth=true
        - --peer-key-file=/etc/karmada/pki/etcd/etcd-peer.key
        - --peer-trusted-ca-file=/etc/karmada/pki/etcd/etcd-ca.crt
        - --peer-skip-client-san-verification=true
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        - name: KARMADA_ETCD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: ETCD_INITIAL_CLUSTER_STATE
          valueFrom:
            configMapKeyRef:
              key: initial-cluster-state
              name: demo-karmada-etcd-state
              optional: true
        image: registry.k8s.io/etcd:3.6.6-0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /livez?exclude=serializable_read
            port: 2381
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: etcd
        ports:
        - containerPort: 2379
          name: client
          protocol: TCP
        - containerPort: 2380
          name: server
          protocol: TCP
        - containerPort: 2381
          name: metrics
          protocol: TCP
        readinessProbe:
          failureThreshold: 10
          httpGet:
            path: /readyz
            port: 2381
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /livez?exclude=serializable_read
            port: 2381
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /var/lib/etcd
          name: etcd-data
        - mountPath: /etc/karmada/pki/etcd
          name: etcd-cert
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - name: etcd-cert
        secret:
          defaultMode: 288
          items:
          - key: etcd-ca.crt
            path: etcd-ca.crt
          - key: etcd-server.crt
            path: etcd-server.crt
          - key: etcd-server.key
            path: etcd-server.key
          - key: etcd-peer.crt
            path: etcd-peer.crt
          - key: etcd-peer.key
            path: etcd-peer.key
          secretName: demo-karmada-etcd-cert
      - emptyDir: {}
        name: etcd-data
  updateStrategy:
    type: OnDelete
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    karmadagen/signers: ca=ddc5b526f080697b,front-proxy-ca=c611225f2239cfbe,etcd-ca=bc31cb7356357d39,sa=f782688fb69f6de3
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-apiserver
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-apiserver
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-apiserver
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/generated-checksum: "70b4d41812dce5e4"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-apiserver
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-apiserver
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - kube-apiserver
        - --allow-privileged=true
        - --authorization-mode=Node,RBAC
        - --bind-address=0.0.0.0
        - --client-ca-file=/etc/karmada/pki/ca.crt
        - --disable-admission-plugins=StorageObjectInUseProtection,ServiceAccount
        - --enable-admission-plugins=NodeRestriction
        - --enable-bootstrap-token-auth=true
        - --endpoint-reconciler-type=none
        - --max-mutating-requests-inflight=500
        - --max-requests-inflight=1500
        - --proxy-client-cert-file=/etc/karmada/pki/front-proxy-client.crt
        - --proxy-client-key-file=/etc/karmada/pki/front-proxy-client.key
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-client-ca-file=/etc/karmada/pki/front-proxy-ca.crt
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-username-headers=X-Remote-User
        - --secure-port=5443
        - --service-account-issuer=https://kubernetes.default.svc.cluster.local
        - --service-account-key-file=/etc/karmada/pki/sa.key
        - --service-account-signing-key-file=/etc/karmada/pki/sa.key
        - --service-cluster-ip-range=10.96.0.0/12
        - --shutdown-delay-duration=10s
        - --shutdown-send-retry-after=true
        - --tls-cert-file=/etc/karmada/pki/apiserver.crt
        - --tls-min-version=VersionTLS13
        - --tls-private-key-file=/etc/karmada/pki/apiserver.key
        - --v=2
        - --etcd-servers=https://demo-karmada-etcd-client.tenant-a.svc.cluster.local:2379
        - --etcd-cafile=/etc/karmada/pki/etcd-client/etcd-ca.crt
        - --etcd-certfile=/etc/karmada/pki/etcd-client/etcd-client.crt
        - --etcd-keyfile=/etc/karmada/pki/etcd-client/etcd-client.key
        - --encryption-provider-config=/etc/karmada/encryption/config.yaml
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: registry.k8s.io/kube-apiserver:v1.35.2
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /livez?exclude=etcd
            port: 5443
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: kube-apiserver
        ports:
        - containerPort: 5443
          name: http
          protocol: TCP
        readinessProbe:
          failureThreshold: 10
          httpGet:
            path: /readyz
            port: 5443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            add:
            - NET_BIND_SERVICE
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /livez?exclude=etcd
            port: 5443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/pki
          name: apiserver-cert
          readOnly: true
        - mountPath: /etc/karmada/pki/etcd-client
          name: etcd-client-cert
          readOnly: true
        - mountPath: /etc/karmada/encryption
          name: encryption-config
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 80
      volumes:
      - name: apiserver-cert
        secret:
          defaultMode: 288
          items:
          - key: apiserver.crt
            path: apiserver.crt
          - key: apiserver.key
            path: apiserver.key
          - key: ca.crt
            path: ca.crt
          - key: front-proxy-ca.crt
            path: front-proxy-ca.crt
          - key: front-proxy-client.crt
            path: front-proxy-client.crt
          - key: front-proxy-client.key
            path: front-proxy-client.key
          - key: sa.key
            path: sa.key
          secretName: demo-karmada-cert
      - name: etcd-client-cert
        secret:
          defaultMode: 288
          items:
          - key: etcd-ca.crt
            path: etcd-ca.crt
          - key: etcd-client.crt
            path: etcd-client.crt
          - key: etcd-client.key
            path: etcd-client.key
          secretName: demo-karmada-etcd-cert
      - name: encryption-config
        secret:
          secretName: encryption-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-aggregated-apiserver
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-aggregated-apiserver
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-aggregated-apiserver
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: "07ccc15256388980"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-aggregated-apiserver
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-aggregated-apiserver
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/karmada-aggregated-apiserver
        - --audit-log-maxage=0
        - --audit-log-maxbackup=0
        - --audit-log-path=-
        - --authentication-kubeconfig=/etc/karmada/config/karmada.config
        - --authorization-kubeconfig=/etc/karmada/config/karmada.config
        - --bind-address=0.0.0.0
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --secure-port=8443
        - --tls-cert-file=/etc/karmada/pki/karmada.crt
        - --tls-min-version=VersionTLS13
        - --tls-private-key-file=/etc/karmada/pki/karmada.key
        - --etcd-servers=https://demo-karmada-etcd-client.tenant-a.svc.cluster.local:2379
        - --etcd-cafile=/etc/karmada/pki/etcd-client/etcd-ca.crt
        - --etcd-certfile=/etc/karmada/pki/etcd-client/etcd-client.crt
        - --etcd-keyfile=/etc/karmada/pki/etcd-client/etcd-client.key
        - --client-ca-file=/etc/karmada/pki/ca.crt
        - --requestheader-client-ca-file=/etc/karmada/pki/front-proxy-ca.crt
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-username-headers=X-Remote-User
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: docker.io/karmada/karmada-aggregated-apiserver:v1.18.2
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sleep
              - "10"
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /livez?exclude=etcd
            port: 8443
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: karmada-aggregated-apiserver
        ports:
        - containerPort: 8443
          name: https
          protocol: TCP
        readinessProbe:
          failureThreshold: 10
          httpGet:
            path: /readyz
            port: 8443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /livez?exclude=etcd
            port: 8443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
        - mountPath: /etc/karmada/pki
          name: apiserver-cert
          readOnly: true
        - mountPath: /etc/karmada/pki/etcd-client
          name: etcd-client-cert
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 80
      volumes:
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-aggregated-apiserver-config
      - name: apiserver-cert
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          - key: karmada.crt
            path: karmada.crt
          - key: karmada.key
            path: karmada.key
          - key: front-proxy-ca.crt
            path: front-proxy-ca.crt
          secretName: demo-karmada-cert
      - name: etcd-client-cert
        secret:
          defaultMode: 288
          items:
          - key: etcd-ca.crt
            path: etcd-ca.crt
          - key: etcd-client.crt
            path: etcd-client.crt
          - key: etcd-client.key
            path: etcd-client.key
          secretName: demo-karmada-etcd-cert
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-metrics-adapter
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-metrics-adapter
  namespace: tenant-a
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-metrics-adapter
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: "187150118a68df94"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-metrics-adapter
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-metrics-adapter
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/karmada-metrics-adapter
        - --audit-log-maxage=0
        - --audit-log-maxbackup=0
        - --audit-log-path=-
        - --authentication-kubeconfig=/etc/karmada/config/karmada.config
        - --authorization-kubeconfig=/etc/karmada/config/karmada.config
        - --bind-address=0.0.0.0
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --secure-port=8443
        - --tls-cert-file=/etc/karmada/pki/karmada.crt
        - --tls-min-version=VersionTLS13
        - --tls-private-key-file=/etc/karmada/pki/karmada.key
        - --client-ca-file=/etc/karmada/pki/ca.crt
        - --metrics-bind-address=:8080
        - --requestheader-client-ca-file=/etc/karmada/pki/front-proxy-ca.crt
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-username-headers=X-Remote-User
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: docker.io/karmada/karmada-metrics-adapter:v1.18.2
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sleep
              - "10"
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /livez?exclude=etcd
            port: 8443
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: karmada-metrics-adapter
        ports:
        - containerPort: 8443
          name: https
          protocol: TCP
        - containerPort: 8080
          name: metrics
          protocol: TCP
        readinessProbe:
          failureThreshold: 10
          httpGet:
            path: /readyz
            port: 8443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 5
        resources:
          requests:
            cpu: "100m"
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /livez?exclude=etcd
            port: 8443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
        - mountPath: /etc/karmada/pki
          name: karmada-cert
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 80
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
      volumes:
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-metrics-adapter-config
      - name: karmada-cert
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          - key: karmada.crt
            path: karmada.crt
          - key: karmada.key
            path: karmada.key
          - key: front-proxy-ca.crt
            path: front-proxy-ca.crt
          secretName: demo-karmada-cert
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-webhook
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-webhook
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-webhook
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: "94fb3ab41c2f8141"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-webhook
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-webhook
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/karmada-webhook
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --health-probe-bind-address=:8000
        - --metrics-bind-address=:8080
        - --v=2
        - --bind-address=0.0.0.0
        - --cert-dir=/var/serving-cert
        - --secure-port=8443
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: docker.io/karmada/karmada-webhook:v1.18.2
        imagePullPolicy: IfNotPresent
        lifecycle:
          preStop:
            exec:
              command:
              - /bin/sleep
              - "10"
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /readyz
            port: 8443
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: karmada-webhook
        ports:
        - containerPort: 8080
          name: metrics
          protocol: TCP
        - containerPort: 8000
          name: health
          protocol: TCP
        - containerPort: 8443
          name: https
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 8443
            scheme: HTTPS
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 15
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /readyz
            port: 8443
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /var/serving-cert
          name: cert
          readOnly: true
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      terminationGracePeriodSeconds: 80
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
      volumes:
      - name: cert
        secret:
          defaultMode: 288
          items:
          - key: tls.crt
            path: tls.crt
          - key: tls.key
            path: tls.key
          secretName: demo-karmada-webhook-cert
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-webhook-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: kube-controller-manager
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-kube-controller-manager
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: kube-controller-manager
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: "71db7a115db4f923"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: kube-controller-manager
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: kube-controller-manager
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - kube-controller-manager
        - --allocate-node-cidrs=true
        - --authentication-kubeconfig=/etc/karmada/config/karmada.config
        - --authorization-kubeconfig=/etc/karmada/config/karmada.config
        - --bind-address=0.0.0.0
        - --client-ca-file=/etc/karmada/pki/ca.crt
        - --cluster-cidr=10.244.0.0/16
        - --cluster-name=karmada
        - --cluster-signing-cert-file=/etc/karmada/pki/ca.crt
        - --cluster-signing-key-file=/etc/karmada/pki/ca.key
        - --controllers=namespace,garbagecollector,serviceaccount-token,ttl-after-finished,bootstrapsigner,csrcleaner,csrsigning,clusterrole-aggregation
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --leader-elect=true
        - --node-cidr-mask-size=24
        - --root-ca-file=/etc/karmada/pki/ca.crt
        - --service-account-private-key-file=/etc/karmada/pki/sa.key
        - --service-cluster-ip-range=10.96.0.0/12
        - --use-service-account-credentials=true
        - --v=2
        - --requestheader-client-ca-file=/etc/karmada/pki/front-proxy-ca.crt
        - --requestheader-allowed-names=front-proxy-client
        - --requestheader-extra-headers-prefix=X-Remote-Extra-
        - --requestheader-group-headers=X-Remote-Group
        - --requestheader-username-headers=X-Remote-User
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: registry.k8s.io/kube-controller-manager:v1.35.2
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: kube-controller-manager
        ports:
        - containerPort: 10257
          name: https
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 15
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 10257
            scheme: HTTPS
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/pki
          name: karmada-certs
          readOnly: true
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      volumes:
      - name: karmada-certs
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          - key: ca.key
            path: ca.key
          - key: front-proxy-ca.crt
            path: front-proxy-ca.crt
          - key: sa.key
            path: sa.key
          secretName: demo-karmada-cert
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-kube-controller-manager-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-controller-manager
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-controller-manager
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-controller-manager
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: "9bffe45e945a269b"
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-controller-manager
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-controller-manager
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/karmada-controller-manager
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --health-probe-bind-address=:10357
        - --metrics-bind-address=:8080
        - --v=2
        - --cluster-status-update-frequency=10s
        - --leader-elect-resource-namespace=karmada-system
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: docker.io/karmada/karmada-controller-manager:v1.18.2
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /healthz
            port: 10357
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: karmada-controller-manager
        ports:
        - containerPort: 8080
          name: metrics
          protocol: TCP
        - containerPort: 10357
          name: health
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10357
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 15
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 10357
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
      volumes:
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-controller-manager-config
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/instance: demo
    app.kubernetes.io/managed-by: karmadagen
    app.kubernetes.io/name: karmada-scheduler
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-scheduler
  namespace: tenant-a
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/name: karmada-scheduler
  strategy: {}
  template:
    metadata:
      annotations:
        karmadagen/secrets-checksum: a39c6101b3a9c05f
      labels:
        app.kubernetes.io/instance: demo
        app.kubernetes.io/name: karmada-scheduler
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/instance: demo
                  app.kubernetes.io/name: karmada-scheduler
              topologyKey: kubernetes.io/hostname
            weight: 100
      automountServiceAccountToken: false
      containers:
      - command:
        - /bin/karmada-scheduler
        - --kubeconfig=/etc/karmada/config/karmada.config
        - --health-probe-bind-address=:10351
        - --metrics-bind-address=:8080
        - --v=2
        - --enable-scheduler-estimator=true
        - --leader-elect-resource-namespace=karmada-system
        - --scheduler-estimator-ca-file=/etc/karmada/pki/ca.crt
        - --scheduler-estimator-cert-file=/etc/karmada/pki/estimator-client.crt
        - --scheduler-estimator-key-file=/etc/karmada/pki/estimator-client.key
        env:
        - name: POD_IP
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: status.podIP
        image: docker.io/karmada/karmada-scheduler:v1.18.2
        imagePullPolicy: IfNotPresent
        livenessProbe:
          failureThreshold: 8
          httpGet:
            path: /healthz
            port: 10351
            scheme: HTTP
          periodSeconds: 10
          successThreshold: 1
          timeoutSeconds: 15
        name: karmada-scheduler
        ports:
        - containerPort: 8080
          name: metrics
          protocol: TCP
        - containerPort: 10351
          name: health
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /healthz
            port: 10351
            scheme: HTTP
          periodSeconds: 5
          successThreshold: 1
          timeoutSeconds: 15
        resources: {}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
        startupProbe:
          failureThreshold: 300
          httpGet:
            path: /healthz
            port: 10351
            scheme: HTTP
          periodSeconds: 1
          successThreshold: 1
          timeoutSeconds: 15
        terminationMessagePolicy: FallbackToLogsOnError
        volumeMounts:
        - mountPath: /etc/karmada/pki
          name: karmada-certs
          readOnly: true
        - mountPath: /etc/karmada/config
          name: karmada-config
          readOnly: true
      priorityClassName: system-node-critical
      securityContext:
        fsGroup: 65532
        runAsGroup: 65532
        runAsNonRoot: true
        runAsUser: 65532
        seccompProfile:
          type: RuntimeDefault
      tolerations:
      - key: node-role.kubernetes.io/master
        operator: Exists
      volumes:
      - name: karmada-certs
        secret:
          defaultMode: 288
          items:
          - key: ca.crt
            path: ca.crt
          - key: estimator-client.crt
            path: estimator-client.crt
          - key: estimator-client.key
            path: estimator-client.key
          secretName: demo-karmada-cert
      - name: karmada-config
        secret:
          defaultMode: 288
          items:
          - key: karmada.config
            path: karmada.config
          secretName: demo-karmada-scheduler-config
---
apiVersion: v1
kind: Namespace
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmada-system
spec: {}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    rbac.authorization.kubernetes.io/autoupdate: "true"
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmada.io/system: "true"
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
    kubernetes.io/bootstrapping: rbac-defaults
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
  name: karmada-edit
rules:
- apiGroups:
  - autoscaling.karmada.io
  resources:
  - cronfederatedhpas
  - cronfederatedhpas/status
  - federatedhpas
  - federatedhpas/status
  verbs:
  - create
  - delete
  - deletecollection
  - patch
  - update
- apiGroups:
  - multicluster.x-k8s.io
  resources:
  - serviceexports
  - serviceexports/status
  - serviceimports
  - serviceimports/status
  verbs:
  - create
  - delete
  - deletecollection
  - patch
  - update
- apiGroups:
  - networking.karmada.io
  resources:
  - multiclusteringresses
  - multiclusteringresses/status
  - multiclusterservices
  - multiclusterservices/status
  verbs:
  - create
  - delete
  - deletecollection
  - patch
  - update
- apiGroups:
  - policy.karmada.io
  resources:
  - overridepolicies
  - propagationpolicies
  verbs:
  - create
  - delete
  - deletecollection
  - patch
  - update
- apiGroups:
  - work.karmada.io
  resources:
  - resourcebindings
  - resourcebindings/status
  - works
  - works/status
  verbs:
  - create
  - delete
  - deletecollection
  - patch
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    rbac.authorization.kubernetes.io/autoupdate: "true"
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmada.io/system: "true"
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
    kubernetes.io/bootstrapping: rbac-defaults
    rbac.authorization.k8s.io/aggregate-to-view: "true"
  name: karmada-view
rules:
- apiGroups:
  - autoscaling.karmada.io
  resources:
  - cronfederatedhpas
  - cronfederatedhpas/status
  - federatedhpas
  - federatedhpas/status
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - multicluster.x-k8s.io
  resources:
  - serviceexports
  - serviceexports/status
  - serviceimports
  - serviceimports/status
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - networking.karmada.io
  resources:
  - multiclusteringresses
  - multiclusteringresses/status
  - multiclusterservices
  - multiclusterservices/status
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - policy.karmada.io
  resources:
  - overridepolicies
  - propagationpolicies
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - work.karmada.io
  resources:
  - resourcebindings
  - resourcebindings/status
  - works
  - works/status
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmada.io/system: "true"
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: cluster-proxy-admin
rules:
- apiGroups:
  - cluster.karmada.io
  resources:
  - clusters/proxy
  verbs:
  - "*"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: cluster-proxy-admin
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-proxy-admin
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:admin
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-aggregated-apiserver
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-aggregated-apiserver
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: karmadagen:karmada-aggregated-apiserver
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-aggregated-apiserver
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-aggregated-apiserver:auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-aggregated-apiserver
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-aggregated-apiserver
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-aggregated-apiserver
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-metrics-adapter
rules:
- apiGroups:
  - cluster.karmada.io
  resources:
  - clusters
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-metrics-adapter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: karmadagen:karmada-metrics-adapter
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-metrics-adapter
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-metrics-adapter:auth-delegator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: system:auth-delegator
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-metrics-adapter
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-metrics-adapter
  namespace: kube-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: extension-apiserver-authentication-reader
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-metrics-adapter
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-webhook
rules:
- apiGroups:
  - config.karmada.io
  resources:
  - resourceinterpretercustomizations
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - policy.karmada.io
  resources:
  - federatedresourcequotas
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - policy.karmada.io
  resources:
  - federatedresourcequotas/status
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-webhook
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: karmadagen:karmada-webhook
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-webhook
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-scheduler
  namespace: karmada-system
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - karmada-scheduler
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-scheduler
  namespace: karmada-system
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: karmadagen:karmada-scheduler
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-scheduler
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-scheduler
rules:
- apiGroups:
  - cluster.karmada.io
  resources:
  - clusters
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
- apiGroups:
  - work.karmada.io
  resources:
  - clusterresourcebindings
  - resourcebindings
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - work.karmada.io
  resources:
  - clusterresourcebindings/status
  - resourcebindings/status
  verbs:
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: karmadagen:karmada-scheduler
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: karmadagen:karmada-scheduler
subjects:
- apiGroup: rbac.authorization.k8s.io
  kind: User
  name: system:karmada:karmada-scheduler
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-aggregated-apiserver
  namespace: karmada-system
spec:
  externalName: demo-karmada-aggregated-apiserver.tenant-a.svc
  type: ExternalName
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  labels:
    apiserver: "true"
    app: karmada-aggregated-apiserver
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: v1alpha1.cluster.karmada.io
spec:
  caBundle:
    issuer: CN=karmada
    subject: CN=karmada
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  group: cluster.karmada.io
  groupPriorityMinimum: 2000
  service:
    name: demo-karmada-aggregated-apiserver
    namespace: karmada-system
    port: 443
  version: v1alpha1
  versionPriority: 10
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: demo-karmada-metrics-adapter
  namespace: karmada-system
spec:
  externalName: demo-karmada-metrics-adapter.tenant-a.svc
  type: ExternalName
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: v1beta1.metrics.k8s.io
spec:
  caBundle:
    issuer: CN=karmada
    subject: CN=karmada
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  group: metrics.k8s.io
  groupPriorityMinimum: 100
  service:
    name: demo-karmada-metrics-adapter
    namespace: karmada-system
    port: 443
  version: v1beta1
  versionPriority: 200
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: v1beta1.custom.metrics.k8s.io
spec:
  caBundle:
    issuer: CN=karmada
    subject: CN=karmada
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  group: custom.metrics.k8s.io
  groupPriorityMinimum: 100
  service:
    name: demo-karmada-metrics-adapter
    namespace: karmada-system
    port: 443
  version: v1beta1
  versionPriority: 200
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata:
  labels:
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: v1beta2.custom.metrics.k8s.io
spec:
  caBundle:
    issuer: CN=karmada
    subject: CN=karmada
    validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
  group: custom.metrics.k8s.io
  groupPriorityMinimum: 100
  service:
    name: demo-karmada-metrics-adapter
    namespace: karmada-system
    port: 443
  version: v1beta2
  versionPriority: 200
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  labels:
    app: karmada-webhook
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: mutating-config
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-propagationpolicy
  failurePolicy: Fail
  name: propagationpolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - propagationpolicies
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-clusterpropagationpolicy
  failurePolicy: Fail
  name: clusterpropagationpolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterpropagationpolicies
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-overridepolicy
  failurePolicy: Fail
  name: overridepolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - overridepolicies
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-resourcebinding
  failurePolicy: Fail
  name: resourcebinding.karmada.io
  rules:
  - apiGroups:
    - work.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    resources:
    - resourcebindings
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-clusterresourcebinding
  failurePolicy: Fail
  name: clusterresourcebinding.karmada.io
  rules:
  - apiGroups:
    - work.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    resources:
    - clusterresourcebindings
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-work
  failurePolicy: Fail
  name: work.karmada.io
  rules:
  - apiGroups:
    - work.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - works
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-federatedhpa
  failurePolicy: Fail
  name: autoscaling.karmada.io
  rules:
  - apiGroups:
    - autoscaling.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - federatedhpas
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/mutate-multiclusterservice
  failurePolicy: Fail
  name: multiclusterservice.karmada.io
  rules:
  - apiGroups:
    - networking.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - multiclusterservices
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  labels:
    app: karmada-webhook
    app.kubernetes.io/managed-by: karmadagen
    karmadagen/managed-by: karmadagen
    karmadagen/plane: demo
  name: validating-config
webhooks:
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-propagationpolicy
  failurePolicy: Fail
  name: propagationpolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - propagationpolicies
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-clusterpropagationpolicy
  failurePolicy: Fail
  name: clusterpropagationpolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusterpropagationpolicies
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-overridepolicy
  failurePolicy: Fail
  name: overridepolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - overridepolicies
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-clusteroverridepolicy
  failurePolicy: Fail
  name: clusteroverridepolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - clusteroverridepolicies
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-resourceinterpreterwebhookconfiguration
  failurePolicy: Fail
  name: config.karmada.io
  rules:
  - apiGroups:
    - config.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - resourceinterpreterwebhookconfigurations
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-resourceinterpretercustomization
  failurePolicy: Fail
  name: resourceinterpretercustomization.karmada.io
  rules:
  - apiGroups:
    - config.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - resourceinterpretercustomizations
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 10
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-federatedresourcequota
  failurePolicy: Fail
  name: federatedresourcequota.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - federatedresourcequotas
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-multiclusteringress
  failurePolicy: Fail
  name: multiclusteringress.karmada.io
  rules:
  - apiGroups:
    - networking.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - multiclusteringresses
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-federatedhpa
  failurePolicy: Fail
  name: federatedhpa.karmada.io
  rules:
  - apiGroups:
    - autoscaling.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - federatedhpas
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-cronfederatedhpa
  failurePolicy: Fail
  name: cronfederatedhpa.karmada.io
  rules:
  - apiGroups:
    - autoscaling.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - cronfederatedhpas
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-multiclusterservice
  failurePolicy: Fail
  name: multiclusterservice.karmada.io
  rules:
  - apiGroups:
    - networking.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - multiclusterservices
    scope: Namespaced
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-resourcedeletionprotection
  failurePolicy: Fail
  name: resourcedeletionprotection.karmada.io
  objectSelector:
    matchExpressions:
    - key: resourcetemplate.karmada.io/deletion-protected
      operator: Exists
  rules:
  - apiGroups:
    - "*"
    apiVersions:
    - "*"
    operations:
    - DELETE
    resources:
    - "*"
    scope: "*"
  sideEffects: None
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-resourcebinding
  failurePolicy: Fail
  name: resourcebinding.karmada.io
  rules:
  - apiGroups:
    - work.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - resourcebindings
    scope: Namespaced
  sideEffects: NoneOnDryRun
  timeoutSeconds: 3
- admissionReviewVersions:
  - v1
  clientConfig:
    caBundle:
      issuer: CN=karmada
      subject: CN=karmada
      validity: "2029-12-31T23:50:00Z to 2039-12-30T00:00:00Z"
    url: https://demo-karmada-webhook.tenant-a.svc:443/validate-clustertaintpolicy
  failurePolicy: Fail
  name: clustertaintpolicy.karmada.io
  rules:
  - apiGroups:
    - policy.karmada.io
    apiVersions:
    - "*"
    operations:
    - CREATE
    - UPDATE
    resources:
    - clustertaintpolicies
    scope: Cluster
  sideEffects: None
  timeoutSeconds: 3
