package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/karmadagen/karmadagen/pki"
)

const formatTable = "table"

// The states of a certificate.
const (
	stateOK      = "ok"
	stateEarly   = "early"
	stateDue     = "due"
	stateExpired = "expired"
)

type certs struct {
	format string
	alert  bool
}

// listedCertificate is a row of the table, and an element of the JSON.
type listedCertificate struct {
	Namespace string    `json:"namespace"`
	Secret    string    `json:"secret"`
	Key       string    `json:"key"`
	Subject   string    `json:"subject"`
	Issuer    string    `json:"issuer"`
	Names     []string  `json:"names"`
	NotBefore time.Time `json:"notBefore"`
	NotAfter  time.Time `json:"notAfter"`
	RenewAt   time.Time `json:"renewAt"`
	State     string    `json:"state"`
}

func (c *certs) declare(flags *flag.FlagSet) {
	flags.StringVar(&c.format, "o", formatTable, "the format: `table|json`")
	flags.BoolVar(&c.alert, "check", false, "exit with 1 if a certificate is due, expired or not yet valid")
}

func (c *certs) check(in *invocation) error {
	switch {
	case len(in.existing) == 0:
		return errors.New("name the Secrets with --existing")
	case c.format != formatTable && c.format != formatJSON:
		return errors.New("-o must be table or json")
	}
	return nil
}

func (c *certs) run(in *invocation) {
	held, _ := in.cluster()
	specs := in.specs(in.files)
	if in.errors > 0 {
		return
	}
	var listed []listedCertificate
	for _, secret := range listedSecrets(held, specs) {
		for _, cert := range pki.Inspect(&secret) {
			listed = append(listed, listedCertificate{
				Namespace: secret.Namespace, Secret: secret.Name, Key: cert.Key,
				Subject: cert.Subject, Issuer: cert.Issuer, Names: append([]string{}, cert.Names...),
				NotBefore: cert.NotBefore, NotAfter: cert.NotAfter, RenewAt: cert.RenewAt.UTC(), State: state(cert, in.now),
			})
		}
	}
	switch {
	case len(listed) == 0:
		in.error(nil, in.existing.String()+": no Secret with a certificate was found")
		return
	case c.format == formatJSON:
		in.printJSON(listed)
	default:
		printCertificates(in, listed)
	}
	if c.alert {
		alert(in, held, specs, listed)
	}
}

func printCertificates(in *invocation, listed []listedCertificate) {
	table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i := range cells {
			cells[i] = cmp.Or(oneLine(cells[i]), "-")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("SECRET", "KEY", "SUBJECT", "ISSUER", "EXPIRES", "RENEWAL", "STATE", "NAMES")
	for _, cert := range listed {
		row(path.Join(cert.Namespace, cert.Secret), cert.Key, cert.Subject, cert.Issuer,
			cert.NotAfter.Format(time.DateOnly), cert.RenewAt.Format(time.DateOnly), cert.State, strings.Join(cert.Names, ","))
	}
	in.outputError(table.Flush())
}

func alert(in *invocation, held *cluster, specs []*spec, listed []listedCertificate) {
	for _, cert := range listed {
		at, end := path.Join(cert.Namespace, cert.Secret)+": "+cert.Key, cert.NotAfter.Format(time.DateOnly)
		switch cert.State {
		case stateDue:
			in.error(nil, at+": is due for renewal, and expires on "+end)
		case stateEarly:
			in.error(nil, at+": is not valid before "+cert.NotBefore.Format(time.RFC3339)+": one of the two clocks is wrong")
		case stateExpired:
			in.error(nil, at+": expired on "+end)
		}
	}
	// A plane that the export missed must not pass for a healthy one.
	for _, s := range specs {
		if root := rootSlot(s); len(held.called(root.Namespace(), root.Name())) == 0 {
			in.error(s, fmt.Sprintf("the Secret %s is not in --existing, so its certificates cannot be checked", root))
		}
	}
}

// listedSecrets are all of --existing or, given specs, just theirs.
func listedSecrets(held *cluster, specs []*spec) (secrets []corev1.Secret) {
	if len(specs) == 0 {
		return secretsAmong(slices.Clone(held.sorted))
	}
	for _, s := range specs {
		secrets = append(secrets, held.secrets(s)...)
	}
	slices.SortStableFunc(secrets, func(a, b corev1.Secret) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return secrets
}

func state(cert pki.Certificate, now time.Time) string {
	switch {
	case now.After(cert.NotAfter):
		return stateExpired
	case now.Before(cert.NotBefore):
		return stateEarly
	case !now.Before(cert.RenewAt):
		return stateDue
	}
	return stateOK
}
