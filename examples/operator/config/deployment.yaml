# The image is yours to build: the operator's binary at /karmadagen-operator, and
# the crds.tar.gz of Karmada v1.18 unpacked in /crds. Add a --crds for each other release.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: karmadagen-operator
  namespace: karmadagen-operator
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: karmadagen-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: karmadagen-operator}
    spec:
      serviceAccountName: karmadagen-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector:
          matchLabels: {app.kubernetes.io/name: karmadagen-operator}
      containers:
      - name: operator
        image: registry.example.com/karmadagen-operator:v1
        command: [/karmadagen-operator]
        args: [--crds=v1.18=/crds, --leader-elect, "--health-probe-bind-address=:8081"]
        env:
        - name: POD_NAMESPACE
          valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
        ports:
        - {name: health, containerPort: 8081}
        livenessProbe:
          httpGet: {path: /healthz, port: health}
        readinessProbe:
          httpGet: {path: /readyz, port: health}
        resources:
          requests: {cpu: 50m, memory: 128Mi}
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
