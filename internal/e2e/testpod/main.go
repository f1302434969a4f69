// Testpod is what the end-to-end tests run inside the cluster, beside the control planes.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"path"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

func main() {
	gateway := flag.String("gateway", "", "serve a proxy at this `address`, through which the tests reach pods and Services")
	listen := flag.String("listen", "", "review tokens at this `address`, as the sidecar of the authentication-webhook example does")
	knock := flag.String("knock", "", "print those of these comma-separated `addresses` that take a connection")
	site := flag.String("site", "", "serve the files of this `folder` by their last names, under its tls.crt, as an OIDC provider does")
	flag.Parse()
	switch {
	case *site != "":
		serve := func(w http.ResponseWriter, r *http.Request) {
			http.ServeFile(w, r, path.Join(*site, path.Base(r.URL.Path)))
		}
		log.Fatal(http.ListenAndServeTLS(":8443", *site+"/tls.crt", *site+"/tls.key", http.HandlerFunc(serve)))
	case *gateway != "":
		log.Fatal(http.ListenAndServe(*gateway, http.HandlerFunc(tunnel)))
	case *listen != "":
		log.Fatal(http.ListenAndServe(*listen, http.HandlerFunc(reviewToken)))
	}
	for address := range strings.SplitSeq(*knock, ",") {
		if conn, err := net.DialTimeout("tcp", address, 2*time.Second); err == nil {
			fmt.Println(address)
			_ = conn.Close()
		}
	}
}

// tunnel answers a CONNECT request. It dials once, so that it hides no failure from the client.
func tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.Error(w, "only CONNECT is served", http.StatusMethodNotAllowed)
		return
	}
	server, err := dialFromNextPort(r.Context(), r.Host)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = server.Close() }()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = client.Close() }()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

var dials atomic.Uint32

// dialFromNextPort takes the ports in turn, where Linux would soon take one again. A node may track a connection that was reset as
// open for five more minutes. A new one from the same port then goes to the same pod, and hangs if that pod is gone.
func dialFromNextPort(ctx context.Context, address string) (net.Conn, error) {
	const firstPort, ports = 10000, 55000
	for {
		dialer := net.Dialer{LocalAddr: &net.TCPAddr{Port: firstPort + int(dials.Add(1)%ports)}}
		if conn, err := dialer.DialContext(ctx, "tcp", address); !errors.Is(err, syscall.EADDRINUSE) {
			return conn, err
		}
	}
}

func reviewToken(w http.ResponseWriter, r *http.Request) {
	var review struct{ Spec struct{ Token string } }
	known := json.NewDecoder(r.Body).Decode(&review) == nil && review.Spec.Token == "open-sesame"
	_, _ = fmt.Fprintf(w, `{"apiVersion": "authentication.k8s.io/v1", "kind": "TokenReview",
		"status": {"authenticated": %t, "user": {"username": "webhook-user"}}}`, known)
}
