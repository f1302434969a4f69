---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: karmada-system
spec:
  components:
    etcd:
      external:
        endpoints:
        - https://etcd.example.com:2379
        prefix: /registry/karmada
        secretRef:
          name: demo-karmada-imported-etcd
    karmadaAPIServer:
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - labelSelector:
              matchLabels:
                app.kubernetes.io/instance: demo
                app.kubernetes.io/name: karmada-apiserver
            topologyKey: topology.kubernetes.io/zone
      annotations:
        example.com/scrape: "true"
      certSANs:
      - "192.0.2.7"
      - karmada-apiserver.karmada-system.svc
      - karmada-apiserver.karmada-system.svc.corp.test
      - karmada.example.com
      env:
      - name: GOMEMLIMIT
        value: "1GiB"
      extraArgs:
        encryption-provider-config: /etc/karmada/encryption/config.yaml
        profiling: "true"
        service-account-issuer: https://kubernetes.default.svc.corp.test
        v: "4"
      extraVolumeMounts:
      - mountPath: /etc/karmada/encryption
        name: encryption
      extraVolumes:
      - name: encryption
        secret:
          secretName: encryption
      featureGates:
        WatchList: true
      imageRepository: mirror.example.com/kube-apiserver
      labels:
        team: platform
      nodeSelector:
        pool: control
      podDisruptionBudgetConfig:
        maxUnavailable: 1
      repeatedArgs:
        api-audiences:
        - a
        - b
      replicas: 3
      resources:
        requests:
          cpu: "2"
      serviceSubnet: "10.200.0.0/16"
      serviceType: NodePort
      tolerations:
      - effect: NoExecute
        operator: Exists
    karmadaAggregatedAPIServer:
      replicas: 0
    karmadaControllerManager:
      featureGates:
        Failover: true
      initContainers:
      - image: example.com/proxy:v1
        name: proxy
        resources: {}
        restartPolicy: Always
      priorityClassName: none
    karmadaMetricsAdapter:
      replicas: 0
    karmadaScheduler:
      extraArgs:
        enable-scheduler-estimator: "false"
      imageTag: latest
      priorityClassName: none
    karmadaWebhook:
      replicas: 0
    kubeControllerManager:
      controllers:
      - namespace
      - garbagecollector
  hostCluster:
    networking:
      dnsDomain: corp.test
  imagePullSecrets:
  - name: mirror
  karmadaVersion: v1.17.1
  kubernetesVersion: v1.34.3
---
# warning: spec.components.karmadaAggregatedAPIServer: gets no replicas, since no Deployment in --existing has a command that starts with karmada-aggregated-apiserver
# warning: spec.components.karmadaWebhook: gets no replicas, since no Deployment in --existing has a command that starts with karmada-webhook
# warning: spec.schedulerEstimators: the estimator karmada-scheduler-estimator-member1 is not carried over, and needs the old root Secret: list its member here
# warning: spec.components.karmadaAPIServer.externalURL: is not known, and the node port or address of the Service karmada-apiserver stays with that Service: set this to the URL that your kubeconfigs dial, and point that Service at the new pods
# warning: spec.components.karmadaAPIServer.env: is copied as it is: before you commit the spec, move any password in it to a Secret
# warning: spec.components.karmadaAPIServer: the field hostNetwork of the Deployment karmada-system/karmada-apiserver is not carried over
# warning: spec.components.karmadaAPIServer: the field securityContext of the Deployment karmada-system/karmada-apiserver is not carried over
# warning: spec.components.karmadaScheduler.imageTag: names no release, so the new pods may pull a later one than the old ones run: name theirs
# warning: spec.components.karmadaAPIServer: the flag --kubelet-certificate-authority is not carried over, since its file is in a volume of the installer's: put the file into a Secret of your own, and mount that
# warning: spec.components.karmadaAPIServer.extraArgs[service-account-issuer]: overrides --service-account-issuer, which is managed for you; the control plane may depend on its value
# warning: spec.components.karmadaAPIServer.extraArgs[v]: overrides --v, which is managed for you; the control plane may depend on its value
# warning: spec.components.karmadaScheduler.extraArgs[enable-scheduler-estimator]: overrides --enable-scheduler-estimator, which is managed for you; the control plane may depend on its value
# warning: spec.components.karmadaAggregatedAPIServer.replicas: is 0, so karmada-aggregated-apiserver does not run
# warning: spec.components.karmadaMetricsAdapter.replicas: is 0, so karmada-metrics-adapter does not run
# warning: spec.components.karmadaWebhook.replicas: is 0, so karmada-webhook does not run
# note: before you apply, stop the old control plane: kubectl scale deployment -n karmada-system --replicas=0 karmada-apiserver karmada-controller-manager karmada-scheduler kube-controller-manager
