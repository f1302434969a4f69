package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/internal/supplied"
)

// planeFolder is NAMESPACE/NAME under --out-dir. The folder of a plane that is
// not rendered is never touched: to remove it would have its plane pruned.
type planeFolder struct {
	change *folderChange
	name   string
	holds  contents
	// read are the plane's Secrets in --existing.
	read []corev1.Secret
}

// edit gives a file of a plane's folder a new content. Without one, it removes the file.
type edit struct {
	name    string
	content []byte
}

// plan lists what must change, in the order of the output, and changes nothing.
func (f planeFolder) plan(result rendered) (edits []edit, err error) {
	ours, err := f.ourFiles()
	if err != nil {
		return nil, err
	}
	if err := f.checkKustomization(ours); err != nil {
		return nil, err
	}
	output, err := io.ReadAll(result.output.reader())
	if err != nil {
		return nil, err
	}
	// Marshal quotes all text of several lines, so only its own markers start a line.
	documents := bytes.Split(append([]byte("\n"), bytes.TrimSuffix(output, []byte("\n"))...), []byte("\n---\n"))[1:]
	documents = append(documents, bytes.TrimSuffix(kustomization(result.files, f.holds), []byte("\n")))
	names := append(slices.Clone(result.files), kustomizationFile)
	for i, name := range names {
		content := slices.Concat([]byte(header(name, f.holds)), documents[i], []byte("\n"))
		switch file := path.Join(f.name, name); {
		case ours[name] == nil && f.change.exists(file):
			return nil, fmt.Errorf("%s was not written by karmadagen, and would be overwritten: move it", file)
		case !bytes.Equal(ours[name], content):
			edits = append(edits, edit{name: name, content: content})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ours)) {
		if !slices.Contains(names, name) {
			edits = append(edits, edit{name: name})
		}
	}
	for _, next := range edits {
		if err := f.checkKeysWereRead(next, ours[next.name]); err != nil {
			return nil, err
		}
	}
	return edits, nil
}

// checkKeysWereRead refuses to overwrite or remove what may be the only copy of a key.
func (f planeFolder) checkKeysWereRead(next edit, old []byte) error {
	if f.holds != contentsSecrets || old == nil || bytes.HasPrefix(old, []byte(header(kustomizationFile, f.holds))) {
		return nil
	}
	file := path.Join(f.name, next.name)
	lost, err := secretsIn(old)
	if err != nil {
		return fmt.Errorf("%s cannot be read, and may hold keys that would be lost: move it", file)
	}
	kept, _ := secretsIn(next.content) // A file that is removed keeps none.
	known := map[string]bool{}
	for _, secret := range slices.Concat(f.read, kept) {
		for _, value := range supplied.Data(&secret) {
			known[string(value)] = true
		}
	}
	for _, secret := range lost {
		for _, key := range slices.Sorted(maps.Keys(secret.Data)) {
			if public := slices.Contains([]string{".crt", ".pub", ".json"}, path.Ext(key)); !public && !known[string(secret.Data[key])] {
				return fmt.Errorf("%s holds a %s that is not in --existing, and would be lost: "+
					"apply that file and export again, or name that file with --existing", file, key)
			}
		}
	}
	return nil
}

func secretsIn(file []byte) ([]corev1.Secret, error) {
	objects, err := storePiece(exportPiece{text: file})
	return secretsAmong(objects), err
}

func (f planeFolder) stage(edits []edit) error {
	// A run that was killed may have left these. They were never output, so nothing has used their keys.
	staged, _ := fs.Glob(f.change.root.FS(), path.Join(f.name, stagedPrefix+"*")) // Names hold nothing that is special in a pattern.
	for _, name := range staged {
		if err := f.change.root.Remove(name); err != nil {
			return err
		}
	}
	for _, next := range edits {
		if next.content == nil {
			f.change.remove(path.Join(f.name, next.name))
		} else if err := f.change.write(path.Join(f.name, next.name), next.content); err != nil {
			return err
		}
	}
	return nil
}

// ourFiles reads the files that an earlier render wrote. Among them are those that an interrupted run of format 2 hid.
func (f planeFolder) ourFiles() (map[string][]byte, error) {
	entries, err := fs.ReadDir(f.change.root.FS(), f.name)
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	ours := map[string][]byte{}
	for _, entry := range entries {
		name := entry.Name()
		hidden := strings.HasPrefix(name, hiddenPrefix)
		if !entry.Type().IsRegular() || strings.HasPrefix(name, stagedPrefix) || !hidden && path.Ext(name) != ".yaml" {
			continue
		}
		content, err := f.change.root.ReadFile(path.Join(f.name, name))
		if err != nil {
			return nil, err
		}
		// Git on Windows changes the line ends.
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		switch mark := headerPattern.FindSubmatch(content); {
		case mark == nil, !hidden && string(mark[1]) != name:
		case contents(mark[2]) != f.holds:
			return nil, fmt.Errorf("%s holds the %s: give the %s another --out-dir", f.name, mark[2], f.holds)
		default:
			ours[name] = content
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
