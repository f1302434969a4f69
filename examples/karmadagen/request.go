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
		options := metav1.NewPreconditionDeleteOptions(string(write.Object.GetUID()))
		options.PropagationPolicy = new(metav1.DeletePropagationBackground)
		body, err = json.Marshal(options)
		return request{method: http.MethodDelete, path: object, body: body}, err
	}
	force := "&force=" + strconv.FormatBool(write.Force)
	return request{method: http.MethodPatch, path: object + asUs + force, contentType: string(types.ApplyYAMLPatchType), body: body}, err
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
