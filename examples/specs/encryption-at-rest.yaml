# Encryption at rest. The Secret encryption-config holds an
# EncryptionConfiguration under the key config.yaml.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    karmadaAPIServer:
      extraArgs:
        encryption-provider-config: /etc/karmada/encryption/config.yaml
      extraVolumes:
      - name: encryption-config
        secret:
          secretName: encryption-config
      extraVolumeMounts:
      - name: encryption-config
        mountPath: /etc/karmada/encryption
        readOnly: true
