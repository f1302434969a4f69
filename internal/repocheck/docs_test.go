package repocheck

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
)

var (
	snippet = regexp.MustCompile("(?ms)^```(go|yaml)\n(.*?)^```")
	link    = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

// TestSnippets holds Go to be part of a test that runs, and YAML to be a spec that renders.
func TestSnippets(t *testing.T) {
	var tested []string
	for _, name := range files(t, "_test.go") {
		tested = append(tested, squeeze(read(name)))
	}
	for _, name := range files(t, ".md") {
		for _, match := range snippet.FindAllStringSubmatch(read(name), -1) {
			language, code := match[1], match[2]
			if language == "go" {
				if !slices.ContainsFunc(tested, func(test string) bool { return strings.Contains(test, squeeze(code)) }) {
					t.Errorf("%s: no test has this code:\n%s", name, code)
				}
				continue
			}
			if strings.HasPrefix(code, "apiVersion: v1\n") {
				continue // The end-to-end tests apply these.
			}
			if !strings.Contains(code, "apiVersion:") {
				code = "apiVersion: " + v1alpha1.APIVersion + "\nkind: Karmada\nmetadata: {name: demo, namespace: tenant-a}\n" + code
			}
			specs, err := v1alpha1.Decode([]byte(code))
			if err == nil {
				_, err = karmadagen.Render(specs[0], karmadagen.Options{OmitSecrets: true})
			}
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}

func TestLinksLeadToHeadings(t *testing.T) {
	anchored, heading := regexp.MustCompile(`\]\(([^):#]*)#([^)]+)\)`), regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, name := range files(t, ".md") {
		for _, match := range anchored.FindAllStringSubmatch(read(name), -1) {
			page := name
			if match[1] != "" {
				page = path.Join(path.Dir(name), match[1])
			}
			if !slices.ContainsFunc(heading.FindAllStringSubmatch(read(page), -1), func(h []string) bool {
				return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == match[2]
			}) {
				t.Errorf("%s: %s has no heading for #%s", name, page, match[2])
			}
		}
	}
}

func TestLinks(t *testing.T) {
	for _, name := range files(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(read(name), -1) {
			if _, err := fs.Stat(repository, path.Join(path.Dir(name), match[1])); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
