// Package e2e boots rendered control planes on real binaries. Run it with
// .ci/e2e, which installs them and sets KARMADAGEN_BIN.
package e2e
