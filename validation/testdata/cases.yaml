# Small specs with the right verdict. Each is a Karmada named demo in tenant-a unless `metadata` says otherwise.
# `components` stands for spec.components, and `external` for spec.components.etcd.external.
#   error: PATH     refused, with a finding whose field path contains PATH
#   warning: PATH   accepted, with such a warning
#   ok: true        accepted (other warnings may appear)
#   says: TEXT      that finding contains TEXT; required with error and warning
#   old: CASE       the spec before an update
#   hides: TEXT     no message may contain TEXT
#   quiet: PATH     no warning may contain PATH

# External etcd: endpoints and schemes
- {name: any-secret-name, external: {endpoints: ["https://etcd.example.test:2379"], secretRef: {name: from-cert-manager}}, ok: true}
- {name: operator-secret-name, external: {endpoints: ["https://etcd.example.test:2379"], secretRef: {name: demo-karmada-etcd-cert, namespace: tenant-a}}, ok: true}
- {name: plain-http, external: {endpoints: ["http://etcd.example.test:2379"]}, warning: external.endpoints, says: "are plain http: every object, Secrets"}
- {name: loopback-http, external: {endpoints: ["http://127.0.0.1:3379"]}, warning: "external.endpoints[0]", says: "http://127.0.0.1:3379 is the pod itself, so"}
- {name: https-system-roots, external: {endpoints: ["https://etcd.example.test:2379"]}, warning: etcd.external, says: "system roots"}
- {name: http-with-credentials, external: {endpoints: ["http://etcd.example.test:2379"], secretRef: {name: creds}}, error: etcd.external, says: "are http, so the client would"}
- {name: mixed-schemes, external: {endpoints: ["https://a.example.test:2379", "http://b.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[1]", says: "the etcd client silently uses the"}
- {name: no-endpoints, external: {endpoints: [], secretRef: {name: creds}}, error: external.endpoints, says: "list at least one URL, such"}
- {name: no-scheme, external: {endpoints: ["etcd.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]", says: "has no scheme: start it with"}
- {name: other-scheme, external: {endpoints: ["tcp://etcd.example.test:2379"]}, error: "external.endpoints[0]", says: "has a scheme that is not"}
- {name: no-port, external: {endpoints: ["https://etcd.example.test"], secretRef: {name: creds}}, error: "external.endpoints[0]", says: "has no port, and the etcd"}
- {name: two-in-one-entry, external: {endpoints: ["https://a.example.test:2379,https://b.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]", says: "holds a comma or a second"}
- {name: password-in-url, external: {endpoints: ["https://root:hunter2@etcd.example.test:2379"], secretRef: {name: creds}}, error: "external.endpoints[0]", hides: hunter2, says: "holds a user name or password"}
- {name: ipv6, external: {endpoints: ["https://[2001:db8::10]:2379"], secretRef: {name: creds}}, ok: true}
- {name: typed-loosely, external: {endpoints: [" HTTPS://Etcd.Example.Test:2379/ "], secretRef: {name: creds}}, ok: true}
- {name: duplicate-endpoint, external: {endpoints: ["https://a.example.test:2379", "https://a.example.test:2379"], secretRef: {name: creds}}, warning: "external.endpoints[1]", says: "https://a.example.test:2379 is listed twice, and is"}
- {name: split-ports, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["https://a.example.test:2382"], secretRef: {name: creds}}, ok: true}
- {name: split-ports-plain, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["http://a.example.test:2382"], secretRef: {name: creds}}, warning: external.httpEndpoints, says: "http://a.example.test:2382 is plain http: etcd's HTTP"}
- {name: split-ports-no-scheme, external: {endpoints: ["https://a.example.test:2379"], httpEndpoints: ["a.example.test:2382"], secretRef: {name: creds}}, error: "external.httpEndpoints[0]", says: "has no scheme: start it with"}
- {name: inline-not-pem, external: {endpoints: ["https://a.example.test:2379"], caData: bm90IHBlbQ==, certData: bm90IHBlbQ==, keyData: c2VjcmV0LWtleQ==}, error: external.caData, hides: c2VjcmV0LWtleQ, says: "caData holds no PEM certificate: supply"}
- {name: no-prefix, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}}, warning: external.prefix, says: "is not set, so keys go"}
- name: prefix-on-one-server-only
  says: "moves only this server's keys"
  external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}}
  components: {karmadaAPIServer: {extraArgs: {etcd-prefix: /demo}}}
  warning: etcd-prefix

