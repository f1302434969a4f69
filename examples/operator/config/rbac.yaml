apiVersion: v1
kind: Namespace
metadata:
  name: karmadagen-operator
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
- apiGroups: [operator.karmada.io]
  resources: [karmadas]
  verbs: [get, list, watch]
# Some clusters ask for finalizers before they accept a controller reference.
- apiGroups: [operator.karmada.io]
  resources: [karmadas/status, karmadas/finalizers]
  verbs: [update]
# No delete, and nothing on claims: not even a bug can remove a Secret or etcd's claims.
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, update]
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [apps]
  resources: [deployments, statefulsets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, delete]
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
