package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/karmadagen/karmadagen"
)

// contents says what a plane's folder holds. A folder keeps to one sort, or a
// render of the Secrets would remove the workloads, and the reverse.
type contents string

const (
	contentsHost    contents = "host objects"
	contentsKarmada contents = "Karmada objects"
	contentsSecrets contents = "Secrets"
)

// header is the first line of every file, and the only sign that a file is
// ours. It holds the file's name, so that a copy which someone made is not.
func header(name string, holds contents) string {
	return fmt.Sprintf("# karmadagen wrote %s among the %s. Do not edit it.\n", name, holds)
}

var headerPattern = regexp.MustCompile(`^# karmadagen wrote (\S+) among the ([\w ]+)\. Do not edit it\.\n`)

func fileNames(objects []karmadagen.Object, home string) []string {
	names := make([]string, len(objects))
	for i, object := range objects {
		parts := []string{strings.ToLower(object.GetObjectKind().GroupVersionKind().Kind), object.GetName()}
		if namespace := object.GetNamespace(); namespace != "" && namespace != home {
			parts = append(parts, namespace)
		}
		// Roles have colons in their names, which Windows does not allow.
		names[i] = strings.NewReplacer(":", "-", "/", "-", `\`, "-").Replace(strings.Join(parts, "_")) + ".yaml"
	}
	return names
}

func kustomization(files []string, holds contents) []byte {
	text := "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"
	if holds == contentsSecrets {
		// The root Secret must be stored first. For other objects, kustomize's own order is sound.
		text += "sortOptions:\n  order: fifo\n"
	}
	text += "resources:\n"
	for _, file := range files {
		text += "- " + file + "\n"
	}
	return []byte(text)
}

// writeFolders returns the results that it has written.
func (r *render) writeFolders(in *invocation, results []rendered) (written []rendered) {
	holds := contentsHost
	if r.onlySecrets {
		holds = contentsSecrets
	} else if r.target == targetKarmada {
		holds = contentsKarmada
	}
	change, err := beginChange(r.outDir, holds == contentsSecrets)
	if err != nil {
		in.fileError(r.outDir, err)
		return nil
	}
	defer change.close()
	for _, result := range results {
		folder := planeFolder{change: change, name: result.spec.id(), holds: holds}
		if holds == contentsSecrets {
			folder.read = r.held.secretsAndLeftovers(result.spec)
		}
		edits, refusal := folder.plan(result)
		if refusal != nil {
			in.error(result.spec, "--out-dir "+r.outDir+": "+refusal.Error())
			continue
		}
		if err := folder.stage(edits); err != nil {
			in.fileError(r.outDir, err)
			return nil
		}
		written = append(written, result)
	}
	if in.stopped() {
		return nil
	}
	if err := change.commit(); err != nil {
		in.fileError(r.outDir, err)
		return nil
	}
	return written
}