# Secret names
- {name: local-and-external, components: {etcd: {local: {}, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: demo-karmada-etcd-cert}}}}, error: components.etcd, says: "has both local and external: keep"}
- {name: etcd-ref-is-generated, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: demo-karmada-cert}}, error: external.secretRef, says: "the control plane generates the Secret"}
- {name: etcd-ref-elsewhere, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds, namespace: pki}}, error: external.secretRef.namespace, says: "a pod mounts Secrets only from"}
- {name: ca-ref-is-generated, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-webhook-cert, namespace: tenant-a}}}, error: apiServerCACert, says: "the control plane generates the Secret"}
- {name: ca-ref-same-name-elsewhere, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-cert, namespace: pki}}}, ok: true}
- {name: volume-is-generated, components: {karmadaAPIServer: {extraVolumes: [{name: mine, secret: {secretName: demo-karmada-cert}}], extraVolumeMounts: [{name: mine, mountPath: /mine}]}}, warning: "extraVolumes[0]", says: "demo-karmada-cert is a Secret that the"}

# Names
- {name: longest-name, metadata: {name: payments-production-europe-west-01}, ok: true}
- {name: name-too-long, metadata: {name: payments-production-europe-west-001}, error: metadata.name, says: "makes the Service name payments-production-europe-west-001-karmada-aggregated-apiserver longer"}
- {name: name-with-dot, metadata: {name: demo.prod}, error: metadata.name, says: "starts the names of Services: use"}
- {name: name-like-a-boolean, metadata: {name: "true"}, ok: true}

# Extra volumes, sidecars, flags
- {name: mount-without-volume, components: {karmadaAPIServer: {extraVolumeMounts: [{name: absent, mountPath: /x}]}}, error: "extraVolumeMounts[0]", says: "names no volume of this pod"}
- {name: volume-name-taken, components: {karmadaAPIServer: {extraVolumes: [{name: apiserver-cert, emptyDir: {}}]}}, error: "extraVolumes[0].name", says: "the pod already has a volume"}
- {name: mount-hides-certificates, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/}]}}, error: "extraVolumeMounts[0].mountPath", says: "would hide the certificates mounted there"}
- {name: sidecar-name-taken, components: {karmadaAPIServer: {sidecarContainers: [{name: kube-apiserver, image: "kms.example.test/plugin:1"}]}}, error: "sidecarContainers[0].name", says: "the pod already has a container"}
- {name: config-file-not-mounted, components: {karmadaAPIServer: {extraArgs: {encryption-provider-config: /etc/enc/config.yaml}}}, warning: encryption-provider-config, says: "names a path where nothing is"}
- {name: flag-with-dashes, components: {karmadaScheduler: {extraArgs: {"--v": "4"}}}, error: karmadaScheduler.extraArgs, says: "is not a flag's name: write"}
- {name: flag-fights-the-service, components: {karmadaAPIServer: {extraArgs: {secure-port: "6443"}}}, error: secure-port, says: "must open port 5443 on the"}

