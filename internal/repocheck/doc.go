// Package repocheck tests the repository itself: its exported API, its layers,
// its purity and its docs.
package repocheck
