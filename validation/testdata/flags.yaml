# Flags, gates and controllers. The format is that of cases.yaml. internal/e2e/testdata/flags.txt has many more, which also run on the real programs.

# Names
- {name: misspelt-flag, components: {karmadaAPIServer: {extraArgs: {encryption-provider-conf: /e/c.yaml}}}, error: encryption-provider-conf, says: "did you mean encryption-provider-config?"}
- {name: flag-that-is-gone, components: {karmadaAPIServer: {extraArgs: {cloud-provider: external}}}, error: cloud-provider, says: the last release with it is 1.32}
- {name: flag-that-is-not-there-yet, spec: {karmadaVersion: v1.13.10}, components: {karmadaWebhook: {extraArgs: {feature-gates: Failover=true}}}, error: feature-gates, says: it came in 1.14}
- {name: profiling-off-where-there-is-none, components: {karmadaScheduler: {extraArgs: {profiling: "false"}}}, warning: profiling, says: is left out}
- {name: profiling-on-where-there-is-none, components: {karmadaScheduler: {extraArgs: {profiling: "true"}}}, error: profiling, says: has no such flag}
- {name: hidden-flag, components: {karmadaAPIServer: {extraArgs: {default_watch_cache_size: "100"}}}, quiet: extraArgs}
- {name: flag-in-a-mirror, spec: {privateRegistry: {registry: a.test/k}}, components: {karmadaScheduler: {extraArgs: {kube-api-qbs: "1"}}}, error: kube-api-qbs, says: "did you mean kube-api-qps?"}
- {name: flag-in-an-incomplete-list, spec: {karmadaVersion: v1.16.8}, components: {karmadaScheduler: {extraArgs: {kube-api-qbs: "1"}}}, warning: kube-api-qbs, says: as far as is known}
- {name: flag-of-a-newer-release, spec: {kubernetesVersion: v1.40.0}, components: {karmadaAPIServer: {extraArgs: {novelty: "1"}}}, warning: novelty, says: as far as is known}
- name: own-build-own-flag
  components: {karmadaScheduler: {imageRepository: registry.example.test/acme/scheduler, imageTag: nightly, extraArgs: {acme-plugins: gpu, logging-format: acme}}}
  warning: acme-plugins
  says: as far as is known
- {name: misspelt-gate, spec: {featureGates: {PropagateDep: true}}, error: "spec.featureGates[PropagateDep]", says: "did you mean PropagateDeps?"}
- {name: gate-of-a-later-karmada, spec: {karmadaVersion: v1.15.9, featureGates: {WorkloadAffinity: true}}, error: featureGates, says: it came in 1.17}
- {name: kubernetes-gate-for-karmada, spec: {featureGates: {WatchList: true}}, error: featureGates, says: karmada-webhook 1.18 has no feature gate}
- {name: kubernetes-gate-for-the-aggregated-server, components: {karmadaAggregatedAPIServer: {featureGates: {WatchList: true}}}, quiet: featureGates}
- {name: finished-gate, components: {karmadaAPIServer: {featureGates: {SidecarContainers: true}}}, quiet: featureGates}
- {name: locked-gate, components: {karmadaAPIServer: {featureGates: {SidecarContainers: false}}}, error: "karmadaAPIServer.featureGates[SidecarContainers]", says: locked to true}
- {name: gate-that-needs-another, components: {kubeControllerManager: {featureGates: {GangScheduling: true}}}, error: featureGates, says: needs GenericWorkload}
- {name: misspelt-controller, components: {karmadaControllerManager: {controllers: ["*", -hpaScaleTargetMarkr]}}, error: "controllers[1]", says: "did you mean hpaScaleTargetMarker?"}
- {name: absent-controller-off, components: {karmadaControllerManager: {controllers: ["*", -hpa]}}, warning: "controllers[1]", says: has no controller}
- {name: controller-alias, components: {kubeControllerManager: {controllers: [namespace, garbage-collector-controller]}}, quiet: controllers}
- {name: misspelt-plugin, components: {karmadaAPIServer: {extraArgs: {enable-admission-plugins: NodeRestrictions}}}, error: enable-admission-plugins, says: "did you mean NodeRestriction?"}

