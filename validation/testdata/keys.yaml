# The data's place, the outside address, CAs from outside and rotation. The format is that of cases.yaml.

# Accepted by the programs, and then data is lost
- {name: data-follows-the-address, components: {etcd: {local: {extraArgs: {data-dir: "/var/lib/etcd/$(POD_IP)"}}}}, error: data-dir, says: follows a variable}
- {name: log-follows-the-address, components: {etcd: {local: {extraArgs: {wal-dir: "/var/lib/etcd/$(POD_IP)"}}}}, error: wal-dir, says: follows a variable}
- {name: keys-follow-the-address, components: {karmadaAPIServer: {extraArgs: {etcd-prefix: "/$(POD_IP)"}}}, error: etcd-prefix, says: follows a variable}
- {name: data-follows-the-member, components: {etcd: {local: {extraArgs: {data-dir: "/var/lib/etcd/$(KARMADA_ETCD_NAME)"}}}}, ok: true}
- {name: three-leaders, components: {etcd: {local: {replicas: 3, extraArgs: {force-new-cluster: "True"}}}}, error: force-new-cluster, says: a cluster of its own}
- name: three-leaders-by-a-variable
  components: {etcd: {local: {replicas: 3, env: [{name: F, value: "true"}], extraArgs: {force-new-cluster: "$(F)"}}}}
  error: force-new-cluster
  says: a cluster of its own
- name: three-leaders-by-a-config-map
  components: {etcd: {local: {replicas: 3, env: [{name: F, valueFrom: {configMapKeyRef: {name: a, key: b}}}], extraArgs: {force-new-cluster: "$(F)"}}}}
  warning: force-new-cluster
  says: follows a variable
- {name: one-rescued-member, components: {etcd: {local: {extraArgs: {force-new-cluster: "true"}}}}, warning: force-new-cluster, says: once the rescue is over}
- {name: no-fsync, components: {etcd: {local: {extraArgs: {unsafe-no-fsync: "1"}}}}, warning: unsafe-no-fsync, says: loses acknowledged writes}
- name: mount-over-the-data
  old: {components: {etcd: {local: {volumeData: {hostPath: {path: /data}}, extraArgs: {data-dir: /var/lib/etcd/d}}}}}
  components: {etcd: {local: {volumeData: {hostPath: {path: /data}}, extraArgs: {data-dir: /var/lib/etcd/d}, extraVolumes: [{name: x, emptyDir: {}}], extraVolumeMounts: [{name: x, mountPath: /var/lib/etcd/d}]}}}
  error: etcd.local
  says: would not find its data
- name: data-on-a-fleeting-mount
  components: {etcd: {local: {volumeData: {hostPath: {path: /data}}, extraArgs: {data-dir: /var/lib/etcd/d}, extraVolumes: [{name: x}], extraVolumeMounts: [{name: x, mountPath: /var/lib/etcd/d}]}}}
  error: extraVolumeMounts
  says: lost with the pod
- name: mount-beside-the-data
  old: {}
  components: {etcd: {local: {extraVolumes: [{name: x}], extraVolumeMounts: [{name: x, mountPath: /var/lib/etcd/scratch}]}}}
  ok: true
- name: encryption-removed
  old: {components: {karmadaAPIServer: {extraArgs: {encryption-provider-config: /e/c.yaml}, extraVolumes: [{name: e, secret: {secretName: enc}}], extraVolumeMounts: [{name: e, mountPath: /e}]}}}
  error: encryption-provider-config
  says: could no longer be read

- name: encryption-removed-by-a-variable
  old: {components: {karmadaAPIServer: {env: [{name: P, value: /e/c.yaml}], extraArgs: {encryption-provider-config: $(P)}, extraVolumes: [{name: e, secret: {secretName: enc}}], extraVolumeMounts: [{name: e, mountPath: /e}]}}}
  components: {karmadaAPIServer: {env: [{name: P, value: ""}], extraArgs: {encryption-provider-config: $(P)}}}
  error: encryption-provider-config
  says: could no longer be read
- name: data-moved-by-a-variable
  old: {components: {etcd: {local: {env: [{name: P, value: a}], extraArgs: {data-dir: /var/lib/etcd/$(P)}}}}}
  components: {etcd: {local: {env: [{name: P, value: b}], extraArgs: {data-dir: /var/lib/etcd/$(P)}}}}
  error: data-dir
  says: follows a variable

