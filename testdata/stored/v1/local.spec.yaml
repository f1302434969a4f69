apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  imagePullSecrets: [{name: pull}]
  featureGates: {Failover: true}
  components:
    etcd:
      local:
        <<: &common
          replicas: 3
          labels: {team: platform}
          annotations: {note: text}
          resources: {limits: {memory: 1Gi}}
          podDisruptionBudgetConfig: {maxUnavailable: 1}
          tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 5}]
          affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {}}]}}
          nodeSelector: {pool: system}
          topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2}]
          securityContext: {runAsUser: 1000}
          podSecurityContext: {fsGroup: 1000}
          extraArgs: {profiling: "false"}
          extraVolumes: [{name: extra, secret: {secretName: extra}}]
          extraVolumeMounts: [{name: extra, mountPath: /extra, mountPropagation: None}]
        volumeData:
          volumeClaim:
            metadata: {labels: {backup: daily}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
    karmadaAPIServer:
      <<: *common
      serviceType: LoadBalancer
      loadBalancerClass: example.com/vip
      serviceAnnotations: {note: text}
      sidecarContainers: [{name: kms, image: kms, args: [--socket=/extra/kms]}]
    karmadaSearch: *common
    karmadaDescheduler: *common
