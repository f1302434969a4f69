package kubecheck

import (
	"math"
	"net/netip"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Strategy checks a Deployment's.
func (c *Checker) Strategy(at *field.Path, strategy *appsv1.DeploymentStrategy) {
	OneOf(c, at.Child("type"), strategy.Type, "", appsv1.RollingUpdateDeploymentStrategyType, appsv1.RecreateDeploymentStrategyType)
	rolling, at := strategy.RollingUpdate, at.Child("rollingUpdate")
	if rolling == nil {
		return
	}
	if strategy.Type == appsv1.RecreateDeploymentStrategyType {
		c.Refuse(at, "has no meaning with the type Recreate: remove one of the two")
	}
	if rolling.MaxUnavailable != nil {
		c.BudgetAmount(at.Child("maxUnavailable"), *rolling.MaxUnavailable)
	}
	if surge := rolling.MaxSurge; surge != nil && surge.Type == intstr.String {
		c.Format(at.Child("maxSurge"), surge.StrVal, validation.IsValidPercent)
	} else if surge != nil {
		c.Range(at.Child("maxSurge"), int64(surge.IntVal), 0, math.MaxInt32)
	}
	if isNone(rolling.MaxUnavailable) && isNone(rolling.MaxSurge) {
		c.Refuse(at, "maxSurge and maxUnavailable are both 0, so no pod could be replaced: raise one")
	}
}

func isNone(amount *intstr.IntOrString) bool {
	scaled, err := intstr.GetScaledValueFromIntOrPercent(amount, 100, true)
	return err == nil && scaled == 0
}

// HostAliases checks a pod's.
func (c *Checker) HostAliases(at *field.Path, aliases []corev1.HostAlias) {
	seen := map[string]bool{}
	for i, alias := range aliases {
		c.address(at.Index(i).Child("ip"), alias.IP)
		c.unique(at.Index(i).Child("ip"), alias.IP, seen) // A server-side apply tells them apart by it.
		for j, name := range alias.Hostnames {
			c.Format(at.Index(i).Child("hostnames").Index(j), name, content.IsDNS1123Subdomain)
		}
	}
}

// DNSConfig checks a pod's, whose policy is the default.
func (c *Checker) DNSConfig(at *field.Path, config *corev1.PodDNSConfig) {
	const mostServers, mostSearches, longestSearches = 3, 32, 2048
	if len(config.Nameservers) > mostServers {
		c.Add(field.TooMany(at.Child("nameservers"), len(config.Nameservers), mostServers))
	}
	for i, server := range config.Nameservers {
		c.address(at.Child("nameservers").Index(i), server)
	}
	if len(config.Searches) > mostSearches || len(strings.Join(config.Searches, " ")) > longestSearches {
		c.Refuse(at.Child("searches"), "takes at most %d domains, of %d characters in all", mostSearches, longestSearches)
	}
	for i, domain := range config.Searches {
		if domain != "." {
			c.Format(at.Child("searches").Index(i), strings.TrimSuffix(domain, "."), validation.IsDNS1123SubdomainWithUnderscore)
		}
	}
	for i, option := range config.Options {
		c.Require(at.Child("options").Index(i).Child("name"), option.Name)
	}
}

func (c *Checker) address(at *field.Path, text string) {
	if address, err := netip.ParseAddr(text); err != nil || address.Zone() != "" {
		c.Add(field.Invalid(at, text, "must be an IP address, such as 192.0.2.1"))
	}
}
