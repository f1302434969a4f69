# Its record holds a digest of the nodes. If that were computed another way, the spec would be refused.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  kubernetesVersion: v1.35.2
  karmadaVersion: v1.18.2
  components:
    etcd:
      local:
        imageTag: 3.6.6-0
        volumeData: {hostPath: {path: /var/lib/demo}}
        nodeSelector: {disk: ssd}
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [node-1]}]
