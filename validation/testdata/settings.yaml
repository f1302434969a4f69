# Settings with which the programs start, and the control plane does not work. The format is that of cases.yaml.

# Karmada needs these
- {name: aggregator-routing, components: {karmadaAPIServer: {extraArgs: {enable-aggregator-routing: "true"}}}, error: enable-aggregator-routing, says: every APIService would fail}
- {name: aggregator-routing-off, components: {karmadaAPIServer: {extraArgs: {enable-aggregator-routing: "false"}}}, quiet: extraArgs}
- {name: webhooks-off, components: {karmadaAPIServer: {extraArgs: {disable-admission-plugins: MutatingAdmissionWebhook}}}, error: disable-admission-plugins, says: Karmada's webhook}
- {name: another-user-header, components: {karmadaAPIServer: {extraArgs: {requestheader-username-headers: X-User}}}, error: requestheader-username-headers, says: must include X-Remote-User}
- {name: one-more-user-header, components: {karmadaAPIServer: {extraArgs: {requestheader-username-headers: "X-User,x-remote-user"}}}, ok: true}
- {name: every-controller, components: {kubeControllerManager: {controllers: ["*"]}}, warning: controllers, says: would make pods}
- {name: every-controller-by-flag, components: {kubeControllerManager: {extraArgs: {controllers: "*,-job"}}}, warning: "extraArgs[controllers]", says: "runs cronjob, daemonset, deployment, replicaset"}
- {name: no-garbage-collector, components: {kubeControllerManager: {controllers: [namespace]}}, warning: controllers, says: leaves out garbagecollector}
- {name: two-leaders, components: {karmadaScheduler: {replicas: 2, extraArgs: {leader-elect: "false"}}}, warning: leader-elect, says: act at once}

# Our certificates
- {name: etcd-cipher-in-quotes, components: {etcd: {local: {extraArgs: {cipher-suites: '"TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"'}}}}, error: cipher-suites, says: by its name in Go}
- {name: etcd-rsa-ciphers-on-tls12, components: {etcd: {local: {extraArgs: {tls-max-version: TLS1.2, cipher-suites: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}}}}, error: cipher-suites, says: no client can connect}
- {name: etcd-rsa-ciphers, components: {etcd: {local: {extraArgs: {cipher-suites: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}}}}, warning: cipher-suites, says: only clients with TLS 1.3}
- {name: etcd-mixed-ciphers, components: {etcd: {local: {extraArgs: {tls-max-version: TLS1.2, cipher-suites: "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256,TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"}}}}, quiet: extraArgs}
- {name: server-rsa-ciphers, components: {karmadaAPIServer: {extraArgs: {tls-min-version: VersionTLS12, tls-cipher-suites: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}}}, warning: tls-cipher-suites, says: only clients with TLS 1.3}
- {name: server-rsa-ciphers-unused, components: {karmadaAPIServer: {extraArgs: {tls-cipher-suites: TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}}}, quiet: tls-cipher-suites}
- {name: etcd-peer-name-we-never-issue, components: {etcd: {local: {replicas: 3, extraArgs: {peer-cert-allowed-cn: etcd}}}}, error: peer-cert-allowed-cn, says: karmada-etcd-peer}
- {name: etcd-peer-name-alone, components: {etcd: {local: {extraArgs: {peer-cert-allowed-cn: etcd}}}}, warning: peer-cert-allowed-cn, says: a second member}
- {name: etcd-peer-name-of-ours, components: {etcd: {local: {replicas: 3, extraArgs: {peer-cert-allowed-cn: karmada-etcd-peer}}}}, quiet: extraArgs}
- {name: etcd-peer-host, components: {etcd: {local: {replicas: 3, extraArgs: {peer-cert-allowed-hostname: etcd.test}}}}, error: peer-cert-allowed-hostname, says: peerCertSANs}
- {name: etcd-peer-host-in-the-certificate, components: {etcd: {local: {replicas: 3, peerCertSANs: ["*.test"], extraArgs: {peer-cert-allowed-hostname: etcd.test}}}}, quiet: extraArgs}
- {name: etcd-client-host, components: {etcd: {local: {extraArgs: {client-cert-allowed-hostname: a.test}}}}, error: client-cert-allowed-hostname, says: names no host}
- {name: another-front-proxy, components: {karmadaAPIServer: {extraArgs: {requestheader-allowed-names: aggregator}}}, error: requestheader-allowed-names, says: must include front-proxy-client}
- {name: any-front-proxy, components: {karmadaAPIServer: {extraArgs: {requestheader-allowed-names: ""}}}, ok: true}

# Files
- {name: secret-mounted-as-the-file, components: {karmadaAPIServer: {extraArgs: {audit-policy-file: /a/p.yaml}, extraVolumes: [{name: p, secret: {secretName: a}}], extraVolumeMounts: [{name: p, mountPath: /a/p.yaml}]}}, error: audit-policy-file, says: puts a folder there}
- {name: one-key-mounted-as-the-file, components: {karmadaAPIServer: {extraArgs: {audit-policy-file: /a/p.yaml}, extraVolumes: [{name: p, secret: {secretName: a}}], extraVolumeMounts: [{name: p, mountPath: /a/p.yaml, subPath: p}]}}, quiet: extraArgs}

# Changes
- {name: subnet-to-ipv6, old: {}, components: {karmadaAPIServer: {serviceSubnet: "fd00:10:96::/112"}}, error: serviceSubnet, says: another IP family}
- {name: subnet-gains-ipv6, old: {}, components: {karmadaAPIServer: {serviceSubnet: "10.96.0.0/12,fd00:10:96::/112"}}, warning: serviceSubnet, says: keep their addresses}
- {name: audience-replaced, old: {}, components: {karmadaAPIServer: {extraArgs: {api-audiences: sts.example.test}}}, warning: api-audiences, says: gets 401}
- {name: audience-added, old: {}, components: {karmadaAPIServer: {extraArgs: {api-audiences: "sts.example.test,https://kubernetes.default.svc.cluster.local"}}}, quiet: api-audiences}
- {name: issuer-dropped, old: {}, components: {karmadaAPIServer: {repeatedArgs: {service-account-issuer: ["https://a.test"]}}}, warning: service-account-issuer, says: gets 401}
- {name: issuers-left-empty, components: {karmadaAPIServer: {repeatedArgs: {service_account_issuer: []}}}, error: service_account_issuer, says: has no values}
- name: issuer-replaced-again
  old: {components: {karmadaAPIServer: {extraArgs: {service-account-issuer: "https://a.test"}}}}
  components: {karmadaAPIServer: {extraArgs: {service-account-issuer: "https://b.test"}}}
  warning: service-account-issuer
  says: gets 401

# Room for etcd
- {name: memory-below-the-log, components: {etcd: {local: {volumeData: {emptyDir: {medium: Memory, sizeLimit: 50Mi}}}}}, error: sizeLimit, says: too small for etcd's log}
- {name: limit-below-the-log, components: {etcd: {local: {resources: {limits: {memory: 100Mi}}, volumeData: {emptyDir: {medium: Memory}}}}}, error: "limits[memory]", says: too small for etcd's log}
- {name: claim-below-the-log, components: {etcd: {local: {volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Mi}}}}}}}}, warning: "requests[storage]", says: too small for etcd's log}
- {name: quota-above-the-claim, components: {etcd: {local: {extraArgs: {quota-backend-bytes: "8589934592"}, volumeData: {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}}}}}}}, warning: quota-backend-bytes, says: a full disk}

