# Variables, init containers, accounts, priority classes and the Service. cases.yaml explains the format.

- {name: env, components: {karmadaScheduler: {env: [{name: GOMEMLIMIT, value: 900MiB}], envFrom: [{secretRef: {name: a}}]}}, quiet: env}
- {name: env-in-a-flag, components: {karmadaScheduler: {env: [{name: LEVEL, value: "4"}], extraArgs: {v: $(LEVEL)}}}, ok: true}
- {name: env-without-name, components: {karmadaScheduler: {env: [{value: a}]}}, error: "env[0].name", says: set it}
- {name: env-as-in-a-shell, components: {karmadaScheduler: {env: [{name: A=hunter2}]}}, error: "env[0].name", says: "without '='", hides: hunter2}
- {name: env-ours, components: {karmadaScheduler: {env: [{name: POD_IP, value: a}]}}, error: "env[0].name", says: is set for you}
- {name: env-twice, components: {karmadaScheduler: {env: [{name: A}, {name: A}]}}, warning: "env[1].name", says: server-side apply}
- {name: env-from-nothing, components: {karmadaScheduler: {envFrom: [{prefix: A}]}}, error: "envFrom[0]", says: exactly one}
- {name: env-placeholder, components: {karmadaScheduler: {env: [{name: A, value: "{{a}}"}]}}, warning: "env[0].value", says: placeholder}
- {name: memory-limit-as-quantity, components: {karmadaScheduler: {env: [{name: GOMEMLIMIT, value: 1Gi}]}}, error: "env[0].value", says: 900MiB}
- name: memory-limit-from-resources
  components: {karmadaScheduler: {env: [{name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}]}}
  quiet: env
- name: env-from-a-generated-secret
  components: {karmadaScheduler: {envFrom: [{secretRef: {name: demo-karmada-cert}}]}}
  warning: karmadaScheduler.envFrom[0].secretRef.name
  says: the control plane generates

- name: proxy-for-everything
  components: {karmadaControllerManager: {env: [{name: HTTPS_PROXY, value: "http://me:hunter2@proxy.test:3128"}]}}
  warning: karmadaControllerManager.env
  says: add .svc and .svc.cluster.local to NO_PROXY
  hides: hunter2
- name: proxy-with-too-few-exceptions
  components: {karmadaControllerManager: {env: [{name: https_proxy, value: "http://proxy.test"}, {name: no_proxy, value: .svc}]}}
  warning: karmadaControllerManager.env
  says: NO_PROXY
- name: proxy-with-exceptions
  components: {karmadaControllerManager: {env: [{name: HTTPS_PROXY, value: "http://proxy.test"}, {name: NO_PROXY, value: ".svc, cluster.local"}]}}
  quiet: env

- {name: etcd-variable, components: {etcd: {local: {env: [{name: ETCD_QUOTA_BACKEND_BYTES, value: "8589934592"}]}}}, quiet: env}
- {name: etcd-variable-and-flag, components: {etcd: {local: {env: [{name: ETCD_SNAPSHOT_COUNT, value: "5"}]}}}, error: "env[0]", says: makes etcd exit}
- {name: etcd-variable-for-data, components: {etcd: {local: {env: [{name: ETCD_FORCE_NEW_CLUSTER, value: "true"}]}}}, error: "env[0]", says: could lose}
- {name: etcd-member-name, components: {etcd: {local: {env: [{name: KARMADA_ETCD_NAME, value: a}]}}}, error: "env[0]", says: is set for you}

- name: native-sidecar
  components: {karmadaAPIServer: {initContainers: [{name: kms, image: kms, restartPolicy: Always, startupProbe: {tcpSocket: {port: 8081}}}]}}
  quiet: initContainers
- name: probe-on-an-init-container
  components: {karmadaAPIServer: {initContainers: [{name: a, image: a, startupProbe: {tcpSocket: {port: 8081}}}]}}
  error: initContainers[0].startupProbe
  says: "restartPolicy: Always"
