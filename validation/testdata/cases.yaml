# Small specs with the right verdict. Each is a Karmada named demo in tenant-a unless `metadata` says otherwise.
# `components` stands for spec.components, and `external` for spec.components.etcd.external.
#   error: PATH     refused, with a finding whose field path contains PATH
#   warning: PATH   accepted, with such a warning
#   ok: true        accepted (other warnings may appear)
#   hides: TEXT     no message may contain TEXT
#   quiet: PATH     no warning may contain PATH

# External etcd: endpoints and schemes
- {name: any-secret-name, external: {endpoints: ["https://etcd.example.test:2379"], secretRef: {name: from-cert-manager}}, ok: true}
- {name: operator-secret-name, external: {endpoints: ["https://etcd.example.test:2379"], secretRef: {name: demo-karmada-etcd-cert, namespace: tenant-a}}, ok: true}
- {name: plain-http, external: {endpoints: ["http://etcd.example.test:2379"]}, warning: external.endpoints}
- {name: loopback-http, external: {endpoints: ["http://127.0.0.1:3379"]}, warning: "external.endpoints[0]"}
- {name: https-system-roots, external: {endpoints: ["https://etcd.example.test:2379"]}, warning: etcd.external}
- {name: http-with-credentials, external: {endpoints: ["http://etcd.example.test:2379"], secretRef: {name: creds}}, error: etcd.external}
- {name: mixed-schemes, external: {endpoints: ["https://a.example.test:2379", "http://b.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[1]"}
- {name: no-endpoints, external: {endpoints: [], secretRef: {name: creds}}, error: external.endpoints}
- {name: no-scheme, external: {endpoints: ["etcd.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]"}
- {name: other-scheme, external: {endpoints: ["tcp://etcd.example.test:2379"]}, error: "external.endpoints[0]"}
- {name: no-port, external: {endpoints: ["https://etcd.example.test"], secretRef: {name: creds}}, error: "external.endpoints[0]"}
- {name: two-in-one-entry, external: {endpoints: ["https://a.example.test:2379,https://b.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]"}
- {name: password-in-url, external: {endpoints: ["https://root:hunter2@etcd.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]", hides: hunter2}
- {name: ipv6, external: {endpoints: ["https://[2001:db8::10]:2379"], secretRef: {name: creds}}, ok: true}
- {name: typed-loosely, external: {endpoints: [" HTTPS://Etcd.Example.Test:2379/ "], secretRef: {name: creds}}, ok: true}
- {name: duplicate-endpoint, external: {endpoints: ["https://a.example.test:2379", "https://a.example.test:2379"], secretRef: {name: creds}}, warning: "external.endpoints[1]"}
- {name: split-ports, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["https://a.example.test:2382"], secretRef: {name: creds}}, ok: true}
- {name: split-ports-plain, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["http://a.example.test:2382"], secretRef: {name: creds}}, warning: external.httpEndpoints}
- {name: split-ports-no-scheme, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["a.example.test:2382"], secretRef: {name: creds}}, error: "external.httpEndpoints[0]"}
- {name: inline-not-pem, external: {endpoints: ["https://a.example.test:2379"], caData: bm90IHBlbQ==, certData: bm90IHBlbQ==, keyData: c2VjcmV0LWtleQ==}, error: external.caData, hides: c2VjcmV0LWtleQ}
- {name: no-prefix, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}}, warning: external.prefix}
- name: prefix-on-one-server-only
  external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}}
  components: {karmadaAPIServer: {extraArgs: {etcd-prefix: /demo}}}
  warning: etcd-prefix

# Secret names
- {name: local-and-external, components: {etcd: {local: {}, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: demo-karmada-etcd-cert}}}}, error: components.etcd}
- {name: etcd-ref-is-generated, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: demo-karmada-cert}}, error: external.secretRef}
- {name: etcd-ref-elsewhere, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds, namespace: pki}}, error: external.secretRef.namespace}
- {name: ca-ref-is-generated, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-webhook-cert, namespace: tenant-a}}}, error: apiServerCACert}
- {name: ca-ref-same-name-elsewhere, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-cert, namespace: pki}}}, ok: true}
- {name: volume-is-generated, components: {karmadaAPIServer: {extraVolumes: [{name: mine, secret: {secretName: demo-karmada-cert}}], extraVolumeMounts: [{name: mine, mountPath: /mine}]}}, warning: "extraVolumes[0]"}