# Values
- {name: bytes-with-a-unit, components: {etcd: {local: {extraArgs: {quota-backend-bytes: 8Gi}}}}, error: quota-backend-bytes, says: no unit}
- {name: bytes-with-a-unit-in-env, components: {etcd: {local: {env: [{name: ETCD_QUOTA_BACKEND_BYTES, value: 8Gi}]}}}, error: "env[0].value", says: no unit}
- {name: space-in-a-list, components: {karmadaAPIServer: {extraArgs: {authorization-mode: "Node, RBAC"}}}, error: authorization-mode, says: each item must be one of}
- {name: value-is-not-quoted, components: {karmadaAPIServer: {extraArgs: {event-ttl: Hunter2, feature-gates: "a:Hunter2!=true"}}}, error: event-ttl, says: a duration, hides: Hunter2}
- {name: two-issuers-in-one, components: {karmadaAPIServer: {extraArgs: {service-account-issuer: "https://a.test,https://b.test"}}}, warning: service-account-issuer, says: under repeatedArgs}
- {name: two-issuers, components: {karmadaAPIServer: {repeatedArgs: {service-account-issuer: ["https://a.test", "https://b.test"]}}}, ok: true}
- {name: repeated-single-value, components: {karmadaAPIServer: {repeatedArgs: {event-ttl: [1h, 2h]}}}, error: "repeatedArgs[event-ttl]", says: takes one value}
- {name: repeated-bad-value, components: {karmadaAPIServer: {repeatedArgs: {tls-sni-cert-key: [/a.crt]}}}, error: tls-sni-cert-key, says: "CERT,KEY"}
- {name: repeated-nothing, components: {karmadaAPIServer: {repeatedArgs: {api-audiences: []}}}, error: api-audiences, says: has no values}
- {name: in-both-maps, components: {karmadaAPIServer: {extraArgs: {api_audiences: a}, repeatedArgs: {api-audiences: [b]}}}, error: repeatedArgs, says: a second time}

# Variables
- {name: variable-that-nothing-defines, components: {karmadaAPIServer: {extraArgs: {advertise-address: "$(NODE_IP)"}}}, error: advertise-address, says: nothing defines $(NODE_IP)}
- {name: undefined-variable-in-text, components: {karmadaAPIServer: {extraArgs: {external-hostname: "$(HOST)"}}}, warning: external-hostname, says: nothing defines $(HOST)}
- {name: undefined-variable-in-a-file, components: {karmadaAPIServer: {extraArgs: {oidc-ca-file: "/etc/karmada/pki/$(CA)"}}}, error: oidc-ca-file, says: nothing defines $(CA)}
- {name: escaped-variable, components: {karmadaAPIServer: {extraArgs: {external-hostname: "$$(HOST)"}}}, quiet: extraArgs}
- name: variable-from-the-kubelet
  components: {karmadaAPIServer: {extraArgs: {advertise-address: "$(NODE_IP)"}, env: [{name: NODE_IP, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}]}}
  quiet: extraArgs
- {name: variable-from-a-source, components: {karmadaAPIServer: {extraArgs: {event-ttl: "$(A_TTL)"}, envFrom: [{prefix: A_, configMapRef: {name: a}}]}}, quiet: extraArgs}
- {name: variable-outside-the-prefix, components: {karmadaAPIServer: {extraArgs: {event-ttl: "$(TTL)"}, envFrom: [{prefix: A_, configMapRef: {name: a}}]}}, error: event-ttl, says: nothing defines}
- {name: variable-with-a-bad-value, components: {karmadaAPIServer: {extraArgs: {event-ttl: "$(TTL)"}, env: [{name: DAYS, value: "2"}, {name: TTL, value: "$(DAYS)d"}]}}, error: event-ttl, says: a duration}

# Combinations
- {name: authorizer-without-its-file, components: {karmadaAPIServer: {extraArgs: {authorization-mode: "Node,RBAC,Webhook"}}}, error: authorization-mode, says: authorization-webhook-config-file}
- name: two-ways-to-oidc
  components: {karmadaAPIServer: {extraArgs: {authentication-config: /a/c.yaml, oidc-issuer-url: "https://id.example.test", oidc-client-id: k}}}
  error: authentication-config
  says: cannot stand beside
