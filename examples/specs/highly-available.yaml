# All ten components, each able to lose a node.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: prod
  namespace: platform
spec:
  components:
    etcd:
      local:
        replicas: 3
        podDisruptionBudgetConfig: {maxUnavailable: 1}
        # Two members on one node would lose the quorum with it. During a drain, one waits for its node or a fourth.
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                # The instance is metadata.name: change the two together.
                matchLabels: {app.kubernetes.io/name: etcd, app.kubernetes.io/instance: prod}
        resources:
          requests: {cpu: 500m, memory: 1Gi}
        volumeData:
          volumeClaim:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 20Gi
    karmadaAPIServer:
      <<: &redundant
        replicas: 2
        podDisruptionBudgetConfig: {maxUnavailable: 1}
        resources:
          requests: {cpu: 100m, memory: 256Mi}
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      serviceType: LoadBalancer
      certSANs: [karmada.example.com]
    karmadaAggregatedAPIServer: *redundant
    karmadaMetricsAdapter: *redundant
    karmadaSearch: *redundant
    karmadaWebhook: *redundant
    kubeControllerManager: *redundant
    karmadaControllerManager: *redundant
    karmadaScheduler: *redundant
    karmadaDescheduler: *redundant
