package diff

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/karmadagen/karmadagen/internal/plane"
	"github.com/karmadagen/karmadagen/internal/release"
)

const anyValue = "(any)"

// serverDefaults are what an API server puts into fields that were left out, as
// fmt prints it. A key is a field's name, after its parent's where that matters.
var serverDefaults = map[string]string{
	// Workloads.
	"spec.replicas": "1", "revisionHistoryLimit": "10", "progressDeadlineSeconds": "600",
	"strategy.type": "RollingUpdate", "strategy.rollingUpdate": "map[maxSurge:25% maxUnavailable:25%]",
	"updateStrategy.type": "RollingUpdate", "rollingUpdate.partition": "0", "rollingUpdate.maxUnavailable": "1",
	"podManagementPolicy": "OrderedReady", "whenDeleted": "Retain", "whenScaled": "Retain", "volumeMode": "Filesystem",
	"volumeClaimTemplates.apiVersion": "v1", "volumeClaimTemplates.kind": "PersistentVolumeClaim",
	"concurrencyPolicy": "Allow", "suspend": "false", "successfulJobsHistoryLimit": "3", "failedJobsHistoryLimit": "1",

	// Pods.
	"spec.restartPolicy": "Always", "dnsPolicy": "ClusterFirst", "schedulerName": "default-scheduler",
	"terminationGracePeriodSeconds": "30", "spec.securityContext": "map[]",
	"terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File", "ports.protocol": "TCP",
	"fieldRef.apiVersion": "v1", "fileKeyRef.optional": "false",
	"timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3",
	"httpGet.scheme": "HTTP", "httpGet.path": "/", "grpc.service": "",

	// Volumes.
	"volumes.emptyDir": "map[]", "defaultMode": "420", "hostPath.type": "", "serviceAccountToken.expirationSeconds": "3600",
	"iscsi.iscsiInterface": "default", "rbd.pool": "rbd", "rbd.user": "admin", "rbd.keyring": "/etc/ceph/keyring",
	"azureDisk.cachingMode": "ReadWrite", "azureDisk.kind": "Shared", "azureDisk.fsType": "ext4", "azureDisk.readOnly": "false",
	"scaleIO.storageMode": "ThinProvisioned", "scaleIO.fsType": "xfs",

	// Services.
	"spec.type": "ClusterIP", "clusterIP": anyValue, "clusterIPs": anyValue, "ipFamilies": anyValue, "ipFamilyPolicy": anyValue,
	"ports.nodePort": anyValue, "healthCheckNodePort": anyValue, "sessionAffinity": "None",
	"internalTrafficPolicy": "Cluster", "externalTrafficPolicy": "Cluster", "allocateLoadBalancerNodePorts": "true",

	// Registrations.
	"spec.finalizers": "[kubernetes]", "subjects.apiGroup": "rbac.authorization.k8s.io",
	"webhooks.matchPolicy": "Equivalent", "webhooks.reinvocationPolicy": "Never", "webhooks.failurePolicy": "Fail",
	"webhooks.timeoutSeconds": "10", "webhooks.namespaceSelector": "map[]", "webhooks.objectSelector": "map[]", "rules.scope": "*",
	"conversion.strategy": "None", "names.singular": anyValue, "names.listKind": anyValue, "service.port": "443",

	".type": "Opaque",

	// Not defaults, but added by etcd's steps, or by the GitOps tool that applies a render.
	"labels.kustomize.toolkit.fluxcd.io/name": anyValue, "labels.kustomize.toolkit.fluxcd.io/namespace": anyValue,
	"annotations.argocd.argoproj.io/tracking-id": anyValue,
	"annotations." + plane.EtcdHeldAnnotation:    anyValue, "annotations." + plane.EtcdRestoredAnnotation: anyValue,
}

// isServerDefault reports whether a field that was left out would get this value anyway.
func isServerDefault(at fieldPath, value any, siblings map[string]any) bool {
	parent, name := at.lastNames()
	switch {
	case name == "imagePullPolicy":
		return sameValue(value, defaultPullPolicy(siblings["image"]))
	case parent == "image" && name == "pullPolicy":
		return sameValue(value, defaultPullPolicy(siblings["reference"]))
	case parent == "rollingUpdate" && strings.HasPrefix(at.String(), "spec.strategy."):
		return value == "25%" // A StatefulSet has a field of the same name, with another default.
	case parent == "data":
		return strings.HasPrefix(name, "jws-kubeconfig-") // A controller signs cluster-info.
	}
	usual, known := serverDefaults[parent+"."+name]
	if !known {
		usual, known = serverDefaults[name]
	}
	return known && (usual == anyValue || usual == fmt.Sprint(value))
}

// isRounded reports whether live is the wanted amount of a resource, rounded up to thousandths as an API server does.
func isRounded(at fieldPath, wanted, live any) bool {
	text, isText := wanted.(string)
	if parent, _ := at.lastNames(); !isText || parent != "requests" && parent != "limits" {
		return false
	}
	amount, err := resource.ParseQuantity(text)
	amount.RoundUp(resource.Milli)
	return err == nil && sameValue(amount.String(), live)
}

func defaultPullPolicy(reference any) string {
	image, _ := reference.(string)
	_, version := release.SplitImage(image)
	if tag, _, _ := strings.Cut(version, "@"); tag == "latest" || tag == "" {
		return string(corev1.PullAlways)
	}
	return string(corev1.PullIfNotPresent)
}
