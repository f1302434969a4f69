# etcd's credentials, tenants, backups and restore. The format is that of cases.yaml.

# Credentials
- {name: kubeadm-keys, external: {endpoints: [&url "https://a.example.test:2379"], secretRef: {name: creds}, secretKeys: {cert: apiserver-etcd-client.crt, key: apiserver-etcd-client.key}}, ok: true}
- {name: keys-without-secret, external: {endpoints: [*url], secretKeys: {cert: cert.pem}}, error: external.secretKeys, says: "set secretRef"}
- {name: key-is-a-path, external: {endpoints: [*url], secretRef: {name: creds}, secretKeys: {key: ../key.pem}}, error: secretKeys.key, says: "valid config key"}
- {name: ca-alone, external: {endpoints: [*url], caRef: {kind: ConfigMap, name: trust}}, ok: true, quiet: secretRef}
- {name: ca-beside-empty-secret-ref, external: {endpoints: [*url], secretRef: {}, caRef: {name: trust}}, ok: true}
- {name: ca-twice, external: {endpoints: [*url], secretRef: {name: creds}, secretKeys: {ca: ca.pem}, caRef: {name: trust}}, error: secretKeys.ca, says: "keep one"}
- {name: ca-ref-and-data, external: {endpoints: [*url], caData: bm90IHBlbQ==, caRef: {name: trust}}, error: external.caRef, says: "keep one"}
- {name: ca-of-another-kind, external: {endpoints: [*url], caRef: {kind: configmap, name: trust}}, error: caRef.kind, says: ConfigMap}
- {name: ca-without-name, external: {endpoints: [*url], caRef: {kind: ConfigMap}}, error: caRef.name, says: Required}
- {name: ca-is-generated, external: {endpoints: [*url], caRef: {name: demo-karmada-cert}}, error: caRef.name, says: "would overwrite yours"}
- {name: config-map-named-like-a-secret, external: {endpoints: [*url], caRef: {kind: ConfigMap, name: demo-karmada-cert}}, ok: true}
- {name: ca-over-http, external: {endpoints: ["http://a.example.test:2379"], caRef: {name: trust}}, error: external.endpoints, says: plaintext}

# Compaction
- {name: no-compaction, external: {endpoints: [*url], compactionInterval: 0s}, ok: true, quiet: compactionInterval}
- {name: compaction-without-unit, external: {endpoints: [*url], compactionInterval: "300"}, error: compactionInterval, says: "length of time"}
- {name: negative-compaction, external: {endpoints: [*url], compactionInterval: -5m}, error: compactionInterval, says: "length of time"}
- {name: hasty-compaction, external: {endpoints: [*url], compactionInterval: 3s}, warning: compactionInterval, says: "every tenant"}

