package validation_test

import (
	"fmt"

	"github.com/karmadagen/karmadagen/validation"
)

func ExampleAcceptEtcdEndpoints() {
	urls, warnings, errs := validation.AcceptEtcdEndpoints([]string{" HTTPS://Etcd.example.com:2379/", "https://b.example.com:2380"}, nil)
	fmt.Println(urls, errs)
	fmt.Println(warnings[0])
	// Output:
	// [https://etcd.example.com:2379 https://b.example.com:2380] []
	// endpoints[1]: 2380 is usually etcd's peer or metrics port, which an API server cannot use; clients connect to 2379
}
