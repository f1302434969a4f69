// Package podrun runs Deployments, StatefulSets and Jobs in tests, with their
// exact commands, volumes, variables, security contexts, probes, Service names
// and NetworkPolicies, but with no kubelet and no container runtime.
//
// It needs Linux 5.12 or later,
// and either root or unprivileged user namespaces.
//
// [Main] moves the test binary into private network, mount and PID namespaces,
// where it plays the node. [New] adds a bridge, a DNS server and Service
// proxies there. Each pod has a network namespace on that bridge. Each
// container has mount, UTS and PID namespaces and a near-empty root, and runs a
// binary of the host in place of its image.
//
// [Cluster.Apply] fails the test on a field that is neither emulated nor listed
// below, so that a manifest cannot pass on the strength of a skipped feature.
//
// [Cluster.Follow] takes the objects from a real API server instead, so that an
// operator can drive the pods.
//
// # Differences from Kubernetes
//
//   - Seccomp profiles are accepted and not enforced.
//   - Without root only one uid is mapped. Every container then runs as the
//     owner of its files and sees uid 0, so ownership is not tested: mode 0400
//     without fsGroup wrongly works. Capabilities, privileged ports and
//     read-only mounts still apply. See [EnforcesOwnership].
//   - Scheduling fields and resources are ignored. There is one node, so pods
//     that name the same hostPath share it.
//   - Images default to root and set no variables but PATH and HOME. Pods get no
//     Service variables, and a service-account token only from a followed host.
//   - Probes ignore their delays, periods, time-outs and thresholds. A failing
//     startup or liveness probe restarts nothing, but [Cluster.WaitReady] waits
//     for each to pass once.
//   - A rolling Deployment starts all its new pods at once. A pod has at most
//     ten seconds to obey SIGTERM.
//   - Services are TCP proxies. A backend sees its true client, but a Service
//     with no ready pod resets connections instead of refusing them. NodePort
//     and LoadBalancer Services have only their cluster address.
//   - NetworkPolicies govern TCP ingress, and refuse a connection where most
//     plugins would let it time out. They need nftables in the kernel. The test
//     itself is the node, which always gets in: see [Pod.DialContext].
//   - A CronJob runs only through [Cluster.RunCronJob]. A Job retries at once,
//     and has no time to live.
//   - Nothing collects garbage, but a deleted workload takes its pods along.
//     A Deployment has no ReplicaSets.
//   - DNS serves A, AAAA and PTR records, with no caching.
package podrun
