---
apiVersion: operator.karmada.io/v1alpha1
kind: Karmada
metadata:
  name: demo
  namespace: karmada-system
spec:
  components:
    etcd:
      local:
        extraVolumes:
        - name: old-etcd
          projected:
            sources:
            - secret:
                items:
                - key: server-ca.crt
                  path: ca.crt
                name: karmada-cert
                optional: true
            - secret:
                items:
                - key: karmada.crt
                  path: tls.crt
                name: karmada-cert
                optional: true
            - secret:
                items:
                - key: karmada.key
                  path: tls.key
                name: karmada-cert
                optional: true
        priorityClassName: none
        restore:
          claimName: ""
          downloader:
            command:
            - /usr/local/bin/etcdctl
            - --endpoints=https://etcd-client.karmada-system.svc.cluster.local:2379
            - --cacert=/etc/old-etcd/ca.crt
            - --cert=/etc/old-etcd/tls.crt
            - --key=/etc/old-etcd/tls.key
            - snapshot
            - save
            - "$(BACKUP_FILE)"
            image: registry.k8s.io/etcd:3.6.6-0
            name: ""
            resources: {}
            volumeMounts:
            - mountPath: /etc/old-etcd
              name: old-etcd
              readOnly: true
          file: ""
          id: import
        volumeData:
          volumeClaim:
            metadata: {}
            spec:
              accessModes:
              - ReadWriteOnce
              resources:
                requests:
                  storage: "8Gi"
    karmadaAPIServer:
      certSANs:
      - "192.0.2.7"
      - karmada-apiserver.karmada-system.svc
      - karmada-apiserver.karmada-system.svc.cluster.local
      - karmada.example.com
      extraArgs:
        event-ttl: "2h"
      priorityClassName: none
      serviceSubnet: "10.96.0.0/12"
    karmadaAggregatedAPIServer:
      replicas: 0
    karmadaControllerManager:
      replicas: 0
    karmadaMetricsAdapter:
      replicas: 0
    karmadaScheduler:
      replicas: 0
    karmadaWebhook:
      replicas: 0
    kubeControllerManager:
      priorityClassName: none
      replicas: 0
  kubernetesVersion: v1.35.2
---
# warning: spec.components.karmadaAggregatedAPIServer: gets no replicas, since no Deployment in --existing has a command that starts with karmada-aggregated-apiserver
# warning: spec.components.karmadaWebhook: gets no replicas, since no Deployment in --existing has a command that starts with karmada-webhook
# warning: spec.components.karmadaControllerManager: gets no replicas, since no Deployment in --existing has a command that starts with karmada-controller-manager
# warning: spec.components.karmadaScheduler: gets no replicas, since no Deployment in --existing has a command that starts with karmada-scheduler
# warning: spec.components.etcd.local.volumeData: is a claim of 8Gi in the default storage class, since a restore needs one and the old etcd has none: change that before you apply, if your cluster has no such class
# warning: spec.components.kubeControllerManager.replicas: is 0, as in the Deployment karmada-system/karmada-kube-controller-manager: if you have only stopped that for the move, put the real number here
# warning: spec.components.karmadaAggregatedAPIServer.replicas: is 0, so karmada-aggregated-apiserver does not run
# warning: spec.components.karmadaMetricsAdapter.replicas: is 0, so karmada-metrics-adapter does not run
# warning: spec.components.karmadaWebhook.replicas: is 0, so karmada-webhook does not run
# warning: spec.components.kubeControllerManager.replicas: is 0, so kube-controller-manager does not run
# warning: spec.components.karmadaControllerManager.replicas: is 0, so karmada-controller-manager does not run
# warning: spec.components.karmadaScheduler.replicas: is 0, so karmada-scheduler does not run
# note: before you apply, stop the old control plane: kubectl scale deployment -n karmada-system --replicas=0 karmada-apiserver karmada-kube-controller-manager
