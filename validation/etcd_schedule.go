package validation

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// cronField is one of the five in a CronJob's schedule.
type cronField struct {
	name        string
	least, most int
	// words stand for the numbers from least on.
	words []string
}

var (
	cronFields = []cronField{
		{name: "minute", most: 59},
		{name: "hour", most: 23},
		{name: "day of the month", least: 1, most: 31},
		{name: "month", least: 1, most: 12, words: strings.Fields("jan feb mar apr may jun jul aug sep oct nov dec")},
		{name: "day of the week", most: 6, words: strings.Fields("sun mon tue wed thu fri sat")},
	}
	cronWords = []string{"@yearly", "@annually", "@monthly", "@weekly", "@daily", "@midnight", "@hourly"}
)

// schedule refuses what an API server would refuse in a CronJob.
func (v *verdict) schedule(at *field.Path, text string) {
	if !v.Require(at, text) || slices.Contains(cronWords, text) {
		return
	}
	if period, repeats := strings.CutPrefix(text, "@every "); repeats {
		if length, err := time.ParseDuration(period); err != nil || length < time.Minute {
			v.Add(field.Invalid(at, text, "needs a period of a minute or more, as in @every 6h"))
		}
		return
	}
	parts := strings.Fields(text)
	if len(parts) != len(cronFields) || strings.Contains(text, "TZ") {
		v.Add(field.Invalid(at, text,
			`must be five fields with no time zone, as in "30 2 * * *", or one of `+strings.Join(cronWords, ", ")))
		return
	}
	for i, part := range parts {
		rule := cronFields[i]
		if slices.ContainsFunc(strings.Split(part, ","), func(item string) bool { return !rule.accepts(item) }) {
			v.Add(field.Invalid(at, text,
				fmt.Sprintf("the %s must be *, or numbers or ranges from %d to %d, each with an optional /STEP", rule.name, rule.least,
					rule.most)))
		}
	}
}

// accepts judges one item of a list.
func (rule cronField) accepts(item string) bool {
	span, stepText, stepped := strings.Cut(item, "/")
	if step, err := strconv.Atoi(stepText); stepped && (err != nil || step < 1) {
		return false
	}
	if span == "*" || span == "?" {
		return true
	}
	from, to, ranged := strings.Cut(span, "-")
	if !ranged {
		to = from
	}
	return rule.least <= rule.number(from) && rule.number(from) <= rule.number(to) && rule.number(to) <= rule.most
}

// number is -1 for what is neither a number nor one of the field's words.
func (rule cronField) number(text string) int {
	if i := slices.Index(rule.words, strings.ToLower(text)); i >= 0 {
		return rule.least + i
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n
	}
	return -1
}
