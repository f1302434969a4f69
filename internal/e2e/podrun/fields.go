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
// one value only, or all that start so if it ends in "*". Listing what is accepted means that fields added to the API
// later are refused too.
var (
	serviceFields = strings.Fields(`
		selector publishNotReadyAddresses clusterIP=None clusterIPs=None sessionAffinity=None
		type=ClusterIP type=NodePort type=LoadBalancer
		ports.name ports.port ports.targetPort ports.protocol=TCP ports.appProtocol ports.nodePort
		loadBalancerClass loadBalancerSourceRanges externalTrafficPolicy internalTrafficPolicy
		allocateLoadBalancerNodePorts healthCheckNodePort ipFamilyPolicy=SingleStack ipFamilyPolicy=PreferDualStack`)

	deploymentFields = slices.Concat(workloadFields, strings.Fields(`
		strategy.type=Recreate strategy.type=RollingUpdate strategy.rollingUpdate progressDeadlineSeconds`))

	statefulSetFields = slices.Concat(workloadFields, strings.Fields(`
		serviceName podManagementPolicy=Parallel podManagementPolicy=OrderedReady
		updateStrategy.type=OnDelete updateStrategy.type=RollingUpdate
		updateStrategy.rollingUpdate.partition updateStrategy.rollingUpdate.maxUnavailable=1
		persistentVolumeClaimRetentionPolicy.whenDeleted persistentVolumeClaimRetentionPolicy.whenScaled=Retain`),
		under("volumeClaimTemplates", slices.Concat(strings.Fields(`apiVersion kind metadata status`), under("spec", claimFields))))

	claimFields = strings.Fields(`accessModes resources selector storageClassName volumeMode=Filesystem`)

	cronJobFields = slices.Concat(strings.Fields(`
		schedule timeZone suspend concurrencyPolicy startingDeadlineSeconds successfulJobsHistoryLimit failedJobsHistoryLimit
		jobTemplate.metadata`),
		under("jobTemplate.spec", jobFields))

	jobFields = slices.Concat(strings.Fields(`
		backoffLimit activeDeadlineSeconds ttlSecondsAfterFinished selector manualSelector=false suspend=false
		parallelism=1 completions=1 completionMode=NonIndexed podReplacementPolicy
		template.metadata template.spec.restartPolicy`),
		under("template.spec", podFields))

	policyFields = strings.Fields(`podSelector policyTypes=Ingress ingress.from ingress.ports.port ingress.ports.protocol=TCP`)

	workloadFields = slices.Concat(
		strings.Fields(`replicas selector revisionHistoryLimit minReadySeconds template.metadata`),
		under("template.spec", podFields))

	podFields = slices.Concat(strings.Fields(`
		affinity tolerations nodeSelector topologySpreadConstraints schedulerName
		priority priorityClassName preemptionPolicy imagePullSecrets serviceAccountName serviceAccount
		automountServiceAccountToken enableServiceLinks=false
		restartPolicy=Always dnsPolicy=ClusterFirst terminationGracePeriodSeconds`),
		under("securityContext", strings.Fields(`
			runAsUser runAsGroup runAsNonRoot supplementalGroups fsGroup fsGroupChangePolicy seccompProfile`)),
		under("volumes", strings.Fields(`
			name secret configMap emptyDir persistentVolumeClaim
			projected.defaultMode projected.sources.secret projected.sources.configMap
			hostPath.path hostPath.type= hostPath.type=Directory hostPath.type=DirectoryOrCreate`)),
		under("containers", containerFields), under("initContainers", containerFields), []string{"initContainers.restartPolicy=Always"})

	containerFields = slices.Concat(strings.Fields(`
		name image imagePullPolicy command args resources terminationMessagePath terminationMessagePolicy
		ports.name ports.containerPort ports.protocol=TCP
		volumeMounts.name volumeMounts.mountPath volumeMounts.readOnly volumeMounts.subPath volumeMounts.subPathExpr
		envFrom env.name env.value env.valueFrom.secretKeyRef env.valueFrom.configMapKeyRef
		env.valueFrom.resourceFieldRef.resource env.valueFrom.resourceFieldRef.divisor env.valueFrom.fieldRef.apiVersion=v1`),
		under("env.valueFrom.fieldRef", strings.Fields(`
			fieldPath=metadata.name fieldPath=metadata.namespace fieldPath=metadata.uid fieldPath=status.podIP
			fieldPath=metadata.labels[* fieldPath=metadata.annotations[* fieldPath=spec.serviceAccountName`)),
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
		setting := fmt.Sprintf("%s=%v", path, node)
		allows := func(field string) bool {
			start, open := strings.CutSuffix(field, "*")
			return field == setting || open && strings.HasPrefix(setting, start)
		}
		if !slices.ContainsFunc(accepted, allows) {
			return []string{setting}
		}
	}
	return refused
}