# Faults that stand, and repairs
- name: unchanged-fault
  old: {components: {karmadaAPIServer: {certSANs: ["a:1"]}}}
  components: {karmadaAPIServer: {certSANs: ["a:1"], replicas: 2}}
  warning: certSANs
  says: unchanged
- name: another-fault-in-the-same-field
  old: {components: {karmadaAPIServer: {certSANs: ["a:1"]}}}
  components: {karmadaAPIServer: {certSANs: ["a:2"]}}
  error: certSANs
  says: is not a bare name
- {name: repaired-members, old: {components: {etcd: {local: {replicas: 0}}}}, components: {etcd: {local: {replicas: 3}}}, ok: true}
- {name: repaired-storage, old: {components: {etcd: {local: {volumeData: {hostPath: {path: data}}}}}}, components: {etcd: {local: {volumeData: {hostPath: {path: /srv/data}}}}}, ok: true}
- {name: repaired-kind, old: {components: {etcd: {local: {}, external: {endpoints: ["https://a:2379"]}}}}, ok: true}
- name: a-fault-elsewhere-excuses-nothing
  old: {components: {karmadaAPIServer: {certSANs: ["a:1"]}}}
  components: {etcd: {local: {replicas: 3}}}
  error: replicas
  says: cannot change

# The outside address
- {name: address-over-http, components: {karmadaAPIServer: {externalURL: "http://a"}}, error: externalURL, says: must be a URL}
- {name: address-with-a-password, components: {karmadaAPIServer: {externalURL: "https://u:hunter2@a"}}, error: externalURL, says: no credentials, hides: hunter2}
- {name: address-changes, old: {components: {karmadaAPIServer: {externalURL: "https://a"}}}, components: {karmadaAPIServer: {externalURL: "https://b"}}, warning: externalURL, says: "https://a stops working"}
- {name: balancer-given-up, old: {components: {karmadaAPIServer: {serviceType: LoadBalancer}}}, warning: serviceType, says: gives up its address}

# CAs from outside, and rotation
- {name: one-ca-twice, spec: {customCertificate: {apiServerCACert: {name: ca}, etcdCACert: {name: ca, namespace: tenant-a}}}, error: etcdCACert, says: its own CA}
- {name: etcd-ca-of-an-external-etcd, spec: {customCertificate: {etcdCACert: {name: ca}}}, external: {endpoints: ["https://a:2379"]}, error: etcdCACert, says: is for a local etcd}
- {name: proxy-ca-is-generated, spec: {customCertificate: {frontProxyCACert: {name: demo-karmada-cert}}}, error: frontProxyCACert, says: would overwrite yours}
- {name: rotation-without-an-id, spec: {keyRotation: {phase: Trust}}, error: keyRotation.id, says: set it}
- {name: unknown-phase, spec: {keyRotation: {id: a, phase: trust}}, error: keyRotation.phase, says: Trust}
- {name: unknown-key, spec: {keyRotation: {id: a, phase: Trust, keys: [root]}}, error: keyRotation.keys, says: serviceAccount}
- {name: etcd-ca-on-an-empty-dir, spec: {keyRotation: {id: a, phase: Trust, keys: [etcdCA]}}, error: keyRotation.keys, says: a restart loses the data}
- {name: all-keys-on-an-empty-dir, spec: {keyRotation: {id: a, phase: Trust}}, warning: keyRotation.keys, says: etcdCA is left out}
- {name: rotation-past-a-flag, spec: {keyRotation: {id: a, phase: Trust}}, components: {karmadaAPIServer: {extraArgs: {client-ca-file: /etc/karmada/pki/front-proxy-ca.crt}}}, warning: client-ca-file, says: the rotation does not change}
- {name: phase-skipped, old: {spec: {keyRotation: {id: a, phase: Trust}}}, spec: {keyRotation: {id: a, phase: Retire}}, error: keyRotation.phase, says: cannot skip Sign}
- {name: phase-in-order, old: {spec: {keyRotation: {id: a, phase: Trust}}}, spec: {keyRotation: {id: a, phase: Sign}}, ok: true}
