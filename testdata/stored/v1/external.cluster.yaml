Contract:
- APIService /v1alpha1.cluster.karmada.io
- APIService /v1beta1.custom.metrics.k8s.io
- APIService /v1beta1.metrics.k8s.io
- APIService /v1beta2.custom.metrics.k8s.io
- ClusterRole /cluster-proxy-admin
- ClusterRole /karmada-edit
- ClusterRole /karmada-view
- ClusterRoleBinding /cluster-proxy-admin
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
- Deployment tenant-a/demo-karmada-aggregated-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-external-etcd
- Deployment tenant-a/demo-karmada-apiserver
- Deployment tenant-a/demo-karmada-apiserver spec.selector=map[matchLabels:map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-apiserver]]
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.name=kube-apiserver
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.containers.volumeMounts.mountPath=/etc/karmada/pki/etcd-client
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.name=apiserver-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.name=etcd-client-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-cert
- Deployment tenant-a/demo-karmada-apiserver spec.template.spec.volumes.secret.secretName=demo-karmada-external-etcd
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
- Secret tenant-a/demo-karmada-cert key=front-proxy-ca.crt
- Secret tenant-a/demo-karmada-cert key=front-proxy-ca.key
- Secret tenant-a/demo-karmada-cert key=front-proxy-client.crt
- Secret tenant-a/demo-karmada-cert key=front-proxy-client.key
- Secret tenant-a/demo-karmada-cert key=karmada.crt
- Secret tenant-a/demo-karmada-cert key=karmada.key
- Secret tenant-a/demo-karmada-cert key=sa.key
- Secret tenant-a/demo-karmada-controller-manager-config
- Secret tenant-a/demo-karmada-controller-manager-config key=karmada.config
- Secret tenant-a/demo-karmada-external-etcd
- Secret tenant-a/demo-karmada-external-etcd key=ca.crt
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
- Service tenant-a/demo-karmada-metrics-adapter
- Service tenant-a/demo-karmada-metrics-adapter spec.ports.port=443
- Service tenant-a/demo-karmada-metrics-adapter spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-metrics-adapter]
- Service tenant-a/demo-karmada-webhook
- Service tenant-a/demo-karmada-webhook spec.ports.port=443
- Service tenant-a/demo-karmada-webhook spec.selector=map[app.kubernetes.io/instance:demo
  app.kubernetes.io/name:karmada-webhook]
