package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/karmadagen/karmadagen"
	"github.com/karmadagen/karmadagen/etcd"
)

// request is one HTTP request. A body is JSON, unless contentType says otherwise.
type request struct {
	method, path, contentType string
	body                      []byte
}

func requestFor(write karmadagen.Write) (request, error) {
	collection := collectionPath(write.Object.GroupVersionKind(), write.Namespace)
	object, asUs := collection+"/"+url.PathEscape(write.Name), "?fieldManager="+fieldManager
	body, err := write.Object.MarshalJSON()
	switch write.Action {
	case karmadagen.ActionCreate:
		return request{method: http.MethodPost, path: collection + asUs, body: body}, err
	case karmadagen.ActionUpdate:
		return request{method: http.MethodPut, path: object + asUs, body: body}, err
	case karmadagen.ActionDelete:
		return deletion(write.Object, write.Namespace, metav1.DeletePropagationBackground)
	}
	force := "&force=" + strconv.FormatBool(write.Force)
	return request{method: http.MethodPatch, path: object + asUs + force, contentType: string(types.ApplyYAMLPatchType), body: body}, err
}

// deletion names the UID, without which a repeat would delete the replacement.
func deletion(object karmadagen.Object, namespace string, policy metav1.DeletionPropagation) (request, error) {
	options := metav1.NewPreconditionDeleteOptions(string(object.GetUID()))
	options.PropagationPolicy = &policy
	body, err := json.Marshal(options)
	path := collectionPath(object.GetObjectKind().GroupVersionKind(), namespace) + "/" + url.PathEscape(object.GetName())
	return request{method: http.MethodDelete, path: path, body: body}, err
}

func deletionFor(step etcd.Step) (request, error) {
	if step.Action == etcd.ActionOrphan {
		return deletion(step.Object, step.Object.GetNamespace(), metav1.DeletePropagationOrphan)
	}
	return deletion(step.Object, step.Object.GetNamespace(), metav1.DeletePropagationBackground)
}

func collectionPath(kind schema.GroupVersionKind, namespace string) string {
	prefix := "/apis/" + kind.GroupVersion().String()
	if kind.Group == "" {
		prefix = "/api/" + kind.Version
	}
	if namespace != "" {
		prefix += "/namespaces/" + namespace
	}
	return prefix + "/" + resourceOf(kind).Resource
}

func resourceOf(kind schema.GroupVersionKind) schema.GroupResource {
	plural, _ := meta.UnsafeGuessKindToResource(kind) // The guess is right for every kind that a control plane has.
	return plural.GroupResource()
}
