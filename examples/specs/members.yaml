# A control plane that members can join in both modes, with an estimator for two
# of them and discovery of Cluster API's clusters. Each of the three Secrets
# holds a kubeconfig.
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: tenant-a
spec:
  schedulerEstimators:
  - cluster: member1
    kubeconfigSecretRef:
      name: member1-kubeconfig
  - cluster: member2
    kubeconfigSecretRef:
      name: member2-kubeconfig
      key: value
  components:
    karmadaAPIServer:
      serviceType: LoadBalancer
      loadBalancerSourceRanges: [192.0.2.0/24]
      externalTrafficPolicy: Local
      externalURL: https://karmada.example.com:5443
    karmadaDescheduler: {}
    karmadaControllerManager:
      extraArgs:
        cluster-api-kubeconfig: /etc/cluster-api/kubeconfig
      extraVolumes:
      - name: cluster-api
        secret:
          secretName: management-kubeconfig
      extraVolumeMounts:
      - name: cluster-api
        mountPath: /etc/cluster-api