- {name: every-api-off, components: {karmadaAPIServer: {extraArgs: {runtime-config: api/all=false}}}, error: runtime-config, says: turns off v1}
- {name: admission-plugin-on, components: {karmadaAPIServer: {extraArgs: {enable-admission-plugins: "NodeRestriction,ServiceAccount"}}}, ok: true}
- {name: admission-plugin-off, components: {karmadaAPIServer: {extraArgs: {disable-admission-plugins: NodeRestriction}}}, ok: true}
- {name: admission-plugin-on-and-off, components: {karmadaAPIServer: {extraArgs: {enable-admission-plugins: Priority, disable-admission-plugins: Priority}}}, error: admission-plugins, says: is in both}
- {name: certificate-without-its-key, components: {karmadaAPIServer: {extraArgs: {tls-cert-file: /own/tls.crt}}}, error: tls-cert-file, says: paired with our --tls-private-key-file}
- {name: certificate-with-its-key, components: {karmadaAPIServer: {extraArgs: {tls-cert-file: /own/tls.crt, tls-private-key-file: /own/tls.key}}}, ok: true}
- {name: port-without-its-colon, components: {karmadaScheduler: {extraArgs: {metrics-bind-address: "9090"}}}, error: metrics-bind-address, says: ":PORT"}
- {name: etcd-renamed, components: {etcd: {local: {extraArgs: {name: etcd0}}}}, error: "extraArgs[name]", says: one of the members}
- {name: wide-subnet-on-an-older-kubernetes, spec: {kubernetesVersion: v1.33.4}, components: {karmadaAPIServer: {serviceSubnet: 10.0.0.0/8}}, error: serviceSubnet, says: /12}

# Files that must be written
- {name: audit-log-on-the-root, components: {karmadaAPIServer: {extraArgs: {audit-log-path: /var/log/audit.log}}}, error: audit-log-path, says: root file system is read-only}
- {name: audit-log-on-a-writable-root, components: {karmadaAPIServer: {securityContext: {}, extraArgs: {audit-log-path: /var/log/audit.log}}}, warning: audit-log-path, says: does not own}
- name: audit-log-in-a-secret
  components: {karmadaAPIServer: {extraArgs: {audit-log-path: /etc/audit/a.log}, extraVolumes: [{name: p, secret: {secretName: policy}}], extraVolumeMounts: [{name: p, mountPath: /etc/audit}]}}
  error: audit-log-path
  says: read-only volume
- name: audit-log-on-a-root-owned-folder
  components: {karmadaAPIServer: {extraArgs: {audit-log-path: /audit/a.log}, extraVolumes: [{name: l, hostPath: {path: /var/log/karmada}}], extraVolumeMounts: [{name: l, mountPath: /audit}]}}
  warning: audit-log-path
  says: for user 65532
- {name: etcd-log-on-the-root, components: {etcd: {local: {extraArgs: {log-outputs: /var/log/etcd.log}}}}, error: log-outputs, says: read-only}
- {name: wal-is-the-data-folder, components: {etcd: {local: {extraArgs: {wal-dir: /var/lib/etcd}}}}, error: wal-dir, says: cannot hold the data folder}
- name: mount-inside-member
  components: {etcd: {local: {extraVolumes: [{name: w, emptyDir: {}}], extraVolumeMounts: [{name: w, mountPath: /var/lib/etcd/member/wal}]}}}
  error: extraVolumeMounts
  says: among etcd's own files
- name: wal-on-its-own-claim
  components: {etcd: {local: {volumeData: {hostPath: {path: /data}}, extraArgs: {wal-dir: /wal/w}, extraVolumes: [{name: w, persistentVolumeClaim: {claimName: wal}}], extraVolumeMounts: [{name: w, mountPath: /wal}]}}}
  quiet: wal-dir
- name: wal-is-a-mount-point
  components: {etcd: {local: {extraArgs: {wal-dir: /wal}, extraVolumes: [{name: w, emptyDir: {}}], extraVolumeMounts: [{name: w, mountPath: /wal}]}}}
  error: wal-dir
  says: where a volume is mounted
- name: wal-goes-with-the-pod
  components: {etcd: {local: {volumeData: {hostPath: {path: /data}}, extraArgs: {wal-dir: /wal/w}, extraVolumes: [{name: w, emptyDir: {}}], extraVolumeMounts: [{name: w, mountPath: /wal}]}}}
  error: wal-dir
  says: goes with the pod
- name: wal-shared-by-the-members
  components: {etcd: {local: {replicas: 3, extraArgs: {wal-dir: /wal/w}, extraVolumes: [{name: w, persistentVolumeClaim: {claimName: wal}}], extraVolumeMounts: [{name: w, mountPath: /wal}]}}}
  error: wal-dir
  says: all members share
