# Releases, within one spec. The format is that of cases.yaml.
- {name: karmada-too-old, components: {karmadaScheduler: {imageTag: v1.8.0}}, error: karmadaScheduler.imageTag, says: "--health-probe-bind-address"}
- {name: karmada-version-too-old, spec: {karmadaVersion: v1.10.9}, error: spec.karmadaVersion, says: "from 1.11 to 1.19"}
- {name: karmada-oldest, spec: {karmadaVersion: v1.11.0}, quiet: Version}
- {name: karmada-newer, spec: {karmadaVersion: v1.25.0}, quiet: Version}
- {name: karmada-unnamed, spec: {karmadaVersion: latest}, quiet: Version}
- {name: own-build-counts-for-itself, components: {karmadaScheduler: {imageRepository: a.test/acme/scheduler, imageTag: v1.2.0}}, quiet: imageTag}
- {name: tag-is-a-date, components: {karmadaScheduler: {imageTag: "2026.01.05"}}, quiet: imageTag}
- {name: version-without-its-v, spec: {karmadaVersion: 1.18.2}, warning: karmadaVersion, says: "write v1.18.2"}
- {name: version-is-no-tag, spec: {kubernetesVersion: "v1 35"}, error: spec.kubernetesVersion, says: must be an image tag}
- name: version-with-a-digest
  spec: {karmadaVersion: "v1.18.2@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef"}
  error: spec.karmadaVersion
  says: a digest names one image
- name: version-that-nothing-uses
  spec: {kubernetesVersion: v1.34.3}
  components: {karmadaAPIServer: {imageTag: v1.33.4}, kubeControllerManager: {imageTag: v1.33.4}}
  warning: kubernetesVersion
  says: has no effect
- {name: kubernetes-older, spec: {kubernetesVersion: v1.27.3}, warning: kubernetesVersion, says: older than the supported}
- {name: kubernetes-ancient, spec: {kubernetesVersion: v1.15.3}, error: kubernetesVersion, says: /livez}
- {name: etcd-older, components: {etcd: {local: {imageTag: 3.4.13-0}}}, warning: etcd.local.imageTag, says: older than the supported}
- {name: etcd-ancient, components: {etcd: {local: {imageTag: 3.2.24}}}, error: etcd.local.imageTag, says: listen-metrics-urls}
- name: mixed-karmadas
  components: {karmadaControllerManager: {imageTag: v1.13.1}, karmadaSearch: {imageTag: v1.18.2}}
  warning: karmadaControllerManager.imageTag
  says: set spec.karmadaVersion
- {name: mixed-patches, components: {karmadaScheduler: {imageTag: v1.18.0}}, quiet: imageTag}
- name: controller-manager-ahead
  components: {karmadaAPIServer: {imageTag: v1.31.3}, kubeControllerManager: {imageTag: v1.35.2}}
  error: kubeControllerManager.imageTag
  says: may not be ahead
- {name: api-server-held-back, spec: {kubernetesVersion: v1.35.2}, components: {karmadaAPIServer: {imageTag: v1.34.3}}, error: karmadaAPIServer.imageTag, says: may not be ahead}
- {name: controller-manager-follows, components: {karmadaAPIServer: {imageTag: v1.31.3}}, quiet: imageTag}
- {name: controller-manager-one-behind, components: {kubeControllerManager: {imageTag: v1.34.3}}, quiet: imageTag}
- {name: controller-manager-two-behind, components: {kubeControllerManager: {imageTag: v1.33.4}}, error: imageTag, says: at most one minor release behind}
- {name: skew-unknown, components: {karmadaAPIServer: {imageTag: nightly}, kubeControllerManager: {imageTag: v1.31.3}}, ok: true}

# Updates
- {name: one-minor-up, old: {spec: {kubernetesVersion: v1.34.3}}, quiet: imageTag}
- {name: patch-down, old: {spec: {kubernetesVersion: v1.35.4}}, quiet: imageTag}
- {name: minors-skipped, old: {components: {karmadaAPIServer: {imageTag: v1.31.3}}}, error: karmadaAPIServer.imageTag, says: "to 1.35 (the default)"}
- {name: minors-skipped-in-one-edit, old: {spec: {kubernetesVersion: v1.31.3}}, spec: {kubernetesVersion: v1.33.4}, error: spec.kubernetesVersion, says: go to 1.32 first}
- {name: kubernetes-downgraded, old: {}, components: {karmadaAPIServer: {imageTag: v1.34.3}}, error: karmadaAPIServer.imageTag, says: goes back}
- {name: from-an-unnamed-tag, old: {components: {karmadaAPIServer: {imageTag: nightly}}}, spec: {kubernetesVersion: v1.31.3}, ok: true}
- {name: etcd-minor-skipped, old: {components: {etcd: {local: {imageTag: 3.4.13-0}}}}, error: etcd.local.imageTag, says: go to 3.5 first}
- {name: etcd-downgraded, old: {}, components: {etcd: {local: {imageTag: 3.5.26-0}}}, error: etcd.local.imageTag, says: etcdctl downgrade}
- {name: etcd-from-an-early-patch, old: {components: {etcd: {local: {imageTag: 3.5.16-0}}}}, warning: etcd.local.imageTag, says: 3.5.26 or later}
- {name: etcd-from-a-late-patch, old: {components: {etcd: {local: {imageTag: 3.5.26-0}}}}, quiet: imageTag}
- {name: karmada-minor-skipped, old: {spec: {karmadaVersion: v1.13.10}}, spec: {karmadaVersion: v1.15.9}, warning: karmadaVersion, says: go to 1.14 first}
- {name: karmada-downgraded, old: {}, spec: {karmadaVersion: v1.17.5}, warning: karmadaVersion, says: no procedure}
- {name: karmada-one-up, old: {spec: {karmadaVersion: v1.17.5}}, quiet: imageTag}
