# Three CAs for one control plane, under your own issuer. Each must be a CA of its own.
# With rotationPolicy Never a renewal keeps the key, and the next render takes it up by
# itself. With cert-manager's default, Always, each renewal needs spec.keyRotation.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: demo-root-ca, namespace: tenant-a}
spec:
  secretName: demo-root-ca
  commonName: demo root CA
  isCA: true
  duration: 43800h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: ClusterIssuer, name: platform-intermediate}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: demo-front-proxy-ca, namespace: tenant-a}
spec:
  secretName: demo-front-proxy-ca
  commonName: demo front proxy CA
  isCA: true
  duration: 43800h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: ClusterIssuer, name: platform-intermediate}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: demo-etcd-ca, namespace: tenant-a}
spec:
  secretName: demo-etcd-ca
  commonName: demo etcd CA
  isCA: true
  duration: 43800h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: ClusterIssuer, name: platform-intermediate}
