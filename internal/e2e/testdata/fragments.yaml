# Valid pieces of a spec, for the differential test to combine and mutate.
settings:
- labels: {team: platform, example.com/tier: "1"}
- annotations: {example.com/note: "any text", Upper.example.com/Key: x}
- annotations: {controller.kubernetes.io/pod-deletion-cost: "5", seccomp.security.alpha.kubernetes.io/pod: runtime/default}
- annotations: {container.seccomp.security.alpha.kubernetes.io/kube-apiserver: unconfined}
  securityContext: {seccompProfile: {type: Unconfined}}
- annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key": "a"}]'}
- {replicas: 3, podDisruptionBudgetConfig: {minAvailable: 2}}
- {replicas: 3, podDisruptionBudgetConfig: {maxUnavailable: 50%}}
- {imageRepository: "mirror.example.com:5000/a/b", imageTag: stable, imagePullPolicy: Always, priorityClassName: high}
- resources: {requests: {cpu: 100m, memory: 1Gi, ephemeral-storage: 1Gi}, limits: {cpu: "1", memory: 2Gi}}
- resources: {requests: {cpu: 100m, example.com/gpu: "1"}, limits: {example.com/gpu: "1", hugepages-2Mi: 4Mi}}
- nodeSelector: {kubernetes.io/os: linux}
- tolerations: [{operator: Exists}, {key: a, value: b, effect: NoExecute, tolerationSeconds: 5}]
- affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: size, operator: Gt, values: ["1"]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node]}]
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}, {key: b, operator: NotIn, values: [c]}]}}
- affinity:
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchLabels: {a: b}}, namespaces: [a], matchLabelKeys: [team], mismatchLabelKeys: [b]}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 100
        podAffinityTerm:
          topologyKey: kubernetes.io/hostname
          namespaceSelector: {}
          labelSelector: {matchExpressions: [{key: a, operator: In, values: [b]}]}
- topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2, nodeAffinityPolicy: Honor, matchLabelKeys: [team]}
  - {maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {a: b}}, nodeTaintsPolicy: Ignore}
- podSecurityContext:
    {runAsUser: 1000, runAsGroup: 0, fsGroup: 1000, supplementalGroups: [1], fsGroupChangePolicy: OnRootMismatch,
     sysctls: [{name: net.core.somaxconn, value: "1"}], seccompProfile: {type: Localhost, localhostProfile: a/b},
     seLinuxOptions: {level: s0}, supplementalGroupsPolicy: Strict}
- securityContext:
    {runAsUser: 1000, allowPrivilegeEscalation: false, capabilities: {drop: [ALL], add: [NET_ADMIN]},
     appArmorProfile: {type: Localhost, localhostProfile: a}, seccompProfile: {type: RuntimeDefault}, procMount: Default}
- extraVolumes: [{name: a, secret: {secretName: a, defaultMode: 256, items: [{key: a, path: a/b, mode: 256}]}}]
  extraVolumeMounts: [{name: a, mountPath: /a, readOnly: true, recursiveReadOnly: IfPossible}, {name: a, mountPath: /b, subPath: a}]
- extraVolumes: [{name: a, configMap: {name: a, items: [{key: a, path: a}]}}, {name: b, emptyDir: {medium: Memory, sizeLimit: 1Mi}}]
  extraVolumeMounts: [{name: b, mountPath: /b, mountPropagation: HostToContainer, subPathExpr: $(POD_IP)}]
- extraVolumes: [{name: a, hostPath: {path: /a, type: Socket}}, {name: b, persistentVolumeClaim: {claimName: a}}]
- extraVolumes: [{name: a, nfs: {server: a, path: /a}}, {name: b, csi: {driver: a.example.com, nodePublishSecretRef: {name: a}}}]
- extraVolumes:
  - name: a
    projected:
      sources:
      - secret: {name: a, items: [{key: a, path: a}]}
      - configMap: {name: a, items: [{key: a, path: b}]}
      - serviceAccountToken: {path: token, expirationSeconds: 600}
      - downwardAPI: {items: [{path: c, fieldRef: {fieldPath: metadata.labels}}]}
- extraVolumes:
  - name: a
    downwardAPI:
      items:
      - {path: a, fieldRef: {fieldPath: "metadata.annotations['a']"}}
      - {path: b, resourceFieldRef: {containerName: a, resource: limits.cpu, divisor: 1m}}
