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

type certs struct{}

func (certs) declare(*flag.FlagSet) {}

func (certs) check(in *invocation) error {
	if len(in.existing) == 0 {
		return errors.New("name the Secrets with --existing")
	}
	return nil
}

func (certs) run(in *invocation) {
	secrets := listedSecrets(in)
	if in.errors > 0 {
		return
	}
	table := tabwriter.NewWriter(in.stdout, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i := range cells {
			cells[i] = cmp.Or(oneLine(cells[i]), "-")
		}
		_, _ = fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	row("SECRET", "KEY", "SUBJECT", "ISSUER", "EXPIRES", "RENEWAL", "STATE", "NAMES")
	rows := 0
	for _, secret := range secrets {
		for _, c := range pki.Inspect(&secret) {
			rows++
			row(path.Join(secret.Namespace, secret.Name), c.Key, c.Subject, c.Issuer,
				c.NotAfter.Format(time.DateOnly), c.RenewAt.Format(time.DateOnly), state(c, in.now), strings.Join(c.Names, ","))
		}
	}
	if rows == 0 {
		in.error(nil, strings.Join(in.existing, ", ")+": no Secret with a certificate was found")
	} else if err := table.Flush(); err != nil {
		in.error(nil, "writing the output: "+err.Error())
	}
}

// listedSecrets are all of --existing or, given specs, just theirs.
func listedSecrets(in *invocation) (secrets []corev1.Secret) {
	index, _ := in.secrets()
	if len(in.files) == 0 {
		for _, copies := range index {
			secrets = append(secrets, copies...)
		}
	}
	for _, s := range in.specs(in.files) {
		secrets = append(secrets, index.of(s)...)
	}
	slices.SortStableFunc(secrets, func(a, b corev1.Secret) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return secrets
}

func state(c pki.Certificate, now time.Time) string {
	switch {
	case now.After(c.NotAfter):
		return "expired"
	case now.Before(c.NotBefore):
		return "early"
	case !now.Before(c.RenewAt):
		return "due"
	}
	return "ok"
}