# Names
- {name: longest-name, metadata: {name: payments-production-europe-west-01}, ok: true}
- {name: name-too-long, metadata: {name: payments-production-europe-west-001}, error: metadata.name}
- {name: name-with-dot, metadata: {name: demo.prod}, error: metadata.name}
- {name: name-like-a-boolean, metadata: {name: "true"}, ok: true}

# Extra volumes, sidecars, flags
- {name: mount-without-volume, components: {karmadaAPIServer: {extraVolumeMounts: [{name: absent, mountPath: /x}]}}, error: "extraVolumeMounts[0]"}
- {name: volume-name-taken, components: {karmadaAPIServer: {extraVolumes: [{name: apiserver-cert, emptyDir: {}}]}}, error: "extraVolumes[0].name"}
- {name: mount-hides-certificates, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/}]}}, error: "extraVolumeMounts[0].mountPath"}
- {name: sidecar-name-taken, components: {karmadaAPIServer: {sidecarContainers: [{name: kube-apiserver, image: "kms.example.test/plugin:1"}]}}, error: "sidecarContainers[0].name"}
- {name: config-file-not-mounted, components: {karmadaAPIServer: {extraArgs: {encryption-provider-config: /etc/enc/config.yaml}}}, warning: encryption-provider-config}
- {name: flag-with-dashes, components: {karmadaScheduler: {extraArgs: {"--v": "4"}}}, error: karmadaScheduler.extraArgs}
- {name: flag-fights-the-service, components: {karmadaAPIServer: {extraArgs: {secure-port: "6443"}}}, error: secure-port}

# What an API server would refuse, or accept and then fail on
- {name: label-overrides-selector, components: {karmadaScheduler: {labels: {app.kubernetes.io/instance: other}}}, error: karmadaScheduler.labels}
- {name: negative-replicas, components: {etcd: {local: {replicas: -1}}}, error: local.replicas}
- {name: absurd-replicas, components: {etcd: {local: {replicas: 2000000000}}}, error: local.replicas}
- {name: even-replicas, components: {etcd: {local: {replicas: 2}}}, warning: local.replicas}
- {name: default-storage-forgets, components: {etcd: {local: {}}}, warning: local.volumeData}
- {name: two-storages, components: {etcd: {local: {volumeData: {emptyDir: {}, hostPath: {path: /data}}}}}, error: local.volumeData}
- {name: request-over-limit, components: {karmadaWebhook: {resources: {requests: {cpu: "2"}, limits: {cpu: "1"}}}}, error: karmadaWebhook.resources}
- {name: tag-in-repository, components: {karmadaAPIServer: {imageRepository: "registry.k8s.io/kube-apiserver:v1.34.0"}}, error: imageRepository}
- {name: registry-with-port, spec: {privateRegistry: {registry: "mirror.example.test:5000/platform"}}, ok: true}
- {name: san-with-port, components: {karmadaAPIServer: {certSANs: [api.example.test, "api.example.test:5443"]}}, error: "certSANs[1]"}
- {name: bad-subnet, components: {karmadaAPIServer: {serviceSubnet: 10.96.0.0}}, error: serviceSubnet}
- {name: dual-stack, components: {karmadaAPIServer: {serviceSubnet: "10.96.0.0/16,fd00:96::/112", certSANs: ["2001:db8::20"]}}, ok: true}
- {name: balancer-class, components: {karmadaAPIServer: {serviceType: LoadBalancer, loadBalancerClass: example.com/internal-vip}}, ok: true}
- {name: budget-twice, components: {karmadaAPIServer: {podDisruptionBudgetConfig: {minAvailable: 1, maxUnavailable: 1}}}, error: podDisruptionBudgetConfig}

# Typing
- {name: no-spec, ok: true}
- {name: wrong-case, components: {KarmadaSearch: {}}, error: KarmadaSearch}
- {name: number-for-a-tag, components: {karmadaScheduler: {imageTag: 1.10}}, error: karmadaScheduler.imageTag}

