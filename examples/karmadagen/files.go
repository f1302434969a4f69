package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/karmadagen/karmadagen/internal/decode"
)

// maxFile bounds what is read whole. --existing is read in pieces, and has no such limit.
const maxFile = decode.MaxObjectDocument

const kustomizationFile = "kustomization.yaml"

func displayName(file string) string {
	if file == "-" {
		return "(standard input)"
	}
	return file
}

// filesOf returns the files that one word of a file flag stands for. found says
// that the user did not name them one by one: the word is a folder or a pattern.
func (in *invocation) filesOf(word string) (files []string, found bool, err error) {
	info, err := os.Stat(word)
	if word == "-" || err == nil && !info.IsDir() {
		return []string{word}, false, nil
	}
	matches := []string{word}
	if err != nil {
		// Windows' shells, and quotes in any other, leave a pattern to the program.
		matches, _ = filepath.Glob(word)
	}
	if len(matches) == 0 {
		return nil, false, err
	}
	for _, match := range matches {
		more := []string{match}
		if info, err := os.Stat(match); err == nil && info.IsDir() {
			in.readFolder = true
			more, err = in.filesIn(match)
			if err != nil {
				return nil, true, err
			}
		}
		files = append(files, more...)
	}
	if len(files) == 0 {
		return nil, true, errors.New("holds no .yaml, .yml or .json file" + in.recursionHint())
	}
	return files, true, nil
}

func (in *invocation) recursionHint() string {
	if in.recursive {
		return ""
	}
	return "; -R also reads the folders inside"
}

// filesIn lists a folder's manifests by name. As kubectl does, it follows no link to a folder.
func (in *invocation) filesIn(folder string) (files []string, err error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := filepath.Join(folder, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."), isKustomization(name):
		case entry.IsDir() && in.recursive:
			inside, err := in.filesIn(name)
			if err != nil {
				return nil, err
			}
			files = append(files, inside...)
		case !entry.IsDir() && isManifest(name):
			files = append(files, name)
		}
	}
	return files, nil
}

func isManifest(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func isKustomization(name string) bool {
	return filepath.Base(name) == kustomizationFile || filepath.Base(name) == "kustomization.yml"
}

func (in *invocation) open(file string) (io.ReadCloser, error) {
	if file == "-" {
		return io.NopCloser(in.stdin), nil
	}
	return os.Open(file)
}

func (in *invocation) read(file string) ([]byte, error) {
	content, err := in.open(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	data, err := io.ReadAll(io.LimitReader(content, maxFile+1))
	if len(data) > maxFile {
		return nil, fmt.Errorf("is larger than %d MiB", maxFile>>20)
	}
	return data, err
}

// fileError reports each line of an error under the file's name.
func (in *invocation) fileError(file string, err error) {
	if err == nil {
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == file {
		err = pathErr.Err
	}
	for line := range strings.SplitSeq(err.Error(), "\n") {
		in.error(nil, displayName(file)+": "+line)
	}
}
