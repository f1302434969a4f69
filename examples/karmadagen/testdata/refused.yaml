# The README shows what the tool says of this spec.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  components:
    etcd:
      external:
        endpoints: ["http://etcd.example.com:2379"]
        prefix: /tenants/demo
        secretRef: {name: demo-karmada-cert}
