apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      external:
        endpoints:
        - https://etcd-0.example.com:2379
        - https://etcd-1.example.com:2379
        - https://etcd-2.example.com:2379
        prefix: /tenant-a/demo
        secretRef:
          name: etcd-client
