# A control plane with nothing self-signed. Apply certificates.yaml first.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  customCertificate:
    apiServerCACert: {name: demo-root-ca}
    frontProxyCACert: {name: demo-front-proxy-ca}
    etcdCACert: {name: demo-etcd-ca}
  components:
    etcd:
      local:
        volumeData:
          volumeClaim:
            spec:
              accessModes: [ReadWriteOnce]
              resources: {requests: {storage: 8Gi}}