- ValidatingWebhookConfiguration /validating-config
Secrets:
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
    sa.key: (SEC 1 of service-account)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
    name: demo-karmada-external-etcd
    namespace: tenant-a
  stringData:
    ca.crt: |
      -----BEGIN CERTIFICATE-----
      MIIBZjCCAQ2gAwIBAgIBATAKBggqhkjOPQQDAjAaMRgwFgYDVQQDEw9leGFtcGxl
      LWV0Y2QtY2EwIBcNMjAwMTAxMDAwMDAwWhgPMjEyMDAxMDEwMDAwMDBaMBoxGDAW
      BgNVBAMTD2V4YW1wbGUtZXRjZC1jYTBZMBMGByqGSM49AgEGCCqGSM49AwEHA0IA
      BPFSYTYU9bnUPhzC0gU6lR46IP7SGy8ZP+Sz/ei8DuqkwnydYR/IyLwjTwaMvEit
      1xxon/V3fH5X4lFn8uBIl4ejQjBAMA4GA1UdDwEB/wQEAwICBDAPBgNVHRMBAf8E
      BTADAQH/MB0GA1UdDgQWBBQfsUIVjx38JFxBCQNWoa4bVRj1rjAKBggqhkjOPQQD
      AgNHADBEAiBGN4+XE10O/OrTTwwMU9cEUeNArSCafS/vh+wBN5mF6AIgf8X+/ZT/
      L998TydH7Lt1jfEzBCcE5BZW+jLPXiiXFt4=
      -----END CERTIFICATE-----
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJ0akNDQVZ1Z0F3SUJBZ0lRZnZBNVV4NnlYUFpyaVUzTktkSUJ4REFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpUekVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhOREF5QmdOVkJBTVRLM041YzNSbGJUcHJZWEp0CllXUmhPbXRoY20xaFpHRXRZV2RuY21WbllYUmxaQzFoY0dselpYSjJaWEl3V1RBVEJnY3Foa2pPUFFJQkJnZ3EKaGtqT1BRTUJCd05DQUFRYVQxdmw4VjhVWjhnUC9SNk4yb0R4Z3FTeDVNS2JJZUJES1QxaWlpR2t4NjRETVVVdgpiNE1neG1Mc0RhZEs3ajFTcFBjMktoOXYyV2c1ekR5Z0hzdFVvMVl3VkRBT0JnTlZIUThCQWY4RUJBTUNCNEF3CkV3WURWUjBsQkF3d0NnWUlLd1lCQlFVSEF3SXdEQVlEVlIwVEFRSC9CQUl3QURBZkJnTlZIU01FR0RBV2dCVEQKMUJGUlhVUzkxOTN2N0ZYSHB0S3E0V3hKN0RBS0JnZ3Foa2pPUFFRREFnTkpBREJHQWlFQTZkejVudWdROHRFawpRdDNHcm5UbzR1emdNTmJNYlN6aHo5cHVUL2lkUC9vQ0lRQ2dPNzJiU3RDK3hmMGczUGM5Sm5ud2hZa29uRndhCi9tMVliNEx4QWpxelNRPT0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          client-key-data: (base64 of aggregated-apiserver-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJzVENDQVZhZ0F3SUJBZ0lRU2ZTRStUWW5ZTlNWR0hweDJicDJWakFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpTakVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhMekF0QmdOVkJBTVRKbk41YzNSbGJUcHJZWEp0CllXUmhPbXRoY20xaFpHRXRiV1YwY21samN5MWhaR0Z3ZEdWeU1Ga3dFd1lIS29aSXpqMENBUVlJS29aSXpqMEQKQVFjRFFnQUVaZUcvS0JQYmRINm8wSDFOalJQK0luYy9nWHpQeSt1alhFWG5hS2hTN0Rzbk5aYWVjSVBxb2tZYQpFVUEwYUhwdmx3bkFaWTFjMVRlNlpEd0hBM2FpZWFOV01GUXdEZ1lEVlIwUEFRSC9CQVFEQWdlQU1CTUdBMVVkCkpRUU1NQW9HQ0NzR0FRVUZCd01DTUF3R0ExVWRFd0VCL3dRQ01BQXdId1lEVlIwakJCZ3dGb0FVdzlRUlVWMUUKdmRmZDcreFZ4NmJTcXVGc1Nld3dDZ1lJS29aSXpqMEVBd0lEU1FBd1JnSWhBS0c5TmVmcjhHK3FmUWRraHB1Zwo4eUNEdW5HN0JTbmZzVS94bWtrWHRCb3NBaUVBNlZmaDBmL0hmbWMreDZ6OXBBdSt0eDBVeVlVTW5TMWpIZnROCjFwTzBlRFk9Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K
          client-key-data: (base64 of metrics-adapter-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxRENDQVU2Z0F3SUJBZ0lRV1hvcVRnNCtoTGVreWxrZVA3UW1YVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpRakVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhKekFsQmdOVkJBTVRIbk41YzNSbGJUcHJZWEp0CllXUmhPbXRoY20xaFpHRXRkMlZpYUc5dmF6QlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQUJFdmMKRjJhREsvbm1MREZJN0ppUmFaTSt2MFRPTXVTMkZZcVJydUw4bThuNFRCU1g5MGYrMnBaQm1CK1RXYnJKRkN3Uwp3TmtsVlBFWGVTTk1FRHNTN0ZlalZqQlVNQTRHQTFVZER3RUIvd1FFQXdJSGdEQVRCZ05WSFNVRUREQUtCZ2dyCkJnRUZCUWNEQWpBTUJnTlZIUk1CQWY4RUFqQUFNQjhHQTFVZEl3UVlNQmFBRk1QVUVWRmRSTDNYM2Uvc1ZjZW0KMHFyaGJFbnNNQW9HQ0NxR1NNNDlCQU1DQTBnQU1FVUNJUUNZbmhzeVIyVlk4VVh6ZHNTd2JzQ3dEQ3V3bXVGLwpjOTFtdGkvUlpBVnFjQUlnSnFhaTJ2OHErWnJRazdMWk9mZUJJRjBpUGlhR0g3N2J0Z0FEalZxRzhYYz0KLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          client-key-data: (base64 of webhook-config/)
  type: Opaque
- apiVersion: v1
  kind: Secret
  metadata:
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
    labels:
      app.kubernetes.io/instance: demo
      app.kubernetes.io/managed-by: karmadagen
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
          client-certificate-data: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJxVENDQVZDZ0F3SUJBZ0lRU1B5WHhTRkhWZlNnWDBZMEZ4MHBrVEFLQmdncWhrak9QUVFEQWpBU01SQXcKRGdZRFZRUURFd2RyWVhKdFlXUmhNQjRYRFRJNU1USXpNVEl6TlRBd01Gb1hEVE14TURFd01UQXdNREF3TUZvdwpSREVYTUJVR0ExVUVDaE1PYzNsemRHVnRPbTFoYzNSbGNuTXhLVEFuQmdOVkJBTVRJSE41YzNSbGJUcHJZWEp0CllXUmhPbXRoY20xaFpHRXRjMk5vWldSMWJHVnlNRmt3RXdZSEtvWkl6ajBDQVFZSUtvWkl6ajBEQVFjRFFnQUUKMFdVSXVvODZYYTJnZGxyNGlxanBwRVVVTkZOUHhpcHpsNkU3bHNZUW9tL1R1S3llSWpwZ3BnZmhPY2lnRjJyTgpKQ0w4MVVtbWVmNGFvVmpUNHpOelhxTldNRlF3RGdZRFZSMFBBUUgvQkFRREFnZUFNQk1HQTFVZEpRUU1NQW9HCkNDc0dBUVVGQndNQ01Bd0dBMVVkRXdFQi93UUNNQUF3SHdZRFZSMGpCQmd3Rm9BVXc5UVJVVjFFdmRmZDcreFYKeDZiU3F1RnNTZXd3Q2dZSUtvWkl6ajBFQXdJRFJ3QXdSQUlnZmRtbjRFS1Ftd202RmFPamF6alcyTFBJemYrWgo1TzNzdkc0Mk5TY2tqaXdDSUNpd2svYWNFS3VuVkZIWnhBYVBXczdRQy9DQUgxZlplSnBCZUYyWWgxemgKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=
          client-key-data: (base64 of scheduler-config/)
  type: Opaque
