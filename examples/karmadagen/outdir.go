package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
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

func (r *render) writeFolders(in *invocation, specs []*spec, results []rendered) {
	holds := contentsHost
	if r.onlySecrets {
		holds = contentsSecrets
	} else if r.target == targetKarmada {
		holds = contentsKarmada
	}
	change, err := beginChange(r.outDir, holds == contentsSecrets)
	if err != nil {
		in.fileError(r.outDir, err)
		return
	}
	defer change.close()
	for i, s := range specs {
		if err := (planeFolder{change: change, name: s.id(), holds: holds}).stage(results[i]); err != nil {
			in.error(s, "--out-dir "+r.outDir+": "+err.Error())
		}
	}
	if in.errors == 0 {
		in.fileError(r.outDir, change.commit())
	}
}

// planeFolder is NAMESPACE/NAME under --out-dir. The folder of a plane that is
// not rendered is never touched: to remove it would have its plane pruned.
type planeFolder struct {
	change *folderChange
	name   string
	holds  contents
}

func (f planeFolder) stage(result rendered) error {
	ours, err := f.ourFiles()
	if err != nil {
		return err
	}
	if result.newCA && len(ours) > 0 {
		return fmt.Errorf("%s holds Secrets already, whose root CA a new one would overwrite: pass that folder with --existing", f.name)
	}
	if err := f.checkKustomization(ours); err != nil {
		return err
	}
	output, err := io.ReadAll(result.output.reader())
	if err != nil {
		return err
	}
	// Marshal quotes all text of several lines, so only its own markers start a line.
	documents := bytes.Split(append([]byte("\n"), bytes.TrimSuffix(output, []byte("\n"))...), []byte("\n---\n"))[1:]
	documents = append(documents, bytes.TrimSuffix(kustomization(result.files, f.holds), []byte("\n")))
	for i, name := range append(slices.Clone(result.files), kustomizationFile) {
		content := slices.Concat([]byte(header(name, f.holds)), documents[i], []byte("\n"))
		old, isOurs := ours[name]
		delete(ours, name)
		switch file := path.Join(f.name, name); {
		case !isOurs && f.change.exists(file):
			return fmt.Errorf("%s was not written by karmadagen, and would be overwritten: move it", file)
		case !bytes.Equal(old, content):
			if err := f.change.write(file, content); err != nil {
				return err
			}
		}
	}
	for name := range ours {
		f.change.remove(path.Join(f.name, name))
	}
	return nil
}

// ourFiles reads the files that an earlier render wrote.
func (f planeFolder) ourFiles() (map[string][]byte, error) {
	entries, err := fs.ReadDir(f.change.root.FS(), f.name)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	ours := map[string][]byte{}
	for _, entry := range entries {
		if !entry.Type().IsRegular() || path.Ext(entry.Name()) != ".yaml" {
			continue
		}
		content, err := f.change.root.ReadFile(path.Join(f.name, entry.Name()))
		if err != nil {
			return nil, err
		}
		// Git on Windows changes the line ends.
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		for _, holds := range []contents{contentsHost, contentsKarmada, contentsSecrets} {
			switch {
			case !bytes.HasPrefix(content, []byte(header(entry.Name(), holds))):
			case holds != f.holds:
				return nil, fmt.Errorf("%s holds the %s: give the %s another --out-dir", f.name, holds, f.holds)
			default:
				ours[entry.Name()] = content
			}
		}
	}
	return ours, nil
}

// checkKustomization refuses to overwrite a patch or a resource that someone added.
func (f planeFolder) checkKustomization(ours map[string][]byte) error {
	written := header(kustomizationFile, f.holds) + string(kustomization(nil, f.holds))
	for line := range strings.Lines(string(ours[kustomizationFile])) {
		file, listed := strings.CutPrefix(strings.TrimSpace(line), "- ")
		generated := listed && strings.Contains(file, "_") && (ours[file] != nil || !f.change.exists(path.Join(f.name, file)))
		if !generated && !strings.Contains(written, strings.TrimSpace(line)) {
			return fmt.Errorf("%s was edited, and the edit would be lost: "+
				"move it to a kustomization of your own, with this folder as a resource", path.Join(f.name, kustomizationFile))
		}
	}
	return nil
}
