package kubecheck

import (
	"math"
	"regexp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// pageSize keeps out exponents, which can take minutes to round.
var pageSize = regexp.MustCompile(`^[0-9]{1,10}([KMG]i|[kMG])?$`)

// Resources checks a container's requests and limits.
func (c *Checker) Resources(at *field.Path, r corev1.ResourceRequirements) {
	var basic, huge bool
	for _, side := range []struct {
		name string
		list corev1.ResourceList
	}{{"limits", r.Limits}, {"requests", r.Requests}} {
		for _, name := range SortedKeys(side.list) {
			at, amount := at.Child(side.name).Key(string(name)), side.list[name]
			if math.IsInf(amount.AsApproximateFloat64(), 0) {
				c.Refuse(at, "is absurdly large")
				return // to compare it would take minutes
			}
			c.resource(at, string(name), amount)
			basic = basic || name == corev1.ResourceCPU || name == corev1.ResourceMemory
			huge = huge || isHugePages(string(name))
		}
	}
	for _, name := range SortedKeys(r.Requests) {
		at, request := at.Child("requests").Key(string(name)), r.Requests[name]
		limit, limited := r.Limits[name]
		exact := isExtended(string(name)) || isHugePages(string(name))
		if exact && (!limited || request.Cmp(limit) != 0) {
			c.Add(field.Invalid(at, request.String(), "cannot be overcommitted: set an equal limit"))
		} else if limited && request.Cmp(limit) > 0 {
			c.Add(field.Invalid(at, request.String(), "must not exceed the limit of "+limit.String()))
		}
	}
	if huge && !basic {
		c.Refuse(at, "huge pages need a cpu or memory entry too")
	}
	if len(r.Claims) > 0 {
		c.Refuse(at.Child("claims"), "the pod has no resource claims to name: remove it")
	}
}

func isHugePages(name string) bool { return strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) }

func isExtended(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix)
}

func (c *Checker) resource(at *field.Path, name string, amount resource.Quantity) {
	c.Format(at, name, content.IsLabelKey)
	if amount.Sign() < 0 {
		c.Add(field.Invalid(at, amount.String(), "must not be negative"))
	}
	switch {
	case isHugePages(name):
		var size resource.Quantity
		if text := strings.TrimPrefix(name, corev1.ResourceHugePagesPrefix); pageSize.MatchString(text) {
			size = resource.MustParse(text)
		}
		if size.Value() <= 0 || amount.Value()%size.Value() != 0 {
			c.Add(field.Invalid(at, amount.String(), "must be a multiple of the page size in its name, as in hugepages-2Mi"))
		}
	case isExtended(name):
		if strings.HasPrefix(name, corev1.DefaultResourceRequestsPrefix) || amount.MilliValue()%1000 != 0 {
			c.Add(field.Invalid(at, amount.String(), "an extended resource takes a whole number, and no name that starts with requests."))
		}
	case !strings.Contains(name, "/"):
		OneOf(c, at, name, "cpu", "memory", "ephemeral-storage")
	}
}

// BudgetAmount checks one side of a disruption budget.
func (c *Checker) BudgetAmount(at *field.Path, amount intstr.IntOrString) {
	if amount.Type == intstr.Int {
		c.Range(at, int64(amount.IntVal), 0, math.MaxInt32)
		return
	}
	digits, isPercent := strings.CutSuffix(amount.StrVal, "%")
	if n, err := strconv.ParseUint(digits, 10, 8); !isPercent || err != nil || n > 100 {
		c.Add(field.Invalid(at, amount.StrVal, "must be a number without quotes, or a percentage from 0% to 100%"))
	}
}