# What an API server would refuse, or accept and then fail on
- {name: label-overrides-selector, components: {karmadaScheduler: {labels: {app.kubernetes.io/instance: other}}}, error: karmadaScheduler.labels, says: "is part of the selector, which"}
- {name: negative-replicas, components: {etcd: {local: {replicas: -1}}}, error: local.replicas, says: "must be from 1 to 9"}
- {name: absurd-replicas, components: {etcd: {local: {replicas: 2000000000}}}, error: local.replicas, says: "must be from 1 to 9"}
- {name: even-replicas, components: {etcd: {local: {replicas: 2}}}, warning: local.replicas, says: "2 members survive no more failures"}
- {name: default-storage-forgets, components: {etcd: {local: {}}}, warning: local.volumeData, says: "is an emptyDir, so a member's"}
- {name: two-storages, components: {etcd: {local: {volumeData: {emptyDir: {}, hostPath: {path: /data}}}}}, error: local.volumeData, says: "set only one of volumeClaim, hostPath"}
- {name: request-over-limit, components: {karmadaWebhook: {resources: {requests: {cpu: "2"}, limits: {cpu: "1"}}}}, error: karmadaWebhook.resources, says: "must not exceed the limit of"}
- {name: tag-in-repository, components: {karmadaAPIServer: {imageRepository: "registry.k8s.io/kube-apiserver:v1.34.0"}}, error: imageRepository, says: "must be a lower-case repository such"}
- {name: registry-with-port, spec: {privateRegistry: {registry: "mirror.example.test:5000/platform"}}, ok: true}
- {name: san-with-port, components: {karmadaAPIServer: {certSANs: [api.example.test, "api.example.test:5443"]}}, error: "certSANs[1]", says: "is not a bare name or"}
- {name: bad-subnet, components: {karmadaAPIServer: {serviceSubnet: 10.96.0.0}}, error: serviceSubnet, says: "must be a CIDR such as"}
- {name: dual-stack, components: {karmadaAPIServer: {serviceSubnet: "10.96.0.0/16,fd00:96::/112", certSANs: ["2001:db8::20"]}}, ok: true}
- {name: balancer-class, components: {karmadaAPIServer: {serviceType: LoadBalancer, loadBalancerClass: example.com/internal-vip}}, ok: true}
- {name: budget-twice, components: {karmadaAPIServer: {podDisruptionBudgetConfig: {minAvailable: 1, maxUnavailable: 1}}}, error: podDisruptionBudgetConfig, says: "set exactly one of minAvailable and"}

# Typing
- {name: no-spec, ok: true}
- {name: wrong-case, components: {KarmadaSearch: {}}, error: KarmadaSearch, says: "unknown field: write karmadaSearch"}
- {name: number-for-a-tag, components: {karmadaScheduler: {imageTag: 1.10}}, error: karmadaScheduler.imageTag, says: "is a number, but text belongs"}

