// Package e2e boots rendered control planes on the Kubernetes cluster that
// KUBECONFIG names. Run it with .ci/e2e, which starts one.
package e2e
