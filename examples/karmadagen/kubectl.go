package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen"
)

const (
	fieldManager = "karmadagen"
	// requestTimeout ends a request that hangs, so that it can be made again.
	requestTimeout = time.Minute
)

// final is a failure that no second try would cure.
type final struct{ error }

func (f final) Unwrap() error { return f.error }

func isFinal(err error) bool { return errors.As(err, &final{}) }

// kubectl reaches the host cluster. Objects go to it on standard input, since any user of the machine can read a command line.
type kubectl struct {
	kubeconfig, context string
	program             string
}

func (k *kubectl) declare(flags *flag.FlagSet) {
	flags.StringVar(&k.kubeconfig, "kubeconfig", "", "the `FILE` that kubectl reads for the host cluster")
	flags.StringVar(&k.context, "context", "", "the `NAME` of the kubeconfig's context, instead of its current one")
}

// check refuses an empty value, as an unset variable gives it: kubectl would pick another cluster.
func (k *kubectl) check(in *invocation) error {
	for _, name := range []string{"kubeconfig", "context"} {
		if value, given := in.given[name]; given && value == "" {
			return errors.New(dashed(name) + " is empty: name one, or leave the flag out")
		}
	}
	return nil
}

// connect finds kubectl, and lets a login plugin talk to the user before any output is captured.
func (k *kubectl) connect(in *invocation) (ok bool) {
	var err error
	if k.program, err = exec.LookPath("kubectl"); err != nil {
		in.error(nil, "kubectl is not on the PATH, and this command runs it to reach the cluster: install it")
		return false
	}
	if isTerminal(in.stderr) && !in.stdinUsed {
		const timeToLogIn = 5 * time.Minute
		ctx, cancel := context.WithTimeout(context.Background(), timeToLogIn)
		defer cancel()
		login := k.command(ctx, "get", "--raw", "/version")
		login.Stdin, login.Stderr = in.stdin, in.stderr
		err = login.Run()
	} else {
		_, err = k.run(context.Background(), nil, "get", "--raw", "/version")
	}
	if err != nil {
		in.error(nil, "the host cluster cannot be reached: "+err.Error())
	}
	return err == nil
}

func (k *kubectl) clusterFlags() (flags []string) {
	if k.kubeconfig != "" {
		flags = append(flags, "--kubeconfig="+k.kubeconfig)
	}
	if k.context != "" {
		flags = append(flags, "--context="+k.context)
	}
	return flags
}

func (k *kubectl) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, k.program, append(args, k.clusterFlags()...)...)
	cmd.SysProcAttr = endsWithParent()
	cmd.WaitDelay = time.Second // A login plugin may keep the pipes open.
	return cmd
}

func (k *kubectl) run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := k.command(ctx, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	stdout, err := cmd.Output()
	if err != nil {
		return nil, kubectlError(cmp.Or(ctx.Err(), err), stderr.String())
	}
	return stdout, nil
}

var (
	// refusals are kubectl's words for a request that the server understood, and turned down.
	refusals = regexp.MustCompile(`(?i)forbidden|is invalid|\(BadRequest\)|must be logged in|denied the request|namespaces ".*" not found`)
	// encoded matches a key in base64, which an admission webhook may quote.
	encoded = regexp.MustCompile(`(?s)-----BEGIN.*|[A-Za-z0-9+/]{64,}=*`)
	// logLine is what kubectl logs before it gives up, and says again in plain words.
	logLine = regexp.MustCompile(`(?m)^([EWI]\d{4} |Warning: ).*$`)
)

func kubectlError(exit error, stderr string) error {
	said := strings.Join(strings.Fields(encoded.ReplaceAllString(logLine.ReplaceAllString(stderr, ""), "...")), " ")
	switch {
	case said == "":
		return fmt.Errorf("kubectl: %w", exit)
	case refusals.MatchString(said):
		return final{errors.New(said)}
	}
	return errors.New(said)
}

// get lists objects. It fails as a whole, since one that is left out would pass for absent.
func (k *kubectl) get(ctx context.Context, namespace string, args ...string) ([]*unstructured.Unstructured, error) {
	output, err := k.run(ctx, nil, append([]string{"get", "--namespace=" + namespace, "--output=json", "--show-managed-fields"}, args...)...)
	if err != nil {
		return nil, err
	}
	return parseList(output)
}

func parseList(text []byte) (objects []*unstructured.Unstructured, _ error) {
	var list unstructured.UnstructuredList
	// The decoder's own message may quote the data.
	if list.UnmarshalJSON(text) != nil || !strings.HasSuffix(list.GetKind(), "List") || list.GetContinue() != "" {
		return nil, errors.New("the answer is not a whole List")
	}
	for i := range list.Items {
		objects = append(objects, &list.Items[i])
	}
	return objects, nil
}

// send carries a write out, and returns the server's reply.
func (k *kubectl) send(ctx context.Context, write karmadagen.Write) ([]byte, error) {
	request, err := requestFor(write)
	if err != nil {
		return nil, err
	}
	if write.Action == karmadagen.ActionApply {
		// kubectl has no raw form of a patch.
		return k.run(ctx, request.body, "apply", "--server-side", "--field-manager="+fieldManager, "--validate=false",
			"--force-conflicts="+strconv.FormatBool(write.Force), "--namespace="+write.Namespace, "--output=json", "--filename=-")
	}
	return k.raw(ctx, request)
}

func (k *kubectl) raw(ctx context.Context, request request) ([]byte, error) {
	verbs := map[string]string{http.MethodPost: "create", http.MethodPut: "replace", http.MethodDelete: "delete"}
	return k.run(ctx, request.body, verbs[request.method], "--raw", request.path, "--filename=-")
}