- name: init-container-that-never-restarts
  components: {karmadaWebhook: {initContainers: [{name: a, image: a, restartPolicy: Never}]}}
  error: initContainers[0].restartPolicy
  says: Always
- name: init-container-named-like-a-sidecar
  components: {karmadaAPIServer: {initContainers: [{name: a, image: a}], sidecarContainers: [{name: a, image: a}]}}
  error: sidecarContainers[0].name
  says: already has a container
- name: init-container-without-its-volume
  components: {karmadaWebhook: {initContainers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}]}}
  error: initContainers[0].volumeMounts[0].name
  says: names no volume
- name: init-container-on-etcds-data
  components: {etcd: {local: {initContainers: [{name: a, image: a, volumeMounts: [{name: etcd-data, mountPath: /a}]}]}}}
  ok: true
- {name: init-container-on-our-port, components: {karmadaWebhook: {initContainers: [{name: a, image: a, ports: [{containerPort: 8443}]}]}}, ok: true}
- name: native-sidecar-on-our-port
  components: {karmadaWebhook: {initContainers: [{name: a, image: a, restartPolicy: Always, ports: [{containerPort: 8443}]}]}}
  error: initContainers[0].ports[0].containerPort
  says: listens there

- {name: bad-account, components: {karmadaAPIServer: {serviceAccountName: KMS}}, error: serviceAccountName, says: lowercase}
- {name: bad-class-for-all, spec: {priorityClassName: High}, error: spec.priorityClassName, says: lowercase, hides: karmadaScheduler}

- {name: ranges-without-balancer, components: {karmadaAPIServer: {loadBalancerSourceRanges: [192.0.2.0/24]}}, error: SourceRanges, says: LoadBalancer}
- name: range-without-length
  components: {karmadaAPIServer: {serviceType: LoadBalancer, loadBalancerSourceRanges: ["2001:db8::/32", 192.0.2.7]}}
  error: loadBalancerSourceRanges[1]
  says: must be a CIDR
- name: ranges-twice
  components:
    karmadaAPIServer:
      serviceType: LoadBalancer
      loadBalancerSourceRanges: [192.0.2.0/24]
      serviceAnnotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 198.51.100.0/24}
  warning: loadBalancerSourceRanges
  says: wins over the annotation
- {name: traffic-policy-inside, components: {karmadaAPIServer: {externalTrafficPolicy: Local}}, error: externalTrafficPolicy, says: NodePort}
- {name: traffic-policy-unknown, components: {karmadaAPIServer: {serviceType: NodePort, externalTrafficPolicy: local}}, error: Policy, says: Local}

- name: cluster-api-and-our-volumes-name
  components: {karmadaControllerManager: {extraArgs: {cluster-api-kubeconfig: /a/b}, extraVolumes: [{name: writable-etc, emptyDir: {}}]}}
  error: extraVolumes[0].name
  says: already has a volume

- {name: memory-in-millibytes, components: {karmadaAPIServer: {resources: {limits: {memory: 2000m}}}}, warning: "limits[memory]", says: Mi or Gi}
- {name: cpu-in-millicores, components: {karmadaAPIServer: {resources: {limits: {cpu: 512m, memory: 512M}}}}, quiet: resources}
- name: init-containers-memory-without-unit
  components: {karmadaWebhook: {initContainers: [{name: a, image: a, resources: {requests: {memory: 64}}}]}}
  warning: initContainers[0].resources.requests[memory]
  says: Mi or Gi
- name: claim-in-millibytes
  components: {etcd: {local: {volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 500m}}}}}}}}
  warning: requests[storage]
  says: Mi or Gi
- name: password-as-a-secrets-name
  components: {karmadaWebhook: {envFrom: [{secretRef: {name: "robot:Hunter2!"}}]}}
  error: envFrom[0].secretRef.name
  says: lowercase
  hides: Hunter2