- extraVolumes:
  - name: a
    ephemeral: {volumeClaimTemplate: {metadata: {labels: {a: b}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
- {serviceAccountName: kms, priorityClassName: none}
- env:
  - {name: a, value: b}
  - {name: b, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
  - {name: GOMEMLIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
  - {name: c, valueFrom: {secretKeyRef: {name: a, key: a}}}
  envFrom: [{prefix: A, secretRef: {name: a}}, {configMapRef: {name: a, optional: true}}]
- extraVolumes: [{name: a, emptyDir: {}}]
  initContainers:
  - {name: a, image: a, ports: [{containerPort: 80, hostPort: 80}], volumeMounts: [{name: a, mountPath: /a}], env: [{name: a, value: b}]}
  - {name: b, image: b, ports: [{containerPort: 80, hostPort: 80}], resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]}
- annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}
  initContainers:
  - name: a
    image: a:1
    restartPolicy: Always
    startupProbe: {tcpSocket: {port: 80}}
    readinessProbe: {exec: {command: [a]}}
    lifecycle: {preStop: {sleep: {seconds: 5}}}
    resources: {limits: {memory: 1Gi}}
- {terminationGracePeriodSeconds: 90, probes: {startup: {initialDelaySeconds: 5}, liveness: {periodSeconds: 20, timeoutSeconds: 2}, readiness: {successThreshold: 2}}}
- {hostAliases: [{ip: 192.0.2.1, hostnames: [a.example.com, b]}], dnsConfig: {nameservers: [192.0.2.1], searches: [a.example.com.], options: [{name: ndots, value: "2"}]}}

apiServers:
- {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 200%, maxUnavailable: 0}}, serviceLabels: {team: a}}
- {strategy: {type: Recreate}}
- {serviceType: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24, "2001:db8::/32"], externalTrafficPolicy: Local}
- {serviceType: NodePort, externalTrafficPolicy: Cluster}
- {repeatedArgs: {service-account-issuer: ["https://a.example.com", "https://b.example.com"]}}
- initContainers: [{name: a, image: a, restartPolicy: Always, ports: [{name: a, containerPort: 80, hostPort: 80}]}]
  sidecarContainers: [{name: b, image: b, ports: [{name: b, containerPort: 81, hostPort: 81}]}]
- annotations: {container.apparmor.security.beta.kubernetes.io/kube-apiserver: unconfined}
  podSecurityContext: {appArmorProfile: {type: Unconfined}}
- annotations: {container.apparmor.security.beta.kubernetes.io/kube-apiserver: localhost/a}
  securityContext: {appArmorProfile: {type: Localhost, localhostProfile: a}}
- {serviceType: NodePort, nodePort: 30443, serviceAnnotations: {a: b}}
- {serviceType: LoadBalancer, loadBalancerClass: example.com/vip, serviceAnnotations: {service.beta.kubernetes.io/load-balancer-source-ranges: 192.0.2.0/24}}
- serviceAnnotations: {service.kubernetes.io/topology-mode: Auto, service.kubernetes.io/topology-aware-hints: Auto}
- sidecarContainers:
  - name: a
    image: a:1
    ports: [{name: a, containerPort: 80, hostPort: 80}, {containerPort: 81, protocol: UDP}]
    resources: {requests: {cpu: 1m}}
    resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
    volumeMounts: [{name: apiserver-cert, mountPath: /a}]
    terminationMessagePolicy: File
    securityContext: {privileged: true}
  - {name: b, image: b, imagePullPolicy: Never, ports: [{containerPort: 82, hostPort: 81}]}
- sidecarContainers:
  - name: a
    image: a:1
    env:
    - {name: a, value: b}
    - {name: b, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
    - {name: c, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
    - {name: d, valueFrom: {secretKeyRef: {name: a, key: a}}}
    - {name: e, valueFrom: {configMapKeyRef: {name: a, key: a}}}
    envFrom: [{prefix: A, secretRef: {name: a}}, {configMapRef: {name: a}}]
- sidecarContainers:
  - name: a
    image: a:1
    livenessProbe: {httpGet: {port: 80, scheme: HTTPS, httpHeaders: [{name: a, value: b}]}, terminationGracePeriodSeconds: 1}
    readinessProbe: {tcpSocket: {port: a}, successThreshold: 2}
    startupProbe: {grpc: {port: 80}, periodSeconds: 1}
    lifecycle: {postStart: {exec: {command: [a]}}, preStop: {sleep: {seconds: 5}}}
- extraVolumes: [{name: a, persistentVolumeClaim: {claimName: a}}]
  extraVolumeMounts: []
  sidecarContainers: [{name: a, image: a, volumeDevices: [{name: a, devicePath: /dev/a}]}]

storage:
- hostPath: {path: /var/lib/etcd, type: DirectoryOrCreate}
- emptyDir: {sizeLimit: 1Gi}
- volumeClaim:
    metadata: {labels: {a: b}, annotations: {a: b}}
    spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}, storageClassName: fast, volumeMode: Filesystem, selector: {matchLabels: {a: b}}}
- volumeClaim:
    spec:
      accessModes: [ReadWriteOnce, ReadWriteMany]
      resources: {requests: {storage: 1Gi}}
      volumeAttributesClassName: gold
      dataSource: {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}
- volumeClaim:
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {kind: PersistentVolumeClaim, name: a}}
