package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// report writes findings, one to a line.
type report struct {
	stderr           io.Writer
	errors, warnings int
	// observe, if set, is also told of every line.
	observe func(level string, about *spec, text string)
}

func (r *report) error(about *spec, text string) {
	r.errors++
	if about != nil {
		about.bad = true
	}
	r.line("error", about, text)
}

func (r *report) warning(about *spec, text string) {
	r.warnings++
	r.line("warning", about, text)
}

// note tells of something that was done as asked, and so is no finding.
func (r *report) note(about *spec, text string) { r.line("note", about, text) }

func (r *report) line(level string, about *spec, text string) {
	if r.observe != nil {
		r.observe(level, about, text)
	}
	if about != nil {
		text = about.String() + ": " + text
	}
	_, _ = fmt.Fprintf(r.stderr, "%s: %s\n", level, oneLine(text))
}

// oneLine keeps users' text from starting a line or steering the terminal.
func oneLine(text string) string {
	return strings.Map(func(letter rune) rune {
		if !unicode.IsPrint(letter) {
			return '?'
		}
		return letter
	}, text)
}

func (r *report) findings(about *spec, warnings []string, errs field.ErrorList) {
	for _, warning := range warnings {
		r.warning(about, warning)
	}
	for _, err := range errs {
		r.error(about, err.Error())
	}
}

func (r *report) outcome(about *spec, result outcome) {
	r.findings(about, result.warnings, nil)
	if result.err != nil {
		r.failure(about, result.err)
	}
}

// failure gives each cause of an invalid spec its own line.
func (r *report) failure(about *spec, err error) {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	if !ok || !apierrors.IsInvalid(err) {
		r.error(about, err.Error())
		return
	}
	for _, cause := range status.ErrStatus.Details.Causes {
		r.error(about, cause.Field+": "+cause.Message)
	}
}
