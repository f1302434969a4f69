# A control plane with its own etcd, on a claim. Everything else is the default.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    etcd:
      local:
        volumeData:
          volumeClaim:
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 8Gi
