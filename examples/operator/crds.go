package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/karmadagen/karmadagen/api/v1alpha1"
	"github.com/karmadagen/karmadagen/apiserver"
)

// crdsFor gives those of the spec's crdTarball, or else those that --crds has for its release.
func (r *Reconciler) crdsFor(ctx context.Context, k *v1alpha1.Karmada) ([]*unstructured.Unstructured, error) {
	if tarball := k.Spec.CRDTarball; tarball != nil && tarball.HTTPSource != nil {
		return r.cachedCRDs(ctx, tarball)
	}
	tag, best := k.Settings(v1alpha1.ComponentControllerManager).ImageTag, ""
	for release := range r.CRDs {
		// Of v1.18 and v1.18.2 the longer counts, and v1.1 is neither.
		if rest, starts := strings.CutPrefix(tag+".", release); starts && strings.IndexAny(rest, ".-@") == 0 {
			best = max(best, release)
		}
	}
	if r.CRDs[best] == nil && len(r.CRDs) > 0 {
		return nil, refuse("NoCRDs", "the operator's --crds has none for Karmada %s: add them there, or set spec.crdTarball", tag)
	}
	return r.CRDs[best], nil
}

func (r *Reconciler) cachedCRDs(ctx context.Context, tarball *v1alpha1.CRDTarball) ([]*unstructured.Unstructured, error) {
	source, policy := tarball.HTTPSource, *tarball.CRDDownloadPolicy
	proxy := cmp.Or(source.Proxy, &v1alpha1.ProxyConfig{}).ProxyURL
	key := [3]string{source.URL, proxy, string(policy)}
	type outcome struct {
		crds []*unstructured.Unstructured
		err  error
	}
	if cached, found := r.Downloads.Get(key); found {
		return cached.(outcome).crds, cached.(outcome).err
	}
	crds, err := r.download(ctx, source.URL, proxy)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // The URL may hold a password or a signature.
	}
	// A rollout reconciles every second, so even a failure and the policy Always are remembered for a while.
	lifetime := 5 * time.Minute
	if err != nil {
		err = refuse("NoCRDs", "spec.crdTarball: %w", err)
	} else if policy == v1alpha1.DownloadIfNotPresent {
		lifetime = 365 * 24 * time.Hour
	}
	r.Downloads.Add(key, outcome{crds: crds, err: err}, lifetime)
	return crds, err
}

// download dials only the hosts of --crd-hosts, since a tenant could otherwise have the operator ask any server.
func (r *Reconciler) download(ctx context.Context, address, proxy string) ([]*unstructured.Unstructured, error) {
	// The transport calls this before each request, and so also for every redirect.
	route := func(request *http.Request) (through *url.URL, err error) {
		hops := []*url.URL{request.URL}
		if proxy == "" {
			through, err = http.ProxyFromEnvironment(request)
		} else if through, err = url.ParseRequestURI(proxy); err == nil {
			hops = append(hops, through)
		}
		for _, hop := range hops {
			if !slices.Contains(r.CRDHosts, hop.Host) {
				return nil, fmt.Errorf("the operator's --crd-hosts does not allow %q: add it there, or take crdTarball out of the spec", hop.Host)
			}
		}
		return through, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	downloader := http.Client{Timeout: 30 * time.Second, Transport: &http.Transport{Proxy: route, DisableKeepAlives: true}}
	response, err := downloader.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the download gave the status %d", response.StatusCode)
	}
	return apiserver.DecodeCRDs(response.Body)
}

// readCRDs collects the CRDs of an unpacked release.
func readCRDs(folder fs.FS) ([]*unstructured.Unstructured, error) {
	var crds []*unstructured.Unstructured
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		// Patches look like CRDs, and a mounted volume repeats its files under "..".
		case entry.IsDir() && (entry.Name() == "patches" || strings.HasPrefix(entry.Name(), "..")):
			return fs.SkipDir
		case entry.IsDir() || path.Ext(name) != ".yaml":
			return nil
		}
		data, err := fs.ReadFile(folder, name)
		if err != nil {
			return err
		}
		found, err := v1alpha1.DecodeObjects(data, "CustomResourceDefinition")
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		crds = append(crds, found...)
		return nil
	})
	if err == nil && len(crds) == 0 {
		err = errors.New("no .yaml file in it holds a CRD")
	}
	return crds, err
}
