// Package karmadagen turns a Karmada spec into a whole control plane, as typed
// objects: Secrets, Services and workloads for the host cluster, and the
// registrations that go inside the new API server.
//
// A spec that it accepts boots, a spec that it refuses is told why, and a render
// never destroys anything. [Render] reads no clock, randomness, file or network
// and keeps no state: equal inputs give equal bytes, and goroutines may call it
// at once.
//
// Start here unless you need only a part. A controller calls [Render], sends the
// requests of [Writes] stage by stage, waits with [Ready], and reports what
// [Diagnose] finds. A pipeline calls [Render], then [Diff] or [Marshal].
//
// The packages validation, pki, etcd and apiserver are usable on their own.
package karmadagen
