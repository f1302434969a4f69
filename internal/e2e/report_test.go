//go:build linux

package e2e

import "fmt"

// report logs what a person would look at first. cluster/test knows its lines by the name of this file.
func (ns *namespace) report() {
	ns.t.Log(ns.kubectl(nil, "get pods,pvc,jobs -o wide").stdout, ns.kubectl(nil, "events --types=Warning").stdout)
	for _, pod := range ns.pods("") {
		if pod.DeletionTimestamp == nil && (!isReady(pod) || restarts(pod) > 0) {
			// After a restart, the cause is in the log of the run before.
			logs := ns.kubectl(nil, fmt.Sprint("logs --all-containers --ignore-errors --tail=8 --previous=", restarts(pod) > 0), pod.Name).stdout
			ns.t.Logf("%s, after %d restarts: %s\n%s", pod.Name, restarts(pod), lastExit(pod).Message, logs)
		}
	}
}
