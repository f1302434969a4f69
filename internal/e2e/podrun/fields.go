//go:build linux

package podrun

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// These lists name every field that is emulated or safe to ignore. A path
// covers all below it, lists add nothing to a path, and "path=value" accepts
// one value only. Listing what is accepted means that fields added to the API
// later are refused too.
var (
	serviceFields = strings.Fields(`
		selector publishNotReadyAddresses clusterIP=None clusterIPs=None sessionAffinity=None
		type=ClusterIP type=NodePort type=LoadBalancer
		ports.name ports.port ports.targetPort ports.protocol=TCP ports.appProtocol ports.nodePort
		loadBalancerClass loadBalancerSourceRanges externalTrafficPolicy internalTrafficPolicy
		ipFamilyPolicy=SingleStack ipFamilyPolicy=PreferDualStack`)

	deploymentFields = slices.Concat(workloadFields, strings.Fields(`
		strategy.type=Recreate strategy.type=RollingUpdate strategy.rollingUpdate progressDeadlineSeconds`))

	statefulSetFields = slices.Concat(workloadFields, strings.Fields(`
		serviceName podManagementPolicy=Parallel podManagementPolicy=OrderedReady
		updateStrategy.type=OnDelete updateStrategy.type=RollingUpdate updateStrategy.rollingUpdate.partition=0
		persistentVolumeClaimRetentionPolicy.whenDeleted persistentVolumeClaimRetentionPolicy.whenScaled=Retain`),
		under("volumeClaimTemplates", strings.Fields(`
			apiVersion kind metadata status
			spec.accessModes spec.resources spec.selector spec.storageClassName spec.volumeMode=Filesystem`)))

	workloadFields = slices.Concat(
		strings.Fields(`replicas selector revisionHistoryLimit minReadySeconds template.metadata`),
		under("template.spec", podFields))

	podFields = slices.Concat(strings.Fields(`
		affinity tolerations nodeSelector topologySpreadConstraints schedulerName
		priority priorityClassName preemptionPolicy imagePullSecrets serviceAccountName
		automountServiceAccountToken=false enableServiceLinks=false
		restartPolicy=Always dnsPolicy=ClusterFirst terminationGracePeriodSeconds`),
		under("securityContext", strings.Fields(`
			runAsUser runAsGroup runAsNonRoot supplementalGroups fsGroup fsGroupChangePolicy seccompProfile`)),
		under("volumes", strings.Fields(`
			name secret configMap emptyDir
			projected.defaultMode projected.sources.secret projected.sources.configMap
			hostPath.path hostPath.type= hostPath.type=Directory hostPath.type=DirectoryOrCreate`)),
		under("containers", containerFields))

	containerFields = slices.Concat(strings.Fields(`
		name image imagePullPolicy command args resources terminationMessagePath terminationMessagePolicy
		ports.name ports.containerPort ports.protocol=TCP
		volumeMounts.name volumeMounts.mountPath volumeMounts.readOnly volumeMounts.subPath
		env.name env.value env.valueFrom.secretKeyRef env.valueFrom.fieldRef.apiVersion=v1`),
		under("env.valueFrom.fieldRef", strings.Fields(`
			fieldPath=metadata.name fieldPath=metadata.namespace fieldPath=status.podIP`)),
		under("securityContext", strings.Fields(`
			runAsUser runAsGroup runAsNonRoot readOnlyRootFilesystem allowPrivilegeEscalation
			capabilities privileged=false seccompProfile`)),
		under("startupProbe", probeFields), under("livenessProbe", probeFields), under("readinessProbe", probeFields))

	probeFields = strings.Fields(`
		httpGet.path httpGet.port httpGet.scheme=HTTP httpGet.scheme=HTTPS tcpSocket.port
		initialDelaySeconds periodSeconds timeoutSeconds successThreshold failureThreshold`)
)

func under(parent string, fields []string) []string {
	paths := make([]string, len(fields))
	for i, field := range fields {
		paths[i] = parent + "." + field
	}
	return paths
}

// checkFields refuses a spec that sets anything outside accepted.
func checkFields(spec any, accepted []string) error {
	tree, err := runtime.DefaultUnstructuredConverter.ToUnstructured(spec)
	if err != nil {
		return err
	}
	refused := refusedFields("spec", tree, under("spec", accepted))
	if len(refused) > 0 {
		slices.Sort(refused)
		return fmt.Errorf("not emulated: %s", strings.Join(slices.Compact(refused), ", "))
	}
	return nil
}

func refusedFields(path string, node any, accepted []string) (refused []string) {
	if node == nil || slices.Contains(accepted, path) {
		return nil
	}
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			refused = append(refused, refusedFields(path, item, accepted)...)
		}
	case map[string]any:
		if !slices.ContainsFunc(accepted, func(field string) bool { return strings.HasPrefix(field, path+".") }) {
			return []string{path}
		}
		for name, child := range node {
			refused = append(refused, refusedFields(path+"."+name, child, accepted)...)
		}
	default:
		if setting := fmt.Sprintf("%s=%v", path, node); !slices.Contains(accepted, setting) {
			return []string{setting}
		}
	}
	return refused
}
