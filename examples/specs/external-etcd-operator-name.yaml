# The operator demands this name for etcd's credentials. With an external etcd
# no etcd PKI is generated, so the name is free and the Secret is left alone.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      external:
        endpoints: ["https://etcd.example.com:2379"]
        prefix: /registry
        secretRef:
          name: demo-karmada-etcd-cert
          namespace: tenant-a
