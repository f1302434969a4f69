# Tokens are reviewed by a sidecar. The ConfigMap token-webhook holds, under the
# key config.yaml, a kubeconfig whose server is http://127.0.0.1:9443.
# A stopping pod ends this sidecar first. To review tokens until the API server
# stops, list it in initContainers with restartPolicy: Always.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  components:
    karmadaAPIServer:
      extraArgs:
        authentication-token-webhook-config-file: /etc/karmada/token-webhook/config.yaml
        authentication-token-webhook-version: v1
      extraVolumes:
      - name: token-webhook
        configMap:
          name: token-webhook
      extraVolumeMounts:
      - name: token-webhook
        mountPath: /etc/karmada/token-webhook
        readOnly: true
      sidecarContainers:
      - name: token-reviewer
        image: registry.example.com/token-reviewer:v1
        args: [--listen=127.0.0.1:9443]
