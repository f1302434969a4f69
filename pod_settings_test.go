package karmadagen_test

import "maps"

func init() {
	maps.Copy(samples, map[string]sample{
		"env":                      {value: "[{name: A, value: b}]"},
		"envFrom":                  {value: "[{secretRef: {name: a}}]"},
		"initContainers":           {value: "[{name: a, image: a}]"},
		"serviceAccountName":       {value: "a"},
		"loadBalancerSourceRanges": {value: "[192.0.2.0/24]", beside: "serviceType: LoadBalancer"},
		"externalTrafficPolicy":    {value: "Local", beside: "serviceType: NodePort"},
	})
}
