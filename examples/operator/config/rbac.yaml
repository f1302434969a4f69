apiVersion: v1
kind: Namespace
metadata:
  name: karmadagen-operator
  labels: {pod-security.kubernetes.io/enforce: restricted}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: karmadagen-operator
  namespace: karmadagen-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: karmadagen-operator
rules:
# Update is for the finalizer.
- apiGroups: [operator.karmada.io]
  resources: [karmadas]
  verbs: [get, list, watch, update]
# Some clusters ask for finalizers before they accept a controller reference.
- apiGroups: [operator.karmada.io]
  resources: [karmadas/status, karmadas/finalizers]
  verbs: [update]
# Delete is for the kubeconfigs of components that are turned off.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update, delete]
# Update is for dropping a field that a backup tool holds too, which an apply alone would leave.
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch, create, patch, update, delete]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: [get, list, watch, create, patch, update, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, update, delete]
- apiGroups: [batch]
  resources: [cronjobs]
  verbs: [get, list, watch, create, patch, update, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies]
  verbs: [get, list, watch, create, patch, update, delete]
# To resize, repair and restore a local etcd.
- apiGroups: [""]
  resources: [configmaps]
  verbs: [list, watch, create, patch]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, delete]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [list, create, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list, create, patch]
- apiGroups: [storage.k8s.io]
  resources: [storageclasses]
  verbs: [list]
# Nodes give a node port its address, and events say why a pod does not run.
- apiGroups: [""]
  resources: [nodes, events]
  verbs: [list]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: karmadagen-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: karmadagen-operator}
subjects:
- {kind: ServiceAccount, name: karmadagen-operator, namespace: karmadagen-operator}
---
# For leader election.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: karmadagen-operator
  namespace: karmadagen-operator
rules:
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [get, create, update]
- apiGroups: [""]
  resources: [events]
  verbs: [create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: karmadagen-operator
  namespace: karmadagen-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: karmadagen-operator}
subjects:
- {kind: ServiceAccount, name: karmadagen-operator, namespace: karmadagen-operator}
