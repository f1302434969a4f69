package main

import (
	"crypto/rand"
	"errors"
	"flag"
	"strings"
	"time"

	"github.com/karmadagen/karmadagen/pki"
)

// login is the kubeconfig command.
type login struct {
	who    pki.Identity
	server string
}

func (l *login) declare(flags *flag.FlagSet) {
	flags.StringVar(&l.who.User, "user", "", "the `NAME` to log in as")
	flags.Var((*textList)(&l.who.Groups), "group", "a `GROUP` of that user; repeatable")
	l.who.TTL = 24 * time.Hour
	flags.Func("ttl", "how long the certificate lives, as a `DURATION` such as 8h (default "+l.who.TTL.String()+")", l.setTTL)
	flags.BoolVar(&l.who.Inside, "inside", false, "dial the Service, for a client in the host cluster")
	flags.StringVar(&l.server, "server", "", "dial this `URL`, instead of the control plane's outside address")
}

// setTTL names the units in its error, since people try days.
func (l *login) setTTL(text string) (err error) {
	if l.who.TTL, err = time.ParseDuration(text); err != nil {
		return errors.New("give it in hours, minutes or seconds, such as 90m, or 168h for a week")
	}
	return nil
}

func (l *login) check(in *invocation) error {
	switch {
	case l.who.User == "":
		return errors.New("name the user with --user")
	case l.who.TTL < time.Second:
		return errors.New("--ttl must be a second or more")
	case l.who.Inside && l.server != "":
		return errors.New("--inside and --server both pick the address: keep one")
	case len(in.existing) == 0:
		return errors.New("name the control plane's Secrets with --existing")
	}
	return in.needSpecs()
}

// identityFlags puts the tool's names in place of those of the library's fields.
var identityFlags = strings.NewReplacer("Groups: ", "--group: ", "User: ", "--user: ", "TTL: ", "--ttl: ",
	"the identity's User", "--user", "each of the identity's Groups", "each --group", "the option Server", "--server")

func (l *login) run(in *invocation) {
	s, _ := in.one(in.specs(in.files), "kubeconfig")
	held, _ := in.cluster()
	if in.errors > 0 {
		return
	}
	accepted := in.accept(s)
	if accepted == nil {
		return
	}
	options := pki.Options{Now: in.now, Existing: held.secrets(s), Server: l.server}
	_, _ = rand.Read(options.Seed[:]) // it never fails
	file, err := pki.Kubeconfig(accepted, l.who, options)
	if err != nil {
		in.error(s, identityFlags.Replace(err.Error()))
		return
	}
	for _, warning := range l.who.Warnings() {
		in.warning(nil, identityFlags.Replace(warning))
	}
	in.print(string(file))
}