# More of each kind
- {name: endpoint-with-path, external: {endpoints: ["https://a.example.test:2379/tenant?password=hunter2"]}, warning: "endpoints[0]", hides: hunter2}
- {name: password-in-broken-url, external: {endpoints: ["https://root:hunter2 %zz@[etcd"]}, error: "endpoints[0]", hides: hunter2}
- {name: password-in-http-endpoint, external: {endpoints: ["http://a.example.test:2379"], httpEndpoints: ["root:hunter2@a"]}, error: "httpEndpoints[0]", hides: hunter2}
- {name: peer-port, external: {endpoints: ["https://a.example.test:2380"]}, warning: "endpoints[0]"}
- {name: duplicate-in-another-spelling, external: {endpoints: ["https://a.example.test:2379", "HTTPS://A.example.test:2379/"]}, warning: "endpoints[1]"}
- {name: http-with-inline, external: {endpoints: ["http://a.example.test:2379"], caData: YQ==}, error: external.endpoints}
- {name: http-with-empty-ref, external: {endpoints: ["http://a.example.test:2379"], secretRef: {}}, ok: true}
- {name: https-with-empty-ref, external: {endpoints: ["https://a.example.test:2379"], secretRef: {}}, error: secretRef.name}
- {name: inline-beside-ref, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}, keyData: YQ==}, warning: external.keyData}
- {name: key-without-certificate, external: {endpoints: ["https://a.example.test:2379"], keyData: YQ==}, error: external.certData}
- {name: root-prefix, external: {endpoints: ["https://a.example.test:2379"], prefix: /a/..}, warning: external.prefix}
- {name: prefix-with-newline, external: {endpoints: ["https://a.example.test:2379"], prefix: "/a\n"}, error: external.prefix}
- {name: pull-secret-is-generated, spec: {imagePullSecrets: [{name: demo-karmada-admin-config}]}, error: "imagePullSecrets[0]"}
- {name: host-ref-is-generated, spec: {hostCluster: {secretRef: {name: demo-karmada-admin-config}}}, error: hostCluster.secretRef}
- {name: ca-ref-without-namespace, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-etcd-cert}}}, error: apiServerCACert}
- {name: ca-ref-of-a-component-that-is-off, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-search-config}}}, ok: true}
- {name: ca-ref-without-name, spec: {customCertificate: {apiServerCACert: {}}}, error: apiServerCACert.name}
- {name: variable-is-generated, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, envFrom: [{secretRef: {name: demo-karmada-cert}}]}]}}, warning: "envFrom[0]"}
- {name: generated-secret-lacks-key, components: {karmadaWebhook: {extraVolumes: [{name: a, secret: {secretName: demo-karmada-cert, items: [{key: tls.crt, path: a}]}}]}}, error: "extraVolumes[0]"}
- {name: longest-name-with-karmada, metadata: {name: karmada-payments-production-europe-west-01}, ok: true}
- {name: too-long-with-karmada, metadata: {name: karmada-payments-production-europe-west-001}, error: metadata.name}
- {name: name-starts-with-digit, metadata: {name: 1st}, error: metadata.name}
- {name: no-name, metadata: {name: ""}, error: metadata.name}
- {name: no-namespace, metadata: {namespace: ""}, error: metadata.namespace}
- {name: domain-typed-loosely, spec: {hostCluster: {networking: {dnsDomain: Corp.Test.}}}, ok: true}
- {name: domain-that-expands, spec: {hostCluster: {networking: {dnsDomain: $(POD_IP)}}}, error: dnsDomain}
- {name: empty-domain, spec: {hostCluster: {networking: {dnsDomain: ""}}}, error: dnsDomain}
- {name: no-validity, spec: {customCertificate: {leafCertValidityDays: 0}}, error: leafCertValidityDays}
- {name: gate-with-a-comma, spec: {featureGates: {"A=true,B": true}}, error: featureGates}
- {name: controller-that-expands, components: {kubeControllerManager: {controllers: [$(POD_IP)]}}, error: "controllers[0]"}
- {name: only-negative-controllers, components: {karmadaControllerManager: {controllers: [-hpa]}}, warning: controllers}
- {name: proxy-with-password, spec: {crdTarball: {httpSource: {url: "https://a.example.test/c", proxy: {proxyURL: "u hunter2"}}}}, error: proxyURL, hides: hunter2}
- {name: registry-with-credentials, spec: {privateRegistry: {registry: "https://u:hunter2@mirror.example.test"}}, error: privateRegistry.registry, hides: hunter2}
- {name: digest, components: {karmadaWebhook: {imageTag: "v1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}}, ok: true}
- {name: digest-split-at-its-colon, components: {karmadaWebhook: {imageRepository: a/b@sha256, imageTag: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}}, ok: true}
- {name: short-digest, components: {karmadaWebhook: {imageTag: "sha256:0123"}}, error: imageTag}
- {name: sidecar-image, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: "A B"}]}}, error: "sidecarContainers[0].image"}
- {name: sidecar-on-our-port, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, ports: [{containerPort: 5443}]}]}}, error: containerPort}
- {name: sidecar-as-root, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, securityContext: {runAsUser: 0}}]}}, ok: true}
- {name: variable-with-its-value, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, env: [{name: PASSWORD=hunter2}]}]}}, error: "env[0].name", hides: hunter2}
- {name: mount-inside-ours, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/oidc}]}}, ok: true}
- {name: mount-hides-a-file, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/ca.crt}]}}, error: mountPath}
- {name: mount-hides-the-program, components: {karmadaScheduler: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /bin}]}}, error: mountPath}
- {name: mount-hides-the-data, components: {etcd: {local: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /var/lib//etcd}]}}}, error: mountPath}
- {name: driver-lacks-a-field, components: {karmadaScheduler: {extraVolumes: [{name: x, rbd: {image: a}}]}}, error: rbd.monitors}
- {name: flag-with-its-value, components: {karmadaScheduler: {extraArgs: {token=hunter2: ""}}}, error: extraArgs, hides: hunter2}
- {name: flag-with-underscore, components: {karmadaAPIServer: {extraArgs: {secure_port: "6443"}}}, error: secure_port}
- {name: flag-repeats-ours, components: {karmadaAPIServer: {extraArgs: {secure-port: "5443"}}}, quiet: secure-port}
- {name: flag-overrides-ours, components: {karmadaAPIServer: {extraArgs: {authorization-mode: RBAC}}}, warning: authorization-mode}
- {name: flag-forbids-probes, components: {karmadaAPIServer: {extraArgs: {authorization-mode: Node}}}, error: authorization-mode}
- {name: flag-locks-probes-out, components: {karmadaAPIServer: {extraArgs: {anonymous-auth: "false"}}}, error: anonymous-auth}
- {name: bind-to-loopback, components: {karmadaWebhook: {extraArgs: {bind-address: 127.0.0.1}}}, error: bind-address}
- {name: bind-to-the-pod, components: {karmadaWebhook: {extraArgs: {bind-address: $(POD_IP)}}}, warning: bind-address}
- {name: health-port-moves, components: {karmadaScheduler: {extraArgs: {health-probe-bind-address: ":1234"}}}, error: health-probe-bind-address}
- {name: health-port-stays, components: {karmadaScheduler: {extraArgs: {health-probe-bind-address: "[::]:10351"}}}, ok: true}
- {name: metrics-port-moves, components: {karmadaScheduler: {extraArgs: {metrics-bind-address: ":9090"}}}, warning: metrics-bind-address}
- {name: metrics-take-the-health-port, components: {karmadaScheduler: {extraArgs: {metrics-bind-address: ":10351"}}}, error: metrics-bind-address}
- {name: unmanaged-port-moves, components: {kubeControllerManager: {extraArgs: {secure-port: "10258"}}}, error: secure-port}
- {name: unmanaged-port-stays, components: {kubeControllerManager: {extraArgs: {secure-port: "10257"}}}, ok: true}
- {name: etcd-scheme-changes, components: {etcd: {local: {extraArgs: {listen-client-urls: "http://0.0.0.0:2379"}}}}, error: listen-client-urls}
- {name: etcd-data-elsewhere, components: {etcd: {local: {extraArgs: {data-dir: /data}}}}, error: data-dir}
- {name: etcd-tuning, components: {etcd: {local: {extraArgs: {quota-backend-bytes: "8589934592"}}}}, quiet: extraArgs}
- {name: servers-overridden-badly, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://u:hunter2@a:2379"}}}, error: etcd-servers, hides: hunter2}
- {name: file-that-is-not-projected, components: {karmadaAPIServer: {extraArgs: {kubelet-client-key: /etc/karmada/pki/ca.key}}}, warning: kubelet-client-key}
- {name: file-that-is-mounted, components: {karmadaAPIServer: {extraArgs: {oidc-ca-file: /etc/karmada/pki/ca.crt, runtime-config: api/all=true}}}, quiet: extraArgs}
- {name: log-on-the-read-only-root, components: {karmadaAPIServer: {extraArgs: {audit-log-path: /var/log/audit.log}}}, warning: audit-log-path}
- {name: no-members, components: {etcd: {local: {replicas: 0}}}, error: local.replicas}
- {name: nine-members, components: {etcd: {local: {replicas: 9}}}, ok: true}
- {name: eleven-members, components: {etcd: {local: {replicas: 11}}}, error: local.replicas}
- {name: claim-without-size, components: {etcd: {local: {volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce]}}}}}}, error: storage}
- {name: claim-as-a-device, components: {etcd: {local: {volumeData: {volumeClaim: {spec: {volumeMode: Block}}}}}}, error: volumeMode}
- {name: relative-host-path, components: {etcd: {local: {volumeData: {hostPath: {path: data}}}}}, error: hostPath.path}
- {name: two-ipv4-subnets, components: {karmadaAPIServer: {serviceSubnet: "10.96.0.0/16,10.97.0.0/16"}}, error: serviceSubnet}
- {name: tiny-subnet, components: {karmadaAPIServer: {serviceSubnet: 10.96.0.0/30}}, error: serviceSubnet}
- {name: node-port-on-cluster-ip, components: {karmadaAPIServer: {nodePort: 30443}}, error: nodePort}
- {name: node-port-out-of-the-usual-range, components: {karmadaAPIServer: {serviceType: NodePort, nodePort: 443}}, warning: nodePort}
- {name: budget-blocks-drains, components: {karmadaWebhook: {podDisruptionBudgetConfig: {minAvailable: 1}}}, warning: minAvailable}
- {name: toleration, components: {karmadaWebhook: {tolerations: [{operator: Exists, value: a}]}}, error: "tolerations[0].value"}
- {name: affinity, components: {karmadaWebhook: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}}, error: topologyKey}
- {name: spread, components: {karmadaWebhook: {topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}}, error: maxSkew}
- {name: root-and-not-root, components: {karmadaWebhook: {podSecurityContext: {runAsNonRoot: true, runAsUser: 0}}}, error: podSecurityContext}
- {name: openshift, components: {karmadaWebhook: {podSecurityContext: {runAsNonRoot: true}}}, warning: podSecurityContext}
- {name: capability-comes-back, components: {karmadaAPIServer: {securityContext: {capabilities: {drop: [ALL]}}}}, warning: capabilities}
- {name: seccomp-annotation-disagrees, components: {karmadaWebhook: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}}, error: annotations}
- {name: gated-selinux-policy, components: {karmadaWebhook: {podSecurityContext: {seLinuxChangePolicy: MountOption}}}, error: seLinuxChangePolicy}
- {name: whole-ipv4-range, components: {karmadaAPIServer: {serviceSubnet: 0.0.0.0/0}}, error: serviceSubnet}
- {name: huge-ipv6-subnet, components: {karmadaAPIServer: {serviceSubnet: "fd00:96::/48"}}, error: serviceSubnet}
- {name: always-allow, components: {karmadaAPIServer: {extraArgs: {authorization-mode: "RBAC,AlwaysAllow"}}}, error: authorization-mode}
- {name: etcd-url-without-host, components: {etcd: {local: {extraArgs: {listen-metrics-urls: "http://:2381"}}}}, error: listen-metrics-urls}
- {name: etcd-port-opened-twice, components: {etcd: {local: {extraArgs: {listen-client-urls: "https://0.0.0.0:2379,https://127.0.0.1:2379"}}}}, error: listen-client-urls}
- {name: etcd-on-two-addresses, components: {etcd: {local: {extraArgs: {listen-client-urls: "https://$(POD_IP):2379,https://127.0.0.1:2379"}}}}, ok: true}
- {name: etcd-log-elsewhere, components: {etcd: {local: {extraArgs: {wal-dir: /wal}}}}, error: wal-dir}
- {name: servers-overridden-to-http, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "http://a:2379"}}}, error: etcd-servers}
- {name: servers-on-two-lines, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://a:2379,\nhttps://b:2379"}}}, error: etcd-servers}
- {name: sni-files-not-mounted, components: {karmadaAPIServer: {extraArgs: {tls-sni-cert-key: "/a.crt,/a.key:a.test"}}}, warning: tls-sni-cert-key}
- {name: page-size-with-exponent, components: {karmadaWebhook: {resources: {limits: {cpu: 1, hugepages-1e-2000000000: 1}}}}, error: hugepages}
- {name: key-as-a-name, external: {endpoints: ["https://a:2379"], secretRef: {name: "-----BEGIN hunter2"}}, error: secretRef.name, hides: hunter2}
- {name: lone-placeholder, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, args: ["--key={{kms_key}}"]}]}}, warning: "args[0]"}
- {name: template-for-an-injector, components: {karmadaWebhook: {annotations: {a: '{{ with secret "a" }}{{ .Data }}{{ end }}'}}}, quiet: annotations}
- name: apparmor-annotation-disagrees-with-the-pod
  components: {karmadaWebhook: {annotations: {container.apparmor.security.beta.kubernetes.io/karmada-webhook: unconfined}, podSecurityContext: {appArmorProfile: {type: RuntimeDefault}}}}
  error: annotations
