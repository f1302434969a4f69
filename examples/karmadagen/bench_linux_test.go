package main

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/internal/fixture"
)

var (
	fleetSize   = flag.Int("planes", 300, "the size of the fleet in BenchmarkFleet")
	fleetFolder = flag.String("fleet-dir", "", "where BenchmarkFleet keeps its input between runs")
)

// BenchmarkFleet runs the tool as a process, on planes that share one external
// etcd, and reports its CPU time and its peak memory too.
func BenchmarkFleet(b *testing.B) {
	program := filepath.Join(b.TempDir(), "karmadagen")
	if output, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	folder := cmp.Or(*fleetFolder, b.TempDir())
	if _, err := os.Stat(filepath.Join(folder, "specs.yaml")); err != nil {
		writeFleet(b, folder)
	}
	for _, tc := range []struct{ name, args string }{
		{name: "first", args: "render --init"},
		{name: "live", args: "render --existing secrets.yaml"},
		{name: "live-applied", args: "render --existing applied-secrets.yaml"},
		{name: "diff", args: "diff --existing secrets.yaml others.yaml"},
	} {
		b.Run(tc.name, func(b *testing.B) {
			for b.Loop() {
				var stderr bytes.Buffer
				cmd := exec.Command(program, append(strings.Fields(tc.args), "-f", "specs.yaml", someTime)...)
				cmd.Dir, cmd.Stderr = folder, &stderr
				if err := cmd.Run(); err != nil || strings.Contains(stderr.String(), "note: ") {
					b.Fatalf("%v: %.1000s", err, &stderr)
				}
				b.ReportMetric((cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), "cpu-s")
				b.ReportMetric(float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10), "peak-MiB")
			}
		})
	}
}

// writeFleet writes the specs, and three Lists as kubectl get does: the Secrets
// after a server-side apply, the same with the copy that a client-side apply
// keeps in an annotation, and all other objects.
func writeFleet(b *testing.B, folder string) {
	secrets, applied := newList(b, folder, "secrets.yaml"), newList(b, folder, "applied-secrets.yaml")
	others := newList(b, folder, "others.yaml")
	var specs bytes.Buffer
	options := karmadagen.Options{Now: fixture.Must(time.Parse(time.RFC3339, strings.TrimPrefix(someTime, "--now=")))}
	for i := range *fleetSize {
		document := fmt.Sprintf("---\n{apiVersion: %s, kind: Karmada, metadata: {name: p%d, namespace: tenants}, spec: {components: "+
			"{etcd: {external: {endpoints: [\"http://etcd.example.com:2379\"], prefix: /tenants/p%[2]d}}}}}\n", v1alpha1.APIVersion, i)
		specs.WriteString(document)
		_, _ = rand.Read(options.Seed[:])
		for _, object := range fixture.Must(karmadagen.Render(fixture.Must(v1alpha1.Decode([]byte(document)))[0], options)).Host {
			lastApplied := fixture.Must(json.Marshal(object))
			object.SetCreationTimestamp(metav1.NewTime(options.Now))
			object.SetResourceVersion("4711")
			object.SetUID("0b5f6a0e-6c1d-4c0f-9d57-1f4d0c3a2b19")
			if !isSecret(object) {
				others(asItem(object))
				continue
			}
			secrets(asItem(object))
			metav1.SetMetaDataAnnotation(&object.(*corev1.Secret).ObjectMeta, corev1.LastAppliedConfigAnnotation, "COPY")
			applied(strings.Replace(asItem(object), " COPY\n", " |\n        "+string(lastApplied)+"\n", 1))
		}
	}
	for _, list := range []func(string){secrets, applied, others} {
		list("")
	}
	if err := os.WriteFile(filepath.Join(folder, "specs.yaml"), specs.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
}

func asItem(object karmadagen.Object) string {
	document := strings.TrimPrefix(string(fixture.Must(karmadagen.Marshal([]karmadagen.Object{object}))), "---\n")
	return "- " + strings.ReplaceAll(strings.TrimSuffix(document, "\n"), "\n", "\n  ") + "\n"
}

// newList returns a function that adds an item to a List in a file. No item ends the List.
func newList(b *testing.B, folder, name string) func(item string) {
	file := fixture.Must(os.Create(filepath.Join(folder, name)))
	list := bufio.NewWriter(file)
	_, _ = list.WriteString("apiVersion: v1\nitems:\n")
	return func(item string) {
		_, _ = list.WriteString(cmp.Or(item, "kind: List\nmetadata:\n  resourceVersion: \"\"\n"))
		if item != "" {
			return
		}
		if err := cmp.Or(list.Flush(), file.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
