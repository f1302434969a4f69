# Scheduler estimators. cases.yaml explains the format.

- name: two-estimators
  spec:
    schedulerEstimators:
    - {cluster: member1, kubeconfigSecretRef: {name: members, key: one}}
    - {cluster: 2nd, kubeconfigSecretRef: {name: members, namespace: tenant-a}, replicas: 2}
  quiet: schedulerEstimators
- {name: estimator-for-nobody, spec: {schedulerEstimators: [{kubeconfigSecretRef: {name: a}}]}, error: "[0].cluster", says: member's name}
- {name: estimator-without-kubeconfig, spec: {schedulerEstimators: [{cluster: a}]}, error: "[0].kubeconfigSecretRef.name", says: set it}
- name: estimator-with-a-bad-name
  spec: {schedulerEstimators: [{cluster: eu.west, kubeconfigSecretRef: {name: a}}]}
  error: schedulerEstimators[0].cluster
  says: lower-case letters
- name: estimator-twice
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a}}, {cluster: a, kubeconfigSecretRef: {name: b}}]}
  error: schedulerEstimators[1].cluster
  says: already has an estimator
- name: estimator-with-the-longest-name
  spec: {schedulerEstimators: [{cluster: a123456789b123456789c123456789d123456789, kubeconfigSecretRef: {name: a}}]}
  ok: true
- name: estimator-with-too-long-a-name
  spec: {schedulerEstimators: [{cluster: a123456789b123456789c123456789d123456789e, kubeconfigSecretRef: {name: a}}]}
  error: schedulerEstimators[0].cluster
  says: longer than 63
- name: estimators-kubeconfig-elsewhere
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a, namespace: other}}]}
  error: kubeconfigSecretRef.namespace
  says: its own namespace
- name: estimators-key-is-a-path
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a, key: ../a}}]}
  error: kubeconfigSecretRef.key
  says: alphanumeric
- name: estimators-kubeconfig-under-a-generated-name
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: demo-karmada-estimator-a-cert}}]}
  error: schedulerEstimators[0].kubeconfigSecretRef.name
  says: would overwrite yours
- name: estimators-common-settings
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a}, replicas: -1}]}
  error: schedulerEstimators[0].replicas
  says: must be from 0
- name: estimators-selector
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a}, labels: {karmadagen/cluster: b}}]}
  error: schedulerEstimators[0].labels
  says: part of the selector
- name: estimators-port
  spec: {schedulerEstimators: [{cluster: a, kubeconfigSecretRef: {name: a}, extraArgs: {server-port: "9000"}}]}
  error: schedulerEstimators[0].extraArgs[server-port]
  says: must open port 10352
