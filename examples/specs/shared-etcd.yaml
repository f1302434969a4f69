# Two control planes on one etcd, kept apart by their prefixes.
---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: blue
  namespace: tenant-blue
spec:
  components:
    etcd:
      external:
        endpoints: ["https://etcd.storage.svc:2379"]
        prefix: /tenants/blue
        compactionInterval: 0s
        secretRef:
          name: etcd-client
    karmadaSearch: {}
---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: green
  namespace: tenant-green
spec:
  components:
    etcd:
      external:
        endpoints: ["https://etcd.storage.svc:2379"]
        prefix: /tenants/green
        compactionInterval: 0s
        secretRef:
          name: etcd-client
    karmadaSearch: {}
