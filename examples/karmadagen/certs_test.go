package main

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
)

func TestCerts(t *testing.T) {
	secrets, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime)
	table, _ := tool(t, 0, secrets, "certs", "--existing", "-", "--now=2030-10-01T00:00:00Z")
	contains(t, strings.Join(strings.Fields(table), " "),
		"tenant-a/demo-karmada-admin-config karmada.config CN=system:admin,O=system:masters CN=karmada 2031-01-01 2030-09-01 due -",
		"ca.crt CN=karmada CN=karmada 2039-12-30 2036-08-30 ok", "demo-karmada-webhook.tenant-a.svc")
	tool(t, 1, secrets, "certs", "--existing", "-", "-f", "../specs/shared-etcd.yaml")
}

func TestCertsForAlerts(t *testing.T) {
	secrets, _ := tool(t, 0, "", "render", "--init", "-f", localSpec, someTime)
	for _, tc := range []struct {
		now, state, says string
		code             int
	}{
		{now: "2029-12-01T00:00:00Z", state: "early", says: "karmada.config: is not valid before 2029-12-31", code: 1},
		{now: "2030-08-01T00:00:00Z", state: "ok"},
		{now: "2030-10-01T00:00:00Z", state: "due", says: "karmada.config: is due for renewal, and expires on 2031-01-01", code: 1},
		{now: "2031-02-01T00:00:00Z", state: "expired", says: "karmada.config: expired on 2031-01-01", code: 1},
	} {
		stdout, stderr := tool(t, tc.code, secrets, "certs", "--check", "-ojson", "--existing", "-", "--now", tc.now)
		contains(t, stderr, tc.says)
		var listed []map[string]any
		if err := json.Unmarshal([]byte(stdout), &listed); err != nil {
			t.Fatal(err)
		}
		admin := listed[0]
		if admin["secret"] != "demo-karmada-admin-config" || admin["notAfter"] != "2031-01-01T00:00:00Z" || admin["state"] != tc.state {
			t.Errorf("at %s: %v", tc.now, admin)
		}
	}
	_, stderr := tool(t, 1, secrets, "certs", "--check", "--existing", "-", someTime, "-f", localSpec, file(t, named("other", "")))
	contains(t, stderr, "tenant-a/other: the Secret tenant-a/other-karmada-cert is not in --existing")
}

func TestATimeAheadOfTheClockDrawsAWarning(t *testing.T) {
	for years, want := range map[int]bool{-1: false, 1: true} {
		_, stderr := tool(t, 0, "", "render", "--init", "-f", localSpec, "--now", time.Now().AddDate(years, 0, 0).Format(time.RFC3339))
		if strings.Contains(stderr, "--now: is ahead") != want {
			t.Errorf("%d years: %s", years, stderr)
		}
	}
}
