package validation_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
	"github.com/karmadagen/karmadagen/validation"
)

// BenchmarkItemsAgainstFileFlags should take ten times as long for ten times the input.
func BenchmarkItemsAgainstFileFlags(b *testing.B) {
	const flag = "service-account-key-file"
	for _, n := range []int{1000, 10000} {
		k := fixture.Spec(`components: {karmadaAPIServer: {repeatedArgs: {},
			extraVolumes: [{name: a, configMap: {name: a}}], extraVolumeMounts: [{name: a, mountPath: /a}]}}`)
		settings := k.Settings(v1alpha1.ComponentAPIServer)
		source := settings.ExtraVolumes[0].ConfigMap
		for i := range n {
			name := fmt.Sprint("item", i)
			source.Items = append(source.Items, corev1.KeyToPath{Key: name, Path: "folder/" + name})
			settings.RepeatedArgs[flag] = append(settings.RepeatedArgs[flag], "/a/folder/"+name)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, errs := validation.Validate(k); len(errs) > 0 {
					b.Fatal(errs[0])
				}
			}
		})
	}
}

func TestAFileFlagMustNameWhatItsVolumeHolds(t *testing.T) {
	for file, held := range map[string]bool{
		"/a": true, "/a/b": true, "/a/b/c": true, "/a//b/./c": true, "/a/c": false, "/a/b/cd": false, "/ab": false,
	} {
		warnings, errs := validation.Validate(fixture.Spec(`components: {karmadaAPIServer: {extraArgs: {oidc-ca-file: "` + file + `"},
			extraVolumes: [{name: a, secret: {secretName: a, items: [{key: c, path: b/c}]}}],
			extraVolumeMounts: [{name: a, mountPath: /a/}]}}`))
		if got := strings.Join(append(warnings, texts(errs)...), "\n"); strings.Contains(got, "nothing is mounted") == held {
			t.Errorf("%s gives %s", file, got)
		}
	}
}

func TestAnnotationsThatKubectlCannotCopyDrawAWarning(t *testing.T) {
	for _, tc := range []struct {
		field, letter string
		count         int
		warned        bool
	}{
		{field: "annotations", letter: "a", count: 80_000},
		{field: "annotations", letter: "a", count: 90_000, warned: true},
		{field: "annotations", letter: "<", count: 21_000, warned: true},
		{field: "serviceAnnotations", letter: "a", count: 125_000},
		{field: "serviceAnnotations", letter: "a", count: 135_000, warned: true},
	} {
		text := strings.Repeat(tc.letter, tc.count)
		warnings, errs := validation.Validate(fixture.Spec(`components: {karmadaAPIServer: {` + tc.field + `: {a: "` + text + `"}}}`))
		if len(errs) > 0 || strings.Contains(strings.Join(warnings, "\n"), tc.field+": would overflow") != tc.warned {
			t.Errorf("%+v gives %v and %v", tc, warnings, errs)
		}
	}
}