# Backups and defragmentation
- name: backups
  components:
    etcd:
      local:
        volumeData: &claim {volumeClaim: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
        defragSchedule: "*/15 1-5,22 ? JAN-mar sun"
        extraVolumes: [{name: login, secret: {secretName: bucket}}]
        backups:
        - {name: hourly, schedule: "@hourly", claimName: snapshots}
        - name: daily
          schedule: "@every 24h"
          claimName: snapshots
          uploader: {image: "example.test/upload:v1", volumeMounts: [{name: login, mountPath: /login}]}
  ok: true
  quiet: backups
- {name: backup-of-an-empty-dir, components: {etcd: {local: {backups: [&daily {name: a, schedule: "@daily", claimName: b}]}}}, warning: local.backups, says: "over the good file"}
- {name: backup-twice, components: {etcd: {local: {backups: [*daily, *daily]}}}, error: "backups[1].name", says: overwrite}
- {name: backup-name-is-a-path, components: {etcd: {local: {backups: [{name: ../a, schedule: "@daily", claimName: b}]}}}, error: "backups[0].name", says: "RFC 1123"}
- {name: backup-without-claim, components: {etcd: {local: {backups: [{name: a, schedule: "@daily"}]}}}, error: "backups[0].claimName", says: Required}
- {name: backup-beside-the-data, components: {etcd: {local: {backups: [{name: a, schedule: "@daily", claimName: etcd-data-demo-karmada-etcd-0}]}}}, error: claimName, says: "own claim"}
- {name: backup-without-schedule, components: {etcd: {local: {backups: [{name: a, claimName: b}]}}}, error: "backups[0].schedule", says: Required}
- {name: six-fields, components: {etcd: {local: {defragSchedule: "0 0 3 * * *"}}}, error: defragSchedule, says: "five fields"}
- {name: time-zone, components: {etcd: {local: {defragSchedule: "TZ=UTC 3 * * *"}}}, error: defragSchedule, says: "time zone"}
- {name: hour-24, components: {etcd: {local: {defragSchedule: "0 24 * * *"}}}, error: defragSchedule, says: "the hour"}
- {name: sunday-as-7, components: {etcd: {local: {defragSchedule: "0 0 * * 7"}}}, error: defragSchedule, says: "day of the week"}
- {name: step-of-zero, components: {etcd: {local: {defragSchedule: "*/0 * * * *"}}}, error: defragSchedule, says: "the minute"}
- {name: range-backwards, components: {etcd: {local: {defragSchedule: "0 0 9-3 * *"}}}, error: defragSchedule, says: "day of the month"}
- {name: uploader-without-image, components: {etcd: {local: {backups: [{<<: *daily, uploader: {}}]}}}, error: "backups[0].uploader.image", says: Required}
- {name: uploader-named-snapshot, components: {etcd: {local: {backups: [{<<: *daily, uploader: {name: snapshot, image: a}}]}}}, error: uploader.name, says: "choose another"}
- {name: uploader-wants-etcds-key, components: {etcd: {local: {backups: [{<<: *daily, uploader: {image: a, volumeMounts: [{name: etcd-client-cert, mountPath: /a}]}}]}}}, error: "uploader.volumeMounts[0].name", says: "names no volume"}
- {name: uploader-hides-the-snapshot, components: {etcd: {local: {backups: [{<<: *daily, uploader: {image: a, volumeMounts: [{name: etcd-backup, mountPath: /backup/}]}}]}}}, error: mountPath, says: "mounted at"}
- {name: uploader-sets-our-variable, components: {etcd: {local: {backups: [{<<: *daily, uploader: {image: a, env: [{name: BACKUP_FILE}]}}]}}}, error: "uploader.env[0]", says: "set to the snapshot"}
- {name: uploader-reads-a-generated-secret, components: {etcd: {local: {backups: [{<<: *daily, uploader: {image: a, envFrom: [{secretRef: {name: demo-karmada-cert}}]}}]}}}, warning: uploader.envFrom, says: generates}

# Restore
- {name: restore, components: {etcd: {local: {volumeData: *claim, restore: &restore {id: first, claimName: b, file: old/a.db}}}}, ok: true, quiet: restore}
- {name: restore-into-an-empty-dir, components: {etcd: {local: {restore: *restore}}}, error: local.restore, says: "needs volumeData.volumeClaim"}
- {name: restore-id-is-a-path, components: {etcd: {local: {volumeData: *claim, restore: {id: ../member, claimName: b, file: a}}}}, error: restore.id, says: "RFC 1123"}
- {name: restore-from-outside-the-claim, components: {etcd: {local: {volumeData: *claim, restore: {id: a, claimName: b, file: a/../../b}}}}, error: restore.file, says: "within the claim"}
- {name: restore-from-an-absolute-path, components: {etcd: {local: {volumeData: *claim, restore: {id: a, claimName: b, file: /backup/a.db}}}}, error: restore.file, says: "within the claim"}
- {name: restore-beside-a-data-dir, components: {etcd: {local: {volumeData: *claim, restore: *restore, extraArgs: {data-dir: /var/lib/etcd/a}}}}, error: "extraArgs[data-dir]", says: "combined with restore"}
- {name: own-cluster-state, components: {etcd: {local: {extraArgs: {initial-cluster-state: existing}}}}, warning: initial-cluster-state, says: "not resized"}

# Updates
- {name: bare-resize, old: {components: &durable {etcd: {local: {volumeData: *claim}}}}, components: {etcd: {local: {volumeData: *claim, replicas: 3}}}, error: local.replicas, says: "karmadagen etcd next"}
- {name: bare-restore, old: {components: *durable}, components: &restored {etcd: {local: {volumeData: *claim, restore: *restore}}}, error: restore.id, says: "karmadagen etcd next"}
- {name: restore-taken-out, old: {components: *restored}, components: *durable, error: local.restore, says: "must stay, with the id first"}
- {name: snapshot-moved-since, old: {components: *restored}, components: {etcd: {local: {volumeData: *claim, restore: {id: first, claimName: c, file: d}}}}, ok: true}
