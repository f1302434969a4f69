package validation

import "github.com/karmadagen/karmadagen/internal/endpoint"

func (v *verdict) externalURL() {
	if text := v.plane.Spec.Components.KarmadaAPIServer.ExternalURL; text != "" {
		if _, _, err := endpoint.Server(text); err != nil {
			v.Refuse(serverPath.Child("externalURL"), "%v", err)
		}
	}
	v.Warnings = append(v.Warnings, v.plane.CheckNodePort()...)
}
