// Package podrun runs Deployments and StatefulSets in tests, with their exact
// commands, volumes, variables, security contexts, probes and Service names,
// but with no kubelet and no container runtime. It needs Linux 5.12 or later,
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
//     service-account token and no Service variables.
//   - Probes ignore their delays, periods, time-outs and thresholds. A failing
//     startup or liveness probe restarts nothing, but [Cluster.WaitReady] waits
//     for each to pass once.
//   - A rolling Deployment starts all its new pods at once. A pod has at most
//     ten seconds to obey SIGTERM.
//   - Services are TCP proxies: a backend sees the node's address, and a Service
//     with no ready pod resets connections instead of refusing them. NodePort
//     and LoadBalancer Services have only their cluster address.
//   - DNS serves A, AAAA and PTR records, with no caching.
package podrun
