# Encryption at rest through a KMS plugin. As a native sidecar it starts before
# the API server and outlives it. The account kms, which you create, carries the
# cloud identity. The Secret encryption-config holds an EncryptionConfiguration
# under the key config.yaml, whose endpoint is unix:///run/kms/plugin.sock.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  priorityClassName: none
  components:
    karmadaAPIServer:
      serviceAccountName: kms
      initContainers:
      - name: kms-plugin
        image: registry.example.com/kms-plugin:v1
        restartPolicy: Always
        args: [--listen=/run/kms/plugin.sock]
        envFrom:
        - configMapRef:
            name: kms-settings
        volumeMounts:
        - name: kms-socket
          mountPath: /run/kms
      extraArgs:
        encryption-provider-config: /etc/karmada/encryption/config.yaml
      extraVolumes:
      - name: kms-socket
        emptyDir: {}
      - name: encryption-config
        secret:
          secretName: encryption-config
      extraVolumeMounts:
      - name: kms-socket
        mountPath: /run/kms
      - name: encryption-config
        mountPath: /etc/karmada/encryption
        readOnly: true
