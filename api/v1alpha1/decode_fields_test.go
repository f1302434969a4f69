package v1alpha1

import "github.com/karmadagen/karmadagen/internal/decode"

// jsonFields lets the tests of the schema and of the types see the fields as the decoder does.
var jsonFields = decode.JSONFields
