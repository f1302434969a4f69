# An external etcd over plain http, with no certificate. It draws a warning.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      external:
        endpoints: ["http://etcd.storage.svc:2379"]
        prefix: /tenant-a/demo
