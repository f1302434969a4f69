//go:build linux

package podrun

import (
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	Main(m, map[string]func(){"inspector": runInspector, "greeter": runGreeter, "task": runTask})
}

// runGreeter is a sidecar that answers on the pod's loopback with its arguments.
func runGreeter() {
	log.Fatal(http.ListenAndServe("127.0.0.1:9090", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, strings.Join(os.Args, " "))
	})))
}

// runTask performs the operation that its arguments name, prints the result and exits.
func runTask() {
	result, err := inspect(os.Args[1], os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}

// runInspector serves /OPERATION?arg=..., so that a test can act from inside a pod.
func runInspector() {
	fmt.Println("inspector started")
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/client" {
			client, _, _ := net.SplitHostPort(r.RemoteAddr)
			_, _ = fmt.Fprint(w, client)
			return
		}
		result, err := inspect(r.URL.Path[1:], r.FormValue("arg"))
		if err != nil {
			w.WriteHeader(http.StatusInternalServerError)
			result = "error: " + err.Error()
		}
		_, _ = fmt.Fprint(w, result)
	})
	borrowed := httptest.NewTLSServer(nil) // For its certificate.
	secure, err := tls.Listen("tcp", ":8443", borrowed.TLS)
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(http.Serve(secure, handler)) }()
	log.Fatal(http.ListenAndServe(":8080", handler))
}

func inspect(operation, arg string) (string, error) {
	switch operation {
	case "hostname":
		return os.Hostname()
	case "args":
		return strings.Join(os.Args, " "), nil
	case "env":
		return os.Getenv(arg), nil
	case "ids":
		groups, err := os.Getgroups()
		return fmt.Sprint(os.Getuid(), os.Getgid(), groups), err
	case "read":
		content, err := os.ReadFile(arg)
		return string(content), err
	case "write":
		return "ok", os.WriteFile(arg, []byte("written"), 0o600)
	case "remove":
		return "ok", os.Remove(arg)
	case "mode":
		info, err := os.Stat(arg)
		if err != nil {
			return "", err
		}
		return info.Mode().String(), nil
	case "listen":
		listener, err := net.Listen("tcp", arg)
		if err != nil {
			return "", err
		}
		return "ok", listener.Close()
	case "lookup":
		addresses, err := net.LookupHost(arg)
		slices.Sort(addresses)
		return strings.Join(addresses, " "), err
	case "reverse":
		names, err := net.LookupAddr(arg)
		return strings.Join(names, " "), err
	case "get":
		return get(nil, arg)
	case "exit":
		time.AfterFunc(50*time.Millisecond, func() { os.Exit(1) })
		return "ok", nil
	default:
		return "", fmt.Errorf("no operation %q", operation)
	}
}

// get fetches a URL on a new connection, through c if it is not nil.
func get(c *Cluster, url string) (string, error) {
	transport := &http.Transport{DisableKeepAlives: true}
	if c != nil {
		transport.DialContext = c.DialContext
	}
	response, err := (&http.Client{Transport: transport, Timeout: 30 * time.Second}).Get(url)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}
