# The tests reach pods and Services through this proxy, so that their requests take the way that a pod's do.
apiVersion: v1
kind: Namespace
metadata: {name: karmadagen-tests}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: gateway, namespace: karmadagen-tests}
spec:
  selector: {matchLabels: {app: gateway}}
  template:
    metadata: {labels: {app: gateway}}
    spec:
      containers:
      - name: gateway
        image: registry.example.com/testpod:v1
        args: ["--gateway=:3128"]
        resources: {requests: {cpu: 100m}}
        readinessProbe: {tcpSocket: {port: 3128}, periodSeconds: 1, failureThreshold: 60}
---
apiVersion: v1
kind: Service
metadata: {name: gateway, namespace: karmadagen-tests}
spec:
  type: NodePort
  selector: {app: gateway}
  ports: [{port: 3128}]
