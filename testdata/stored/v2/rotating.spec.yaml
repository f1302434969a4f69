apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  karmadaVersion: v1.18.2
  kubernetesVersion: v1.35.2
  keyRotation: {id: first, phase: Trust}
  networkPolicy: {}
  schedulerEstimators: [{cluster: member1, kubeconfigSecretRef: {name: member1}}]
  components:
    etcd:
      local:
        imageTag: 3.6.6-0
        replicas: 3
        volumeData:
          volumeClaim:
            metadata: {labels: {backup: daily}}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        backups: [{name: daily, schedule: "@daily", claimName: backups}]
        defragSchedule: "@weekly"
    karmadaAPIServer:
      externalURL: https://karmada.example.com:5443
      serviceType: LoadBalancer
      loadBalancerClass: example.com/vip
    karmadaDescheduler: {}
