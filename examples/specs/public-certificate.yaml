# The API server shows a public certificate to clients that ask for one outside name,
# and its own to all others. The Secret is a kubernetes.io/tls one, as cert-manager writes.
#
# Keep that name apart from externalURL: the generated kubeconfigs and the agents dial
# externalURL, and trust only the control plane's CA.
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
              resources: {requests: {storage: 8Gi}}
    karmadaAPIServer:
      serviceType: LoadBalancer
      externalURL: https://agents.karmada.example.com:5443
      repeatedArgs:
        tls-sni-cert-key:
        - /etc/karmada/public/tls.crt,/etc/karmada/public/tls.key:karmada.example.com
      extraVolumes:
      - name: public
        secret: {secretName: karmada-example-com}
      extraVolumeMounts:
      - {name: public, mountPath: /etc/karmada/public, readOnly: true}