# More of each kind
- {name: endpoint-with-path, external: {endpoints: ["https://a.example.test:2379/tenant?password=hunter2"]}, warning: "endpoints[0]", hides: hunter2, says: "the etcd client ignores a path"}
- {name: password-in-broken-url, external: {endpoints: ["https://root:hunter2 %zz@[etcd"]}, error: "endpoints[0]", hides: hunter2, says: "holds a user name or password"}
- {name: password-in-http-endpoint, external: {endpoints: ["http://a.example.test:2379"], httpEndpoints: ["root:hunter2@a"]}, error: "httpEndpoints[0]", hides: hunter2, says: "holds a user name or password"}
- {name: peer-port, external: {endpoints: ["https://a.example.test:2380"]}, warning: "endpoints[0]", says: "2380 is usually etcd's peer or"}
- {name: duplicate-in-another-spelling, external: {endpoints: ["https://a.example.test:2379", "HTTPS://A.example.test:2379/"]}, warning: "endpoints[1]", says: "https://a.example.test:2379 is listed twice, and is"}
- {name: http-with-inline, external: {endpoints: ["http://a.example.test:2379"], caData: YQ==}, error: external.endpoints, says: "are http, so the client would"}
- {name: http-with-empty-ref, external: {endpoints: ["http://a.example.test:2379"], secretRef: {}}, ok: true}
- {name: https-with-empty-ref, external: {endpoints: ["https://a.example.test:2379"], secretRef: {}}, error: secretRef.name, says: "set it"}
- {name: inline-beside-ref, external: {endpoints: ["https://a.example.test:2379"], secretRef: {name: creds}, keyData: YQ==}, warning: external.keyData, says: "is ignored beside secretRef: remove it"}
- {name: key-without-certificate, external: {endpoints: ["https://a.example.test:2379"], keyData: YQ==}, error: external.certData, says: "certData and keyData go together: set"}
- {name: root-prefix, external: {endpoints: ["https://a.example.test:2379"], prefix: /a/..}, warning: external.prefix, says: "means the root of the key"}
- {name: prefix-with-newline, external: {endpoints: ["https://a.example.test:2379"], prefix: "/a\n"}, error: external.prefix, says: "has a control character, or space"}
- {name: pull-secret-is-generated, spec: {imagePullSecrets: [{name: demo-karmada-admin-config}]}, error: "imagePullSecrets[0]", says: "the control plane generates the Secret"}
- {name: host-ref-is-generated, spec: {hostCluster: {secretRef: {name: demo-karmada-admin-config}}}, error: hostCluster.secretRef, says: "the control plane generates the Secret"}
- {name: ca-ref-without-namespace, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-etcd-cert}}}, error: apiServerCACert, says: "the control plane generates the Secret"}
- {name: ca-ref-of-a-component-that-is-off, spec: {customCertificate: {apiServerCACert: {name: demo-karmada-search-config}}}, ok: true}
- {name: ca-ref-without-name, spec: {customCertificate: {apiServerCACert: {}}}, error: apiServerCACert.name, says: "set it"}
- {name: variable-is-generated, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, envFrom: [{secretRef: {name: demo-karmada-cert}}]}]}}, warning: "envFrom[0]", says: "demo-karmada-cert is a Secret that the"}
- {name: generated-secret-lacks-key, components: {karmadaWebhook: {extraVolumes: [{name: a, secret: {secretName: demo-karmada-cert, items: [{key: tls.crt, path: a}]}}]}}, error: "extraVolumes[0]", says: "the generated Secret demo-karmada-cert has no"}
- {name: longest-name-with-karmada, metadata: {name: karmada-payments-production-europe-west-01}, ok: true}
- {name: too-long-with-karmada, metadata: {name: karmada-payments-production-europe-west-001}, error: metadata.name, says: "makes the Service name karmada-payments-production-europe-west-001-aggregated-apiserver longer"}
- {name: name-starts-with-digit, metadata: {name: 1st}, error: metadata.name, says: "starts the names of Services: use"}
- {name: no-name, metadata: {name: ""}, error: metadata.name, says: "set it"}
- {name: no-namespace, metadata: {namespace: ""}, error: metadata.namespace, says: "set it"}
- {name: domain-typed-loosely, spec: {hostCluster: {networking: {dnsDomain: Corp.Test.}}}, ok: true}
- {name: domain-that-expands, spec: {hostCluster: {networking: {dnsDomain: $(POD_IP)}}}, error: dnsDomain, says: "must be a DNS name such"}
- {name: empty-domain, spec: {hostCluster: {networking: {dnsDomain: ""}}}, error: dnsDomain, says: "must be a DNS name such"}
- {name: no-validity, spec: {customCertificate: {leafCertValidityDays: 0}}, error: leafCertValidityDays, says: "must be from 1 to 2147483647"}
- {name: gate-with-a-comma, spec: {featureGates: {"A=true,B": true}}, error: featureGates, says: "a gate's name is letters and"}
- {name: controller-that-expands, components: {kubeControllerManager: {controllers: [$(POD_IP)]}}, error: "controllers[0]", says: "must be \"*\", one controller's name"}
- {name: only-negative-controllers, components: {karmadaControllerManager: {controllers: [-hpa]}}, warning: controllers, says: "replaces the default list and turns"}
- {name: proxy-with-password, spec: {crdTarball: {httpSource: {url: "https://a.example.test/c", proxy: {proxyURL: "u hunter2"}}}}, error: proxyURL, hides: hunter2, says: "must be an absolute URL such"}
- {name: registry-with-credentials, spec: {privateRegistry: {registry: "https://u:hunter2@mirror.example.test"}}, error: privateRegistry.registry, hides: hunter2, says: "must be a host with an"}
- {name: digest, components: {karmadaWebhook: {imageTag: "v1@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}}, ok: true}
- {name: digest-split-at-its-colon, components: {karmadaWebhook: {imageRepository: a/b@sha256, imageTag: 0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef}}, ok: true}
- {name: short-digest, components: {karmadaWebhook: {imageTag: "sha256:0123"}}, error: imageTag, says: "must be TAG, TAG@sha256:HEX or sha256:HEX"}
- {name: sidecar-image, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: "A B"}]}}, error: "sidecarContainers[0].image", says: "must be an image reference such"}
- {name: sidecar-on-our-port, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, ports: [{containerPort: 5443}]}]}}, error: containerPort, says: "kube-apiserver listens there: choose another port"}
- {name: sidecar-as-root, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, securityContext: {runAsUser: 0}}]}}, ok: true}
- {name: variable-with-its-value, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, env: [{name: PASSWORD=hunter2}]}]}}, error: "env[0].name", hides: hunter2, says: "must be printable ASCII without '='"}
- {name: mount-inside-ours, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/oidc}]}}, ok: true}
- {name: mount-hides-a-file, components: {karmadaAPIServer: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /etc/karmada/pki/ca.crt}]}}, error: mountPath, says: "would hide a file that the"}
- {name: mount-hides-the-program, components: {karmadaScheduler: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /bin}]}}, error: mountPath, says: "would hide the program itself: choose"}
- {name: mount-hides-the-data, components: {etcd: {local: {extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /var/lib//etcd}]}}}, error: mountPath, says: "would hide etcd's data: choose another"}
- {name: driver-lacks-a-field, components: {karmadaScheduler: {extraVolumes: [{name: x, rbd: {image: a}}]}}, error: rbd.monitors, says: "set it"}
- {name: flag-with-its-value, components: {karmadaScheduler: {extraArgs: {token=hunter2: ""}}}, error: extraArgs, hides: hunter2, says: "is not a flag's name: write"}
- {name: flag-with-underscore, components: {karmadaAPIServer: {extraArgs: {secure_port: "6443"}}}, error: secure_port, says: "must open port 5443 on the"}
- {name: flag-repeats-ours, components: {karmadaAPIServer: {extraArgs: {secure-port: "5443"}}}, quiet: secure-port}
- {name: flag-overrides-ours, components: {karmadaAPIServer: {extraArgs: {authorization-mode: RBAC}}}, warning: authorization-mode, says: "overrides --authorization-mode, which is managed for"}
- {name: flag-forbids-probes, components: {karmadaAPIServer: {extraArgs: {authorization-mode: Node}}}, error: authorization-mode, says: "would forbid the kubelet's probes: include"}
- {name: flag-locks-probes-out, components: {karmadaAPIServer: {extraArgs: {anonymous-auth: "false"}}}, error: anonymous-auth, says: "would fail the kubelet's probes, which"}
- {name: bind-to-loopback, components: {karmadaWebhook: {extraArgs: {bind-address: 127.0.0.1}}}, error: bind-address, says: "would hide the program from its"}
- {name: bind-to-the-pod, components: {karmadaWebhook: {extraArgs: {bind-address: $(POD_IP)}}}, warning: bind-address, says: "overrides --bind-address, which is managed for"}
- {name: health-port-moves, components: {karmadaScheduler: {extraArgs: {health-probe-bind-address: ":1234"}}}, error: health-probe-bind-address, says: "must open port 10351 on the"}
- {name: health-port-stays, components: {karmadaScheduler: {extraArgs: {health-probe-bind-address: "[::]:10351"}}}, ok: true}
- {name: metrics-port-moves, components: {karmadaScheduler: {extraArgs: {metrics-bind-address: ":9090"}}}, warning: metrics-bind-address, says: "overrides --metrics-bind-address, which is managed for"}
- {name: metrics-take-the-health-port, components: {karmadaScheduler: {extraArgs: {metrics-bind-address: ":10351"}}}, error: metrics-bind-address, says: "takes port 10351, which the program"}
- {name: unmanaged-port-moves, components: {kubeControllerManager: {extraArgs: {secure-port: "10258"}}}, error: secure-port, says: "must open port 10257 on the"}
- {name: unmanaged-port-stays, components: {kubeControllerManager: {extraArgs: {secure-port: "10257"}}}, ok: true}
- {name: etcd-scheme-changes, components: {etcd: {local: {extraArgs: {listen-client-urls: "http://0.0.0.0:2379"}}}}, error: listen-client-urls, says: "must open port 2379 on the"}
- {name: etcd-data-elsewhere, components: {etcd: {local: {extraArgs: {data-dir: /data}}}}, error: data-dir, says: "lies outside etcd's volume, so the"}
- {name: etcd-tuning, components: {etcd: {local: {extraArgs: {quota-backend-bytes: "8589934592"}}}}, quiet: extraArgs}
- {name: servers-overridden-badly, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://u:hunter2@a:2379"}}}, error: etcd-servers, hides: hunter2, says: "holds a user name or password"}
- {name: file-that-is-not-projected, components: {karmadaAPIServer: {extraArgs: {kubelet-client-key: /etc/karmada/pki/ca.key}}}, warning: kubelet-client-key, says: "names a path where nothing is"}
- {name: file-that-is-mounted, components: {karmadaAPIServer: {extraArgs: {kubelet-certificate-authority: /etc/karmada/pki/ca.crt, runtime-config: api/all=true}}}, quiet: extraArgs}
- {name: no-members, components: {etcd: {local: {replicas: 0}}}, error: local.replicas, says: "must be from 1 to 9"}
- {name: nine-members, components: {etcd: {local: {replicas: 9}}}, ok: true}
- {name: eleven-members, components: {etcd: {local: {replicas: 11}}}, error: local.replicas, says: "must be from 1 to 9"}
- {name: claim-without-size, components: {etcd: {local: {volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce]}}}}}}, error: storage, says: "ask for a size above zero"}
- {name: claim-as-a-device, components: {etcd: {local: {volumeData: {volumeClaim: {spec: {volumeMode: Block}}}}}}, error: volumeMode, says: "etcd needs a file system: use"}
- {name: relative-host-path, components: {etcd: {local: {volumeData: {hostPath: {path: data}}}}}, error: hostPath.path, says: "must be an absolute path on"}
- {name: two-ipv4-subnets, components: {karmadaAPIServer: {serviceSubnet: "10.96.0.0/16,10.97.0.0/16"}}, error: serviceSubnet, says: "takes at most one CIDR of"}
- {name: tiny-subnet, components: {karmadaAPIServer: {serviceSubnet: 10.96.0.0/30}}, error: serviceSubnet, says: "is too small: kube-apiserver needs at"}
- {name: node-port-on-cluster-ip, components: {karmadaAPIServer: {nodePort: 30443}}, error: nodePort, says: "needs serviceType: NodePort or LoadBalancer"}
- {name: node-port-out-of-the-usual-range, components: {karmadaAPIServer: {serviceType: NodePort, nodePort: 443}}, warning: nodePort, says: "443 is outside 30000-32767, so the"}
- {name: budget-blocks-drains, components: {karmadaWebhook: {podDisruptionBudgetConfig: {minAvailable: 1}}}, warning: minAvailable, says: "allows no eviction of the 1"}
- {name: toleration, components: {karmadaWebhook: {tolerations: [{operator: Exists, value: a}]}}, error: "tolerations[0].value", says: "must be empty with the operator"}
- {name: affinity, components: {karmadaWebhook: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}}, error: topologyKey, says: "set it"}
- {name: spread, components: {karmadaWebhook: {topologySpreadConstraints: [{topologyKey: a, whenUnsatisfiable: DoNotSchedule}]}}, error: maxSkew, says: "must be from 1 to 2147483647"}
- {name: root-and-not-root, components: {karmadaWebhook: {podSecurityContext: {runAsNonRoot: true, runAsUser: 0}}}, error: podSecurityContext, says: "runAsNonRoot is true and runAsUser is"}
- {name: openshift, components: {karmadaWebhook: {podSecurityContext: {runAsNonRoot: true}}}, warning: podSecurityContext, says: "has runAsNonRoot but no runAsUser, and"}
- {name: capability-comes-back, components: {karmadaAPIServer: {securityContext: {capabilities: {drop: [ALL]}}}}, warning: capabilities, says: "NET_BIND_SERVICE is added back: without it"}
- {name: seccomp-annotation-disagrees, components: {karmadaWebhook: {annotations: {seccomp.security.alpha.kubernetes.io/pod: unconfined}}}, error: annotations, says: "disagrees with the security context, whose"}
- {name: gated-selinux-policy, components: {karmadaWebhook: {podSecurityContext: {seLinuxChangePolicy: MountOption}}}, error: seLinuxChangePolicy, says: "supported values: \"Recursive\""}
- {name: whole-ipv4-range, components: {karmadaAPIServer: {serviceSubnet: 0.0.0.0/0}}, error: serviceSubnet, says: "is too large for kube-apiserver: use"}
- {name: huge-ipv6-subnet, components: {karmadaAPIServer: {serviceSubnet: "fd00:96::/48"}}, error: serviceSubnet, says: "is too large: kube-apiserver would start"}
- {name: always-allow, components: {karmadaAPIServer: {extraArgs: {authorization-mode: "RBAC,AlwaysAllow"}}}, error: authorization-mode, says: "makes kube-apiserver turn anonymous requests off"}
- {name: etcd-url-without-host, components: {etcd: {local: {extraArgs: {listen-metrics-urls: "http://:2381"}}}}, error: listen-metrics-urls, says: "must open port 2381 on the"}
- {name: etcd-port-opened-twice, components: {etcd: {local: {extraArgs: {listen-client-urls: "https://0.0.0.0:2379,https://127.0.0.1:2379"}}}}, error: listen-client-urls, says: "must open port 2379 on the"}
- {name: etcd-on-two-addresses, components: {etcd: {local: {extraArgs: {listen-client-urls: "https://$(POD_IP):2379,https://127.0.0.1:2379"}}}}, ok: true}
- {name: etcd-log-elsewhere, components: {etcd: {local: {extraArgs: {wal-dir: /wal}}}}, error: wal-dir, says: "lies outside etcd's volume, so the"}
- {name: servers-overridden-to-http, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "http://a:2379"}}}, error: etcd-servers, says: "is http, so the client would"}
- {name: servers-on-two-lines, components: {karmadaAPIServer: {extraArgs: {etcd-servers: "https://a:2379,\nhttps://b:2379"}}}, error: etcd-servers, says: "holds a space or a line"}
- {name: sni-files-not-mounted, components: {karmadaAPIServer: {extraArgs: {tls-sni-cert-key: "/a.crt,/a.key:a.test"}}}, warning: tls-sni-cert-key, says: "names a path where nothing is"}
- {name: page-size-with-exponent, components: {karmadaWebhook: {resources: {limits: {cpu: 1, hugepages-1e-2000000000: 1}}}}, error: hugepages, says: "must be a multiple of the"}
- {name: key-as-a-name, external: {endpoints: ["https://a:2379"], secretRef: {name: "-----BEGIN hunter2"}}, error: secretRef.name, hides: hunter2, says: "a lowercase RFC 1123 subdomain must"}
- {name: lone-placeholder, components: {karmadaAPIServer: {sidecarContainers: [{name: a, image: a, args: ["--key={{kms_key}}"]}]}}, warning: "args[0]", says: "looks like an unfilled {{placeholder}}, and"}
- {name: template-for-an-injector, components: {karmadaWebhook: {annotations: {a: '{{ with secret "a" }}{{ .Data }}{{ end }}'}}}, quiet: annotations}
- name: apparmor-annotation-disagrees-with-the-pod
  says: "disagrees with"
  components: {karmadaWebhook: {annotations: {container.apparmor.security.beta.kubernetes.io/karmada-webhook: unconfined}, podSecurityContext: {appArmorProfile: {type: RuntimeDefault}}}}
  error: annotations
