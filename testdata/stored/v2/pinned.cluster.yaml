Contract:
- APIService /v1alpha1.cluster.karmada.io
- APIService /v1beta1.custom.metrics.k8s.io
- APIService /v1beta1.metrics.k8s.io
- APIService /v1beta2.custom.metrics.k8s.io
- ClusterRole /cluster-proxy-admin
- ClusterRole /karmada-edit
- ClusterRole /karmada-view
- ClusterRole /karmadagen:karmada-aggregated-apiserver
- ClusterRole /karmadagen:karmada-metrics-adapter
- ClusterRole /karmadagen:karmada-scheduler
- ClusterRole /karmadagen:karmada-webhook
- ClusterRoleBinding /cluster-proxy-admin
- ClusterRoleBinding /karmadagen:karmada-aggregated-apiserver
- ClusterRoleBinding /karmadagen:karmada-aggregated-apiserver:auth-delegator
- ClusterRoleBinding /karmadagen:karmada-metrics-adapter
- ClusterRoleBinding /karmadagen:karmada-metrics-adapter:auth-delegator
- ClusterRoleBinding /karmadagen:karmada-scheduler
- ClusterRoleBinding /karmadagen:karmada-webhook
- Deployment tenant-a/demo-karmada-aggregated-apiserver
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-aggregated-apiserver]]
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.containers.name=karmada-aggregated-apiserver
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki/etcd-client
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.name=apiserver-cert
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.name=etcd-client-cert
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-aggregated-apiserver-config
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-etcd-cert
- Deployment tenant-a/demo-karmada-apiserver
- Deployment tenant-a/demo-karmada-apiserver spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-apiserver]]
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.name=kube-apiserver
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki/etcd-client
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.name=apiserver-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.name=etcd-client-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-etcd-cert
- Deployment tenant-a/demo-karmada-controller-manager
- Deployment tenant-a/demo-karmada-controller-manager spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-controller-manager]]
- Deployment tenant-a/demo-karmada-controller-manager spec.template.spec.containers.name=karmada-controller-manager
- Deployment tenant-a/demo-karmada-controller-manager spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-controller-manager spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-controller-manager spec.template.spec.volumes.secret.secretName=demo-karmada-controller-manager-config
- Deployment tenant-a/demo-karmada-kube-controller-manager
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:kube-controller-manager]]
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.containers.name=kube-controller-manager
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.volumes.name=karmada-certs
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-kube-controller-manager spec.template.spec.volumes.secret.secretName=demo-karmada-kube-controller-manager-config
- Deployment tenant-a/demo-karmada-metrics-adapter
- Deployment tenant-a/demo-karmada-metrics-adapter spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-metrics-adapter]]
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.containers.name=karmada-metrics-adapter
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.volumes.name=karmada-cert
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-metrics-adapter spec.template.spec.volumes.secret.secretName=demo-karmada-metrics-adapter-config
- Deployment tenant-a/demo-karmada-scheduler
- Deployment tenant-a/demo-karmada-scheduler spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-scheduler]]
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.containers.name=karmada-scheduler
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.volumes.name=karmada-certs
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-scheduler spec.template.spec.volumes.secret.secretName=demo-karmada-scheduler-config
- Deployment tenant-a/demo-karmada-webhook
- Deployment tenant-a/demo-karmada-webhook spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-webhook]]
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.containers.name=karmada-webhook
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/config
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.containers.volumeMounts.mountPath=/var/serving-cert
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.volumes.name=cert
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.volumes.name=karmada-config
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.volumes.secret.secretName=demo-karmada-webhook-cert
- Deployment tenant-a/demo-karmada-webhook spec.template.spec.volumes.secret.secretName=demo-karmada-webhook-config
- MutatingWebhookConfiguration /mutating-config
- Namespace /karmada-system
- Role karmada-system/karmadagen:karmada-scheduler
- RoleBinding karmada-system/karmadagen:karmada-scheduler
- RoleBinding kube-system/karmadagen:karmada-aggregated-apiserver
- RoleBinding kube-system/karmadagen:karmada-metrics-adapter
- Secret tenant-a/demo-karmada-admin-config
- Secret tenant-a/demo-karmada-admin-config key=karmada.config
- Secret tenant-a/demo-karmada-aggregated-apiserver-config
- Secret tenant-a/demo-karmada-aggregated-apiserver-config key=karmada.config
- Secret tenant-a/demo-karmada-cert
- Secret tenant-a/demo-karmada-cert key=apiserver.crt
- Secret tenant-a/demo-karmada-cert key=apiserver.key
- Secret tenant-a/demo-karmada-cert key=ca.crt
- Secret tenant-a/demo-karmada-cert key=ca.key
- Secret tenant-a/demo-karmada-cert key=estimator-client.crt
- Secret tenant-a/demo-karmada-cert key=estimator-client.key
- Secret tenant-a/demo-karmada-cert key=etcd-ca.crt
- Secret tenant-a/demo-karmada-cert key=etcd-ca.key
- Secret tenant-a/demo-karmada-cert key=front-proxy-ca.crt
- Secret tenant-a/demo-karmada-cert key=front-proxy-ca.key
- Secret tenant-a/demo-karmada-cert key=front-proxy-client.crt
- Secret tenant-a/demo-karmada-cert key=front-proxy-client.key
- Secret tenant-a/demo-karmada-cert key=karmada.crt
- Secret tenant-a/demo-karmada-cert key=karmada.key
- Secret tenant-a/demo-karmada-cert key=plane.json
- Secret tenant-a/demo-karmada-cert key=sa.key
- Secret tenant-a/demo-karmada-controller-manager-config
- Secret tenant-a/demo-karmada-controller-manager-config key=karmada.config
- Secret tenant-a/demo-karmada-etcd-cert
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-ca.crt
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-ca.key
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-client.crt
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-client.key
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-peer.crt
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-peer.key
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-server.crt
- Secret tenant-a/demo-karmada-etcd-cert key=etcd-server.key
- Secret tenant-a/demo-karmada-kube-controller-manager-config
- Secret tenant-a/demo-karmada-kube-controller-manager-config key=karmada.config
- Secret tenant-a/demo-karmada-metrics-adapter-config
- Secret tenant-a/demo-karmada-metrics-adapter-config key=karmada.config
- Secret tenant-a/demo-karmada-scheduler-config
- Secret tenant-a/demo-karmada-scheduler-config key=karmada.config
- Secret tenant-a/demo-karmada-webhook-cert
- Secret tenant-a/demo-karmada-webhook-cert key=tls.crt
- Secret tenant-a/demo-karmada-webhook-cert key=tls.key
- Secret tenant-a/demo-karmada-webhook-config
- Secret tenant-a/demo-karmada-webhook-config key=karmada.config
- Service karmada-system/demo-karmada-aggregated-apiserver
- Service karmada-system/demo-karmada-metrics-adapter
- Service tenant-a/demo-karmada-aggregated-apiserver
- Service tenant-a/demo-karmada-aggregated-apiserver spec.ports.port=443
- Service tenant-a/demo-karmada-aggregated-apiserver spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-aggregated-apiserver]
- Service tenant-a/demo-karmada-apiserver
- Service tenant-a/demo-karmada-apiserver spec.ports.name=client
- Service tenant-a/demo-karmada-apiserver spec.ports.port=5443
- Service tenant-a/demo-karmada-apiserver spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-apiserver]
- Service tenant-a/demo-karmada-etcd
- Service tenant-a/demo-karmada-etcd spec.clusterIP=None
- Service tenant-a/demo-karmada-etcd spec.ports.name=client
- Service tenant-a/demo-karmada-etcd spec.ports.name=server
- Service tenant-a/demo-karmada-etcd spec.ports.port=2379
- Service tenant-a/demo-karmada-etcd spec.ports.port=2380
- Service tenant-a/demo-karmada-etcd spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:etcd]
- Service tenant-a/demo-karmada-etcd-client
- Service tenant-a/demo-karmada-etcd-client spec.ports.name=client
- Service tenant-a/demo-karmada-etcd-client spec.ports.port=2379
- Service tenant-a/demo-karmada-etcd-client spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:etcd]
- Service tenant-a/demo-karmada-metrics-adapter
- Service tenant-a/demo-karmada-metrics-adapter spec.ports.port=443
- Service tenant-a/demo-karmada-metrics-adapter spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-metrics-adapter]
- Service tenant-a/demo-karmada-webhook
- Service tenant-a/demo-karmada-webhook spec.ports.port=443
- Service tenant-a/demo-karmada-webhook spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-webhook]
- StatefulSet tenant-a/demo-karmada-etcd
- StatefulSet tenant-a/demo-karmada-etcd spec.podManagementPolicy=Parallel
- StatefulSet tenant-a/demo-karmada-etcd spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:etcd]]
- StatefulSet tenant-a/demo-karmada-etcd spec.serviceName=demo-karmada-etcd
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.containers.name=etcd
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki/etcd
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.containers.volumeMounts.mountPath=/var/lib/etcd
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.volumes.name=etcd-cert
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.volumes.name=etcd-data
- StatefulSet tenant-a/demo-karmada-etcd spec.template.spec.volumes.secret.secretName=demo-karmada-etcd-cert
- ValidatingWebhookConfiguration /validating-config
Secrets:
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: 4f490633bcb384489fc6276427287d52
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-cert
    namespace: tenant-a
  stringData:
    apiserver.crt: |
      -----BEGIN CERTIFICATE-----
      MIICqDCCAk+gAwIBAgIQTHOdA0Fd1GRASKgg5W1PgzAKBggqhkjOPQQDAjASMRAw
      DgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFow
      HDEaMBgGA1UEAxMRa2FybWFkYS1hcGlzZXJ2ZXIwWTATBgcqhkjOPQIBBggqhkjO
      PQMBBwNCAASm5Ad3bsUAtCRVyN5JeB67T3C9JC/8e1NDQ9fZp9W0gV+LxgAeN+A8
      viWt/9DRNq4hoUDkGP1HWgp51Ah7O/kWo4IBezCCAXcwDgYDVR0PAQH/BAQDAgeA
      MBMGA1UdJQQMMAoGCCsGAQUFBwMBMAwGA1UdEwEB/wQCMAAwHwYDVR0jBBgwFoAU
      w9QRUV1Evdfd7+xVx6bSquFsSewwggEfBgNVHREEggEWMIIBEoIWZGVtby1rYXJt
      YWRhLWFwaXNlcnZlcoIfZGVtby1rYXJtYWRhLWFwaXNlcnZlci50ZW5hbnQtYYIj
      ZGVtby1rYXJtYWRhLWFwaXNlcnZlci50ZW5hbnQtYS5zdmOCMWRlbW8ta2FybWFk
      YS1hcGlzZXJ2ZXIudGVuYW50LWEuc3ZjLmNsdXN0ZXIubG9jYWyCCmt1YmVybmV0
      ZXOCEmt1YmVybmV0ZXMuZGVmYXVsdIIWa3ViZXJuZXRlcy5kZWZhdWx0LnN2Y4Ik
      a3ViZXJuZXRlcy5kZWZhdWx0LnN2Yy5jbHVzdGVyLmxvY2Fsgglsb2NhbGhvc3SH
      BH8AAAGHEAAAAAAAAAAAAAAAAAAAAAEwCgYIKoZIzj0EAwIDRwAwRAIgM4ba+AMr
      Q3oxMNwpBFZBqSfveaoZeCE4szqK5cAN+EwCID5TXzC8g78c7hdnHWl3kL8nq+4S
      KS/aMFac9hnFZ/b0
      -----END CERTIFICATE-----
    apiserver.key: (PKCS#8 of cert/apiserver)
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBZTCCAQqgAwIBAgIQcg9L8ZbbNGHmTxHj9Tc8tjAKBggqhkjOPQQDAjASMRAw
      DgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTM5MTIzMDAwMDAwMFow
      EjEQMA4GA1UEAxMHa2FybWFkYTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABF9Y
      S9YyBkCjyEh8c3/C+OcZoxvGdHZYhvJBJH7u0nJQl8XAIy3SF9jhqngyuZ3rgPsM
      3y/BA0vNcXboZ9q01O6jQjBAMA4GA1UdDwEB/wQEAwIChDAPBgNVHRMBAf8EBTAD
      AQH/MB0GA1UdDgQWBBTD1BFRXUS9193v7FXHptKq4WxJ7DAKBggqhkjOPQQDAgNJ
      ADBGAiEAsVG80lz4fDUqsEqw5lhjMJM0vf7virpD5VjOAzA6/2MCIQDd1uYr/V7n
      /iJgGfV1+Baoey76vZdVZEtdEV26as9Fhw==
      -----END CERTIFICATE-----
    ca.key: (PKCS#8 of ca)
    estimator-client.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBiDCCAS+gAwIBAgIQQ293i5kPlpDyytinK5Ml9DAKBggqhkjOPQQDAjASMRAw
      DgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFow
      IzEhMB8GA1UEAxMYa2FybWFkYS1lc3RpbWF0b3ItY2xpZW50MFkwEwYHKoZIzj0C
      AQYIKoZIzj0DAQcDQgAEM+vunjvoNj4UWNXoPJrveaLWop9E0hEpnwmzpbDmxBx/
      3+xlDE0t1ifM9wxTqn+/McJP8NPTjPuCCs+Ga6Gol6NWMFQwDgYDVR0PAQH/BAQD
      AgeAMBMGA1UdJQQMMAoGCCsGAQUFBwMCMAwGA1UdEwEB/wQCMAAwHwYDVR0jBBgw
      FoAUw9QRUV1Evdfd7+xVx6bSquFsSewwCgYIKoZIzj0EAwIDRwAwRAIgQAkQuuku
      Z0M+ZzKaF7nP1NBOhPpvjIPvYSgqNNjz4VsCIF/Ruf0gDlGn5NVgc9E4KXgRmywG
      VSR2mUVLvPpaaBVx
      -----END CERTIFICATE-----
    estimator-client.key: (PKCS#8 of cert/estimator-client)
    etcd-ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBczCCARqgAwIBAgIQch01SPhjEziTyNO6jR/2CjAKBggqhkjOPQQDAjAaMRgw
      FgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwHhcNMjkxMjMxMjM1MDAwWhcNMzkxMjMw
      MDAwMDAwWjAaMRgwFgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwWTATBgcqhkjOPQIB
      BggqhkjOPQMBBwNCAAQ8vthoLNB6iofT7fwOMB4+5WcNQApmOb1pXdfIsonc40OI
      ze/JO7cQoUDaFUkpYX9Wu0ZEclvdfQ7pTXOcWlumo0IwQDAOBgNVHQ8BAf8EBAMC
      AoQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQUjpKq8Fs/A7FJtTA0ZT4TDtO5
      jR4wCgYIKoZIzj0EAwIDRwAwRAIgZMVHXF5uYl+KW/xk4N3Mf2KrdRBKF1De88PC
      n3fM1SICICqoPH9Hho1UHNdWWYSjlOrCogmhqhCmj1r57R7IY576
      -----END CERTIFICATE-----
    etcd-ca.key: (PKCS#8 of etcd-ca)
    front-proxy-ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBcTCCARigAwIBAgIQTipSEjGNjSSfLQtGFmF0ITAKBggqhkjOPQQDAjAZMRcw
      FQYDVQQDEw5mcm9udC1wcm94eS1jYTAeFw0yOTEyMzEyMzUwMDBaFw0zOTEyMzAw
      MDAwMDBaMBkxFzAVBgNVBAMTDmZyb250LXByb3h5LWNhMFkwEwYHKoZIzj0CAQYI
      KoZIzj0DAQcDQgAE38J8A5Ki4W6TvLbrbrbEw5+5y55HK0t3JG37lEUYcGTtMvIC
      zd9vUeSqglZAQ8bN6wFZ4itX21KTC20D6T6Eq6NCMEAwDgYDVR0PAQH/BAQDAgKE
      MA8GA1UdEwEB/wQFMAMBAf8wHQYDVR0OBBYEFKVZe15RjC2bZ1m1Gp3HhspysjAV
      MAoGCCqGSM49BAMCA0cAMEQCIE41KocrchEKMy0RPKhFDyqg+wpiTzfyyv/mcNNU
      kxL/AiAzyThkNwPg29YwPu8kuUo6TcdmVYHoBKiqr0+kjqicbw==
      -----END CERTIFICATE-----
    front-proxy-ca.key: (PKCS#8 of front-proxy-ca)
    front-proxy-client.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBijCCATCgAwIBAgIQaOa1poI0HG0uN3v/GydUyzAKBggqhkjOPQQDAjAZMRcw
      FQYDVQQDEw5mcm9udC1wcm94eS1jYTAeFw0yOTEyMzEyMzUwMDBaFw0zMTAxMDEw
      MDAwMDBaMB0xGzAZBgNVBAMTEmZyb250LXByb3h5LWNsaWVudDBZMBMGByqGSM49
      AgEGCCqGSM49AwEHA0IABMET8DMDrTf6OUUmhgxcatDq+nMUcz/juicqnNb1s1lA
      t299ZrJyCA299x2rlxm5h/ISpqrIRUB1Aq6/vDzN64qjVjBUMA4GA1UdDwEB/wQE
      AwIHgDATBgNVHSUEDDAKBggrBgEFBQcDAjAMBgNVHRMBAf8EAjAAMB8GA1UdIwQY
      MBaAFKVZe15RjC2bZ1m1Gp3HhspysjAVMAoGCCqGSM49BAMCA0gAMEUCIQClXjZi
      P8GY/+bdOY/n9wVit9vYz6gQKIU21WKN3/lgzAIgJkKpCcwIGzuDciCUUdsRt+i1
      nUvSSHNyCdB1845QtRs=
      -----END CERTIFICATE-----
    front-proxy-client.key: (PKCS#8 of cert/front-proxy-client)
    karmada.crt: |
      -----BEGIN CERTIFICATE-----
      MIIDVTCCAvugAwIBAgIQSe5/XNIS/75T9RrZL5a/aDAKBggqhkjOPQQDAjASMRAw
      DgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFow
      JzElMCMGA1UEAxMca2FybWFkYS1hZ2dyZWdhdGVkLWFwaXNlcnZlcjBZMBMGByqG
      SM49AgEGCCqGSM49AwEHA0IABIXkJkjaFrE6wzxT0cdR3Mfn4YBcNCZda82KiflQ
      z57Xi+h46w9dIbPiD5NwVYtu9lqNj+ZXWEwp4dHD2iXAHBqjggIcMIICGDAOBgNV
      HQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYIKwYBBQUHAwEwDAYDVR0TAQH/BAIwADAf
      BgNVHSMEGDAWgBTD1BFRXUS9193v7FXHptKq4WxJ7DCCAcAGA1UdEQSCAbcwggGz
      gjRkZW1vLWthcm1hZGEtYWdncmVnYXRlZC1hcGlzZXJ2ZXIua2FybWFkYS1zeXN0
      ZW0uc3Zjgi5kZW1vLWthcm1hZGEtYWdncmVnYXRlZC1hcGlzZXJ2ZXIudGVuYW50
      LWEuc3ZjgjxkZW1vLWthcm1hZGEtYWdncmVnYXRlZC1hcGlzZXJ2ZXIudGVuYW50
      LWEuc3ZjLmNsdXN0ZXIubG9jYWyCL2RlbW8ta2FybWFkYS1tZXRyaWNzLWFkYXB0
      ZXIua2FybWFkYS1zeXN0ZW0uc3ZjgilkZW1vLWthcm1hZGEtbWV0cmljcy1hZGFw
      dGVyLnRlbmFudC1hLnN2Y4I3ZGVtby1rYXJtYWRhLW1ldHJpY3MtYWRhcHRlci50
      ZW5hbnQtYS5zdmMuY2x1c3Rlci5sb2NhbIImZGVtby1rYXJtYWRhLXNlYXJjaC5r
      YXJtYWRhLXN5c3RlbS5zdmOCIGRlbW8ta2FybWFkYS1zZWFyY2gudGVuYW50LWEu
      c3Zjgi5kZW1vLWthcm1hZGEtc2VhcmNoLnRlbmFudC1hLnN2Yy5jbHVzdGVyLmxv
      Y2FsMAoGCCqGSM49BAMCA0gAMEUCIQD9AOl++5u5KJztQNNY3AUEbNLbQw5M2hc+
      jzihxOGCAgIgPwbruZgP685KcuzmypfmIWV9wK6zTj/yhO+dZOKLkrA=
      -----END CERTIFICATE-----
    karmada.key: (PKCS#8 of cert/karmada)
    plane.json: |
      {"format":2,"name":"demo","namespace":"tenant-a","dnsDomain":"cluster.local","localEtcd":{"members":1,"storage":{"hostPath":{"path":"/var/lib/demo"}},"dataDir":"bb4ec503e63722cb","asRoot":true,"nodes":"562d57656f894d77"},"stores":{"karmadaAPIServer":{"prefix":"f0ebb72e404194cc","prefixText":"/registry","local":true,"hosts":["5e0ed31bb91ef530"]},"karmadaAggregatedAPIServer":{"prefix":"f0ebb72e404194cc","prefixText":"/registry","local":true,"hosts":["5e0ed31bb91ef530"]}},"versions":{"etcd":"3.6.6-0","karmadaAPIServer":"v1.35.2","karmadaAggregatedAPIServer":"v1.18.2","karmadaControllerManager":"v1.18.2","karmadaMetricsAdapter":"v1.18.2","karmadaScheduler":"v1.18.2","karmadaWebhook":"v1.18.2","kubeControllerManager":"v1.35.2"},"service":{"type":"ClusterIP"},"serviceSubnet":"10.96.0.0/12","leastPrivilege":true,"keys":{}}
    sa.key: (SEC 1 of service-account)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: cf144e1a9522058cf853c53d262b12f2
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-etcd-cert
    namespace: tenant-a
  stringData:
    etcd-ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBczCCARqgAwIBAgIQch01SPhjEziTyNO6jR/2CjAKBggqhkjOPQQDAjAaMRgw
      FgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwHhcNMjkxMjMxMjM1MDAwWhcNMzkxMjMw
      MDAwMDAwWjAaMRgwFgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwWTATBgcqhkjOPQIB
      BggqhkjOPQMBBwNCAAQ8vthoLNB6iofT7fwOMB4+5WcNQApmOb1pXdfIsonc40OI
      ze/JO7cQoUDaFUkpYX9Wu0ZEclvdfQ7pTXOcWlumo0IwQDAOBgNVHQ8BAf8EBAMC
      AoQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQUjpKq8Fs/A7FJtTA0ZT4TDtO5
      jR4wCgYIKoZIzj0EAwIDRwAwRAIgZMVHXF5uYl+KW/xk4N3Mf2KrdRBKF1De88PC
      n3fM1SICICqoPH9Hho1UHNdWWYSjlOrCogmhqhCmj1r57R7IY576
      -----END CERTIFICATE-----
    etcd-ca.key: (PKCS#8 of etcd-ca)
    etcd-client.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBjTCCATKgAwIBAgIQYm0JvNoDhWB1Jn6pg7ip5zAKBggqhkjOPQQDAjAaMRgw
      FgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwHhcNMjkxMjMxMjM1MDAwWhcNMzEwMTAx
      MDAwMDAwWjAeMRwwGgYDVQQDExNrYXJtYWRhLWV0Y2QtY2xpZW50MFkwEwYHKoZI
      zj0CAQYIKoZIzj0DAQcDQgAEc9obKx4CGwDMjPYJGOL4IYBvw9IpxyRdS2yRWL1s
      oZTzU7zogJquuQVXPI8EyUMuwya1+36GuRiyjFSasoQ1pqNWMFQwDgYDVR0PAQH/
      BAQDAgeAMBMGA1UdJQQMMAoGCCsGAQUFBwMCMAwGA1UdEwEB/wQCMAAwHwYDVR0j
      BBgwFoAUjpKq8Fs/A7FJtTA0ZT4TDtO5jR4wCgYIKoZIzj0EAwIDSQAwRgIhAIC2
      JsWsinO1l99/2RyT9geZCACYmNFMQPw03Ajwg66EAiEArhcTxEh2cK2HzZR+GESw
      NurMfQU+IBc8GLqK8EVUpTE=
      -----END CERTIFICATE-----
    etcd-client.key: (PKCS#8 of etcd-cert/etcd-client)
    etcd-peer.crt: |
      -----BEGIN CERTIFICATE-----
      MIIB/zCCAaWgAwIBAgIQZCEzFlVRLFRmns6uXOp1uDAKBggqhkjOPQQDAjAaMRgw
      FgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwHhcNMjkxMjMxMjM1MDAwWhcNMzEwMTAx
      MDAwMDAwWjAcMRowGAYDVQQDExFrYXJtYWRhLWV0Y2QtcGVlcjBZMBMGByqGSM49
      AgEGCCqGSM49AwEHA0IABJb2uNzdR2Ka/pQWYnYsJfFTL45m+Z8ZXgHpb8R1gP6i
      CA5MP8PpuaZWW2NIG/wC9mt5HtVvr0JH14M1Js7UycGjgcowgccwDgYDVR0PAQH/
      BAQDAgeAMB0GA1UdJQQWMBQGCCsGAQUFBwMBBggrBgEFBQcDAjAMBgNVHRMBAf8E
      AjAAMB8GA1UdIwQYMBaAFI6SqvBbPwOxSbUwNGU+Ew7TuY0eMGcGA1UdEQRgMF6C
      LiouZGVtby1rYXJtYWRhLWV0Y2QudGVuYW50LWEuc3ZjLmNsdXN0ZXIubG9jYWyC
      LGRlbW8ta2FybWFkYS1ldGNkLnRlbmFudC1hLnN2Yy5jbHVzdGVyLmxvY2FsMAoG
      CCqGSM49BAMCA0gAMEUCIGQ30L2riZMwEh005JTgKkZo/BuSEVCvUCTs21BAwETv
      AiEAresaJPBBCWZDUJ9Il/ZAN7QgR8oCsE6EsI4P6XXKqTg=
      -----END CERTIFICATE-----
    etcd-peer.key: (PKCS#8 of etcd-cert/etcd-peer)
    etcd-server.crt: |
      -----BEGIN CERTIFICATE-----
      MIICxTCCAmugAwIBAgIQfyMU19r1BjkITgyGgxn2NDAKBggqhkjOPQQDAjAaMRgw
      FgYDVQQDEw9rYXJtYWRhLWV0Y2QtY2EwHhcNMjkxMjMxMjM1MDAwWhcNMzEwMTAx
      MDAwMDAwWjAeMRwwGgYDVQQDExNrYXJtYWRhLWV0Y2Qtc2VydmVyMFkwEwYHKoZI
      zj0CAQYIKoZIzj0DAQcDQgAEmpBy/sTJm/yJfpETtVyOdMEd9n5Cdnwm3XHzWV8x
      j3Ihv4NvJec3Vi5C+d5HoJLWD0dhydQujGlXNB/9YWmldqOCAY0wggGJMA4GA1Ud
      DwEB/wQEAwIHgDAdBgNVHSUEFjAUBggrBgEFBQcDAQYIKwYBBQUHAwIwDAYDVR0T
      AQH/BAIwADAfBgNVHSMEGDAWgBSOkqrwWz8DsUm1MDRlPhMO07mNHjCCAScGA1Ud
      EQSCAR4wggEagi4qLmRlbW8ta2FybWFkYS1ldGNkLnRlbmFudC1hLnN2Yy5jbHVz
      dGVyLmxvY2FsghhkZW1vLWthcm1hZGEtZXRjZC1jbGllbnSCIWRlbW8ta2FybWFk
      YS1ldGNkLWNsaWVudC50ZW5hbnQtYYIlZGVtby1rYXJtYWRhLWV0Y2QtY2xpZW50
      LnRlbmFudC1hLnN2Y4IzZGVtby1rYXJtYWRhLWV0Y2QtY2xpZW50LnRlbmFudC1h
      LnN2Yy5jbHVzdGVyLmxvY2FsgixkZW1vLWthcm1hZGEtZXRjZC50ZW5hbnQtYS5z
      dmMuY2x1c3Rlci5sb2NhbIIJbG9jYWxob3N0hwR/AAABhxAAAAAAAAAAAAAAAAAA
      AAABMAoGCCqGSM49BAMCA0gAMEUCIQDjG+PL8YEisSy0fjbSpVifwISpvtI9JSRJ
      GFsBATpbmwIgX4lU4qcYi0s3AqaON8/Jzts1kn2ksg1U6bRtRQZBk0c=
      -----END CERTIFICATE-----
    etcd-server.key: (PKCS#8 of etcd-cert/etcd-server)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: ed52176584456f082604d273b9406380
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-webhook-cert
    namespace: tenant-a
  stringData:
    tls.crt: |
      -----BEGIN CERTIFICATE-----
      MIICGDCCAb+gAwIBAgIQRXZCFAGHGKMEhnGLu5Fz9DAKBggqhkjOPQQDAjASMRAw
      DgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFow
      GjEYMBYGA1UEAxMPa2FybWFkYS13ZWJob29rMFkwEwYHKoZIzj0CAQYIKoZIzj0D
      AQcDQgAEcdYENBpU0lRzfPMrsPz4fd5eqp9cJeWIew4rIRlb1DNekNl/IZFR+Qmx
      X017ZH7Uxj5pdk3nXsQe3pgZtkxCvaOB7jCB6zAOBgNVHQ8BAf8EBAMCB4AwEwYD
      VR0lBAwwCgYIKwYBBQUHAwEwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBTD1BFR
      XUS9193v7FXHptKq4WxJ7DCBlAYDVR0RBIGMMIGJghRkZW1vLWthcm1hZGEtd2Vi
      aG9va4IdZGVtby1rYXJtYWRhLXdlYmhvb2sudGVuYW50LWGCIWRlbW8ta2FybWFk
      YS13ZWJob29rLnRlbmFudC1hLnN2Y4IvZGVtby1rYXJtYWRhLXdlYmhvb2sudGVu
      YW50LWEuc3ZjLmNsdXN0ZXIubG9jYWwwCgYIKoZIzj0EAwIDRwAwRAIgITdHnaeU
      YuNhgCL8e3arqcZ59ptetKaK7wgAa+O9TpICIHSGR46yTqmDaFr7CFtY/IVP8H80
      notDMU+fz3nh2qqV
      -----END CERTIFICATE-----
    tls.key: (PKCS#8 of webhook-cert/tls)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: 9c8ca2b98d1989460965e73be3a2d51f MIIBlzCCATygAwIBAgIQQ9EQo00bSBnsd4mqQUPsWTAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowMDEXMBUGA1UEChMOc3lzdGVtOm1hc3RlcnMxFTATBgNVBAMTDHN5c3RlbTphZG1pbjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABK8LwhccD6ib/tBbmMTujJMkJecP4IrMZDb3Zqegz2fJQl8DytYxpU2bzIDpaYXGRjAO/lar7DiBC9OJrtsirGCjVjBUMA4GA1UdDwEB/wQEAwIHgDATBgNVHSUEDDAKBggrBgEFBQcDAjAMBgNVHRMBAf8EAjAAMB8GA1UdIwQYMBaAFMPUEVFdRL3X3e/sVcem0qrhbEnsMAoGCCqGSM49BAMCA0kAMEYCIQDiVdKV/34r51/UlX0oT6ghQfEwBAtSi6dvj39gejjWjwIhAOG9HHSUE4rPUTkxJQ5f+qJ+myhZcgjEegw71ufE/ACe
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-admin-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: karmada-admin
        name: karmada-admin@karmada-apiserver
      current-context: karmada-admin@karmada-apiserver
      kind: Config
      users:
      - name: karmada-admin
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsekNDQVR5Z0F3SUJBZ0lRUTlFUW8wMGJTQm5zZDRtcVFVUHNXVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpNREVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhGVEFUQmdOVkJBTVRESE41YzNSbGJUcGhaRzFwCmJqQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJLOEx3aGNjRDZpYi90QmJtTVR1akpNa0plY1AKNElyTVpEYjNacWVnejJmSlFsOER5dFl4cFUyYnpJRHBhWVhHUmpBTy9sYXI3RGlCQzlPSnJ0c2lyR0NqVmpCVQpNQTRHQTFVZER3RUIvd1FFQXdJSGdEQVRCZ05WSFNVRUREQUtCZ2dyQmdFRkJRY0RBakFNQmdOVkhSTUJBZjhFCkFqQUFNQjhHQTFVZEl3UVlNQmFBRk1QVUVWRmRSTDNYM2Uvc1ZjZW0wcXJoYkVuc01Bb0dDQ3FHU000OUJBTUMKQTBrQU1FWUNJUURpVmRLVi8zNHI1MS9VbFgwb1Q2Z2hRZkV3QkF0U2k2ZHZqMzlnZWpqV2p3SWhBT0c5SEhTVQpFNHJQVVRreEpRNWYrcUorbXloWmNnakVlZ3c3MXVmRS9BQ2UKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          client-key-data: (base64 of admin-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: f83cb38633a9b7ce3b9c5c149b4c9981 MIIBnDCCAUKgAwIBAgIQfvA5Ux6yXPZriU3NKdIBxDAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowNjE0MDIGA1UEAxMrc3lzdGVtOmthcm1hZGE6a2FybWFkYS1hZ2dyZWdhdGVkLWFwaXNlcnZlcjBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IABBpPW+XxXxRnyA/9Ho3agPGCpLHkwpsh4EMpPWKKIaTHrgMxRS9vgyDGYuwNp0ruPVKk9zYqH2/ZaDnMPKAey1SjVjBUMA4GA1UdDwEB/wQEAwIHgDATBgNVHSUEDDAKBggrBgEFBQcDAjAMBgNVHRMBAf8EAjAAMB8GA1UdIwQYMBaAFMPUEVFdRL3X3e/sVcem0qrhbEnsMAoGCCqGSM49BAMCA0gAMEUCIA3dBOo9WPSlqtzieFUEHK8T/tVYCJ68Ov51vuLk5c6zAiEA1GSvE0Op9Q89IKx74lWq82s6qPiyjHDq86XPYIUsZmk=
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-aggregated-apiserver-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:karmada:karmada-aggregated-apiserver
        name: system:karmada:karmada-aggregated-apiserver@karmada-apiserver
      current-context: system:karmada:karmada-aggregated-apiserver@karmada-apiserver
      kind: Config
      users:
      - name: system:karmada:karmada-aggregated-apiserver
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJuRENDQVVLZ0F3SUJBZ0lRZnZBNVV4NnlYUFpyaVUzTktkSUJ4REFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpOakUwTURJR0ExVUVBeE1yYzNsemRHVnRPbXRoY20xaFpHRTZhMkZ5YldGa1lTMWhaMmR5WldkaGRHVmtMV0Z3CmFYTmxjblpsY2pCWk1CTUdCeXFHU000OUFnRUdDQ3FHU000OUF3RUhBMElBQkJwUFcrWHhYeFJueUEvOUhvM2EKZ1BHQ3BMSGt3cHNoNEVNcFBXS0tJYVRIcmdNeFJTOXZneURHWXV3TnAwcnVQVktrOXpZcUgyL1phRG5NUEtBZQp5MVNqVmpCVU1BNEdBMVVkRHdFQi93UUVBd0lIZ0RBVEJnTlZIU1VFRERBS0JnZ3JCZ0VGQlFjREFqQU1CZ05WCkhSTUJBZjhFQWpBQU1COEdBMVVkSXdRWU1CYUFGTVBVRVZGZFJMM1gzZS9zVmNlbTBxcmhiRW5zTUFvR0NDcUcKU000OUJBTUNBMGdBTUVVQ0lBM2RCT285V1BTbHF0emllRlVFSEs4VC90VllDSjY4T3Y1MXZ1TGs1YzZ6QWlFQQoxR1N2RTBPcDlRODlJS3g3NGxXcTgyczZxUGl5akhEcTg2WFBZSVVzWm1rPQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
          client-key-data: (base64 of aggregated-apiserver-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: 10fb5c6bb72b200d26091564b73b7a9a MIIBlzCCAT2gAwIBAgIQSfSE+TYnYNSVGHpx2bp2VjAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowMTEvMC0GA1UEAxMmc3lzdGVtOmthcm1hZGE6a2FybWFkYS1tZXRyaWNzLWFkYXB0ZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAARl4b8oE9t0fqjQfU2NE/4idz+BfM/L66NcRedoqFLsOyc1lp5wg+qiRhoRQDRoem+XCcBljVzVN7pkPAcDdqJ5o1YwVDAOBgNVHQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYIKwYBBQUHAwIwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBTD1BFRXUS9193v7FXHptKq4WxJ7DAKBggqhkjOPQQDAgNIADBFAiAu39XGRRBjNAyTm9+IpGc2R4gv+9RHZ7g2UiLwvkNuOAIhALjsugmfYio3np2zo+QcXuoDRmqv4KWiTcKlzh9ys+ij
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-metrics-adapter-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:karmada:karmada-metrics-adapter
        name: system:karmada:karmada-metrics-adapter@karmada-apiserver
      current-context: system:karmada:karmada-metrics-adapter@karmada-apiserver
      kind: Config
      users:
      - name: system:karmada:karmada-metrics-adapter
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJsekNDQVQyZ0F3SUJBZ0lRU2ZTRStUWW5ZTlNWR0hweDJicDJWakFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpNVEV2TUMwR0ExVUVBeE1tYzNsemRHVnRPbXRoY20xaFpHRTZhMkZ5YldGa1lTMXRaWFJ5YVdOekxXRmtZWEIwClpYSXdXVEFUQmdjcWhrak9QUUlCQmdncWhrak9QUU1CQndOQ0FBUmw0YjhvRTl0MGZxalFmVTJORS80aWR6K0IKZk0vTDY2TmNSZWRvcUZMc095YzFscDV3ZytxaVJob1JRRFJvZW0rWENjQmxqVnpWTjdwa1BBY0RkcUo1bzFZdwpWREFPQmdOVkhROEJBZjhFQkFNQ0I0QXdFd1lEVlIwbEJBd3dDZ1lJS3dZQkJRVUhBd0l3REFZRFZSMFRBUUgvCkJBSXdBREFmQmdOVkhTTUVHREFXZ0JURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUUQKQWdOSUFEQkZBaUF1MzlYR1JSQmpOQXlUbTkrSXBHYzJSNGd2KzlSSFo3ZzJVaUx3dmtOdU9BSWhBTGpzdWdtZgpZaW8zbnAyem8rUWNYdW9EUm1xdjRLV2lUY0tsemg5eXMraWoKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          client-key-data: (base64 of metrics-adapter-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: 246a754be083e62c74715c3dc09dfc5a MIIBjzCCATWgAwIBAgIQWXoqTg4+hLekylkeP7QmXTAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowKTEnMCUGA1UEAxMec3lzdGVtOmthcm1hZGE6a2FybWFkYS13ZWJob29rMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAES9wXZoMr+eYsMUjsmJFpkz6/RM4y5LYVipGu4vybyfhMFJf3R/7alkGYH5NZuskULBLA2SVU8Rd5I0wQOxLsV6NWMFQwDgYDVR0PAQH/BAQDAgeAMBMGA1UdJQQMMAoGCCsGAQUFBwMCMAwGA1UdEwEB/wQCMAAwHwYDVR0jBBgwFoAUw9QRUV1Evdfd7+xVx6bSquFsSewwCgYIKoZIzj0EAwIDSAAwRQIgOkW6p43/O9Gvl68gkJ0zfpmS28F/fORxNBArbpRV48sCIQCn8BF6lvWXYY3gLbb0efdK6XG5pMbu1JQJyr+v1VcrWg==
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-webhook-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:karmada:karmada-webhook
        name: system:karmada:karmada-webhook@karmada-apiserver
      current-context: system:karmada:karmada-webhook@karmada-apiserver
      kind: Config
      users:
      - name: system:karmada:karmada-webhook
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqekNDQVRXZ0F3SUJBZ0lRV1hvcVRnNCtoTGVreWxrZVA3UW1YVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpLVEVuTUNVR0ExVUVBeE1lYzNsemRHVnRPbXRoY20xaFpHRTZhMkZ5YldGa1lTMTNaV0pvYjI5ck1Ga3dFd1lICktvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVTOXdYWm9NcitlWXNNVWpzbUpGcGt6Ni9STTR5NUxZVmlwR3UKNHZ5YnlmaE1GSmYzUi83YWxrR1lINU5adXNrVUxCTEEyU1ZVOFJkNUkwd1FPeExzVjZOV01GUXdEZ1lEVlIwUApBUUgvQkFRREFnZUFNQk1HQTFVZEpRUU1NQW9HQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCL3dRQ01BQXdId1lEClZSMGpCQmd3Rm9BVXc5UVJVVjFFdmRmZDcreFZ4NmJTcXVGc1Nld3dDZ1lJS29aSXpqMEVBd0lEU0FBd1JRSWcKT2tXNnA0My9POUd2bDY4Z2tKMHpmcG1TMjhGL2ZPUnhOQkFyYnBSVjQ4c0NJUUNuOEJGNmx2V1hZWTNnTGJiMAplZmRLNlhHNXBNYnUxSlFKeXIrdjFWY3JXZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          client-key-data: (base64 of webhook-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: 70fbfb3080879b0b6927b33b03c91ca0 MIIBjzCCATWgAwIBAgIQctmfcwmqjT3zWevDHiDsGjAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowKTEnMCUGA1UEAxMec3lzdGVtOmt1YmUtY29udHJvbGxlci1tYW5hZ2VyMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEkNNpGHjKSO7eFOLoCc26U+/2pskou6ijMkOGb9kcdrW+aeM6G1cfd1cSVSkSCq7//Z7bq6P2tlfr+ICEyA3ahqNWMFQwDgYDVR0PAQH/BAQDAgeAMBMGA1UdJQQMMAoGCCsGAQUFBwMCMAwGA1UdEwEB/wQCMAAwHwYDVR0jBBgwFoAUw9QRUV1Evdfd7+xVx6bSquFsSewwCgYIKoZIzj0EAwIDSAAwRQIhAItE9TPF6ZMI047eDUqBqLjj0khaoIy8+JlgXqOoQsgLAiBv0XEfdQHYO0xqF4y4QfONOpwrVhQTBSrQKiUofjRBJg==
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-kube-controller-manager-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:kube-controller-manager
        name: system:kube-controller-manager@karmada-apiserver
      current-context: system:kube-controller-manager@karmada-apiserver
      kind: Config
      users:
      - name: system:kube-controller-manager
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJqekNDQVRXZ0F3SUJBZ0lRY3RtZmN3bXFqVDN6V2V2REhpRHNHakFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpLVEVuTUNVR0ExVUVBeE1lYzNsemRHVnRPbXQxWW1VdFkyOXVkSEp2Ykd4bGNpMXRZVzVoWjJWeU1Ga3dFd1lICktvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUVrTk5wR0hqS1NPN2VGT0xvQ2MyNlUrLzJwc2tvdTZpak1rT0cKYjlrY2RyVythZU02RzFjZmQxY1NWU2tTQ3E3Ly9aN2JxNlAydGxmcitJQ0V5QTNhaHFOV01GUXdEZ1lEVlIwUApBUUgvQkFRREFnZUFNQk1HQTFVZEpRUU1NQW9HQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCL3dRQ01BQXdId1lEClZSMGpCQmd3Rm9BVXc5UVJVVjFFdmRmZDcreFZ4NmJTcXVGc1Nld3dDZ1lJS29aSXpqMEVBd0lEU0FBd1JRSWgKQUl0RTlUUEY2Wk1JMDQ3ZURVcUJxTGpqMGtoYW9JeTgrSmxnWHFPb1FzZ0xBaUJ2MFhFZmRRSFlPMHhxRjR5NApRZk9OT3B3clZoUVRCU3JRS2lVb2ZqUkJKZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          client-key-data: (base64 of kube-controller-manager-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: be029f5fa08bd4dbae53d1a89a8ec9c1 MIIBszCCAVmgAwIBAgIQZ/xwl+/0uDCt6GcLNs7gATAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowTTEXMBUGA1UEChMOc3lzdGVtOm1hc3RlcnMxMjAwBgNVBAMTKXN5c3RlbTprYXJtYWRhOmthcm1hZGEtY29udHJvbGxlci1tYW5hZ2VyMFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAEaHoQkii1Bu6p1PQJOLwasDzWEj03alh20YvZwvgY9CVPWfmR/tOqZ1rMT2Jhl1iz6cAlqqFIUMGp+Rz4xQrnhqNWMFQwDgYDVR0PAQH/BAQDAgeAMBMGA1UdJQQMMAoGCCsGAQUFBwMCMAwGA1UdEwEB/wQCMAAwHwYDVR0jBBgwFoAUw9QRUV1Evdfd7+xVx6bSquFsSewwCgYIKoZIzj0EAwIDSAAwRQIgHGQM/MUW9Z2VYXb2KA32F1owVd8jLyEtUxYV8Qn1MWkCIQDnntCbQrhEKZUPEy1x3XEOmylG3JN1cJaqXtY5J4KEvQ==
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-controller-manager-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:karmada:karmada-controller-manager
        name: system:karmada:karmada-controller-manager@karmada-apiserver
      current-context: system:karmada:karmada-controller-manager@karmada-apiserver
      kind: Config
      users:
      - name: system:karmada:karmada-controller-manager
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJzekNDQVZtZ0F3SUJBZ0lRWi94d2wrLzB1REN0NkdjTE5zN2dBVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpUVEVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhNakF3QmdOVkJBTVRLWE41YzNSbGJUcHJZWEp0CllXUmhPbXRoY20xaFpHRXRZMjl1ZEhKdmJHeGxjaTF0WVc1aFoyVnlNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkkKemowREFRY0RRZ0FFYUhvUWtpaTFCdTZwMVBRSk9Md2FzRHpXRWowM2FsaDIwWXZad3ZnWTlDVlBXZm1SL3RPcQpaMXJNVDJKaGwxaXo2Y0FscXFGSVVNR3ArUno0eFFybmhxTldNRlF3RGdZRFZSMFBBUUgvQkFRREFnZUFNQk1HCkExVWRKUVFNTUFvR0NDc0dBUVVGQndNQ01Bd0dBMVVkRXdFQi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVXc5UVIKVVYxRXZkZmQ3K3hWeDZiU3F1RnNTZXd3Q2dZSUtvWkl6ajBFQXdJRFNBQXdSUUlnSEdRTS9NVVc5WjJWWVhiMgpLQTMyRjFvd1ZkOGpMeUV0VXhZVjhRbjFNV2tDSVFEbm50Q2JRcmhFS1pVUEV5MXgzWEVPbXlsRzNKTjFjSmFxClh0WTVKNEtFdlE9PQotLS0tLUVORCBDRVJUSUZJQ0FURS0tLS0tCg==
          client-key-data: (base64 of controller-manager-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    annotations:
      argocd.argoproj.io/compare-options: IgnoreExtraneous
      argocd.argoproj.io/sync-options: Prune=false,Delete=false
      karmadagen/verified: c50813542040c1b9aa7b5164bcf8d334 MIIBkTCCATegAwIBAgIQSPyXxSFHVfSgX0Y0Fx0pkTAKBggqhkjOPQQDAjASMRAwDgYDVQQDEwdrYXJtYWRhMB4XDTI5MTIzMTIzNTAwMFoXDTMxMDEwMTAwMDAwMFowKzEpMCcGA1UEAxMgc3lzdGVtOmthcm1hZGE6a2FybWFkYS1zY2hlZHVsZXIwWTATBgcqhkjOPQIBBggqhkjOPQMBBwNCAATRZQi6jzpdraB2WviKqOmkRRQ0U0/GKnOXoTuWxhCib9O4rJ4iOmCmB+E5yKAXas0kIvzVSaZ5/hqhWNPjM3Neo1YwVDAOBgNVHQ8BAf8EBAMCB4AwEwYDVR0lBAwwCgYIKwYBBQUHAwIwDAYDVR0TAQH/BAIwADAfBgNVHSMEGDAWgBTD1BFRXUS9193v7FXHptKq4WxJ7DAKBggqhkjOPQQDAgNIADBFAiEAqybn0h6MQ9e7m3hwOwv8hMvo8+r2c8UzeQbrDwQvOIMCIENoqXzGkEMP5kofn252FDbyHodP0WFDZyxPXiPyfQKr
      kustomize.toolkit.fluxcd.io/prune: disabled
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
      karmadagen/managed-by: karmadagen
      karmadagen/plane: demo
    name: demo-karmada-scheduler-config
    namespace: tenant-a
  stringData:
    karmada.config: |
      apiVersion: v1
      clusters:
      - cluster:
          certificate-authority-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJaVENDQVFxZ0F3SUJBZ0lRY2c5TDhaYmJOR0htVHhIajlUYzh0akFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE01TVRJek1EQXdNREF3TUZvdwpFakVRTUE0R0ExVUVBeE1IYTJGeWJXRmtZVEJaTUJNR0J5cUdTTTQ5QWdFR0NDcUdTTTQ5QXdFSEEwSUFCRjlZClM5WXlCa0NqeUVoOGMzL0MrT2Nab3h2R2RIWllodkpCSkg3dTBuSlFsOFhBSXkzU0Y5amhxbmd5dVozcmdQc00KM3kvQkEwdk5jWGJvWjlxMDFPNmpRakJBTUE0R0ExVWREd0VCL3dRRUF3SUNoREFQQmdOVkhSTUJBZjhFQlRBRApBUUgvTUIwR0ExVWREZ1FXQkJURDFCRlJYVVM5MTkzdjdGWEhwdEtxNFd4SjdEQUtCZ2dxaGtqT1BRUURBZ05KCkFEQkdBaUVBc1ZHODBsejRmRFVxc0VxdzVsaGpNSk0wdmY3dmlycEQ1VmpPQXpBNi8yTUNJUURkMXVZci9WN24KL2lKZ0dmVjErQmFvZXk3NnZaZFZaRXRkRVYyNmFzOUZodz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          server: https://demo-karmada-apiserver.tenant-a.svc.cluster.local:5443
        name: karmada-apiserver
      contexts:
      - context:
          cluster: karmada-apiserver
          user: system:karmada:karmada-scheduler
        name: system:karmada:karmada-scheduler@karmada-apiserver
      current-context: system:karmada:karmada-scheduler@karmada-apiserver
      kind: Config
      users:
      - name: system:karmada:karmada-scheduler
        user:
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJrVENDQVRlZ0F3SUJBZ0lRU1B5WHhTRkhWZlNnWDBZMEZ4MHBrVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpLekVwTUNjR0ExVUVBeE1nYzNsemRHVnRPbXRoY20xaFpHRTZhMkZ5YldGa1lTMXpZMmhsWkhWc1pYSXdXVEFUCkJnY3Foa2pPUFFJQkJnZ3Foa2pPUFFNQkJ3TkNBQVRSWlFpNmp6cGRyYUIyV3ZpS3FPbWtSUlEwVTAvR0tuT1gKb1R1V3hoQ2liOU80cko0aU9tQ21CK0U1eUtBWGFzMGtJdnpWU2FaNS9ocWhXTlBqTTNOZW8xWXdWREFPQmdOVgpIUThCQWY4RUJBTUNCNEF3RXdZRFZSMGxCQXd3Q2dZSUt3WUJCUVVIQXdJd0RBWURWUjBUQVFIL0JBSXdBREFmCkJnTlZIU01FR0RBV2dCVEQxQkZSWFVTOTE5M3Y3RlhIcHRLcTRXeEo3REFLQmdncWhrak9QUVFEQWdOSUFEQkYKQWlFQXF5Ym4waDZNUTllN20zaHdPd3Y4aE12bzgrcjJjOFV6ZVFickR3UXZPSU1DSUVOb3FYekdrRU1QNWtvZgpuMjUyRkRieUhvZFAwV0ZEWnl4UFhpUHlmUUtyCi0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          client-key-data: (base64 of scheduler-config/)
  type: Opaque