# Stops, probes and labels that would undo something
- {name: etcd-strategy, components: {etcd: {local: {strategy: {type: Recreate}}}}, error: local.strategy, says: is for Deployments}
- {name: etcd-without-grace, components: {etcd: {local: {terminationGracePeriodSeconds: 0}}}, error: terminationGracePeriodSeconds, says: use 1 or more}
- {name: etcd-ready-for-long, components: {etcd: {local: {probes: {readiness: {periodSeconds: 30}}}}}, error: probes.readiness, says: lose the quorum}
- {name: etcd-member-pinned, components: {etcd: {local: {hostAliases: [{ip: 192.0.2.1, hostnames: [demo-karmada-etcd-0.demo-karmada-etcd.tenant-a.svc.cluster.local]}]}}}, error: hostAliases, says: pins a member's name}
- {name: killed-while-listening, components: {karmadaWebhook: {terminationGracePeriodSeconds: 5}}, warning: terminationGracePeriodSeconds, says: killed with requests open}
- {name: no-time-to-start, components: {karmadaAPIServer: {probes: {startup: {failureThreshold: 3}}}}, warning: probes.startup, says: within 3 seconds}
- {name: no-pod-can-be-replaced, components: {karmadaScheduler: {strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 0%}}}}, error: rollingUpdate, says: both 0}
- {name: service-of-another-plane, components: {karmadaAPIServer: {serviceLabels: {app.kubernetes.io/instance: other}}}, error: serviceLabels, says: is set by the render}
- {name: backup-behind-etcds-service, components: {etcd: {local: {backups: [{name: a, schedule: "@daily", claimName: b, labels: {app.kubernetes.io/name: etcd}}]}}}, error: "backups[0].labels", says: selectors depend on it}

# Snapshots
- {name: backup-to-nowhere, components: {etcd: {local: {backups: [{name: a, schedule: "@daily"}]}}}, error: claimName, says: or give an uploader}
- {name: keep-none, components: {etcd: {local: {backups: [{name: a, schedule: "@daily", claimName: b, keep: 0}]}}}, error: keep, says: from 1 to 1000}
- {name: keep-without-a-claim, components: {etcd: {local: {backups: [{name: a, schedule: "@daily", keep: 2, uploader: {image: a}}]}}}, error: keep, says: there is none}
- {name: keep-without-etcdutl, components: {etcd: {local: {imageTag: 3.6.4-0, backups: [{name: a, schedule: "@daily", claimName: b, keep: 2}]}}}, error: keep, says: etcdutl}
- {name: two-snapshots, components: {etcd: {local: {restore: {id: a, file: a.db, downloader: {image: a}}}}}, error: downloader, says: comes from one place}
- {name: backup-with-a-jobs-label, components: {etcd: {local: {backups: [{name: a, schedule: "@daily", claimName: b, labels: {job-name: a}}]}}}, error: job-name, says: selectors depend on it}
