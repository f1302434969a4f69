# Only fields that format 1 knows, so that its tool can read this too.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata: {name: demo, namespace: tenant-a}
spec:
  components:
    karmadaAPIServer: {imageTag: v1.35.2}
    etcd:
      external: {endpoints: ["https://etcd.example.com:2379"], prefix: /tenants/demo, secretRef: {name: etcd-client}}
    karmadaSearch: {}
