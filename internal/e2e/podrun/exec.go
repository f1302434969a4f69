//go:build linux

package podrun

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Exec runs a command as kubectl exec does, with the volumes, variables, user
// and network of a pod's first container, which must be running. The command
// does not see that container's processes, or what it wrote outside its volumes.
func (c *Cluster) Exec(namespace, podName string, command ...string) (stdout, stderr string, err error) {
	var guest *container
	var networkNamespace *os.File
	c.locked(func() {
		p := c.podNamed(types.NamespacedName{Namespace: namespace, Name: podName})
		if p == nil {
			return
		}
		first := p.containers[slices.IndexFunc(p.containers, func(ctr *container) bool { return ctr.role == mainRole })]
		if first.startedAt != nil {
			guest, networkNamespace = &container{pod: p, spec: first.spec.DeepCopy()}, p.link.namespace
		}
	})
	if guest == nil {
		return "", "", fmt.Errorf("pod %s/%s is not running", namespace, podName)
	}
	guest.spec.Command, guest.spec.Args = command, nil
	plan, err := guest.plan()
	if err != nil {
		return "", "", err
	}
	plan.Args = command // The kubelet expands no variables here.

	ctx, cancel := context.WithTimeout(c.ctx, c.config.ReadyTimeout)
	defer cancel()
	var output, failures bytes.Buffer
	cmd, err := guest.launch(ctx, plan, networkNamespace, &output, &failures)
	if err == nil {
		err = cmd.Wait()
	}
	return output.String(), failures.String(), err
}
