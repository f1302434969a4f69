# A spec, and the StatefulSet that the release of stored format 2 rendered for it. Never update it.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec: {components: {etcd: {local: {replicas: 3}}}}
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
  podManagementPolicy: Parallel
  replicas: 3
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
        - --initial-cluster=demo-karmada-etcd-0=https://demo-karmada-etcd-0.demo-karmada-etcd.tenant-a.svc.cluster.local:2380,demo-karmada-etcd-1=https://demo-karmada-etcd-1.demo-karmada-etcd.tenant-a.svc.cluster.local:2380,demo-karmada-etcd-2=https://demo-karmada-etcd-2.demo-karmada-etcd.tenant-a.svc.cluster.local:2380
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
            path: /livez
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
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: 2381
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
          failureThreshold: 60
          httpGet:
            path: /livez
            port: 2381
            scheme: HTTP
          periodSeconds: 5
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
