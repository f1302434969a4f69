# An etcd that runs with --listen-client-http-urls. The API servers use
# endpoints; preflight asks httpEndpoints for /version and /health.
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
        httpEndpoints: ["https://etcd.example.com:2382"]
        prefix: /tenant-a/demo
        secretRef:
          name: etcd-client
