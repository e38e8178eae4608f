package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/gokernel/gokernel/translate"
)

// A report prints diagnostics, each once: a broken package is also a problem of all that import it.
type report struct {
	*call
	dir     string
	printed map[string]bool
	failed  bool
}

func (r *report) print(diagnostics []translate.Diagnostic) {
	for _, d := range diagnostics {
		if text := d.Format(r.dir); !r.printed[text] {
			r.printed[text] = true
			fmt.Fprintln(r.stderr, text)
		}
	}
}

func (r *report) fail(diagnostics []translate.Diagnostic) {
	r.failed = r.failed || len(diagnostics) > 0
	r.print(diagnostics)
}

// showProgress is a variable for the tests, whose output must not depend on the machine's speed.
var showProgress = func(w io.Writer, line string) { fmt.Fprintln(w, "gokernel:", line) }

// eachPackage translates the call's packages, prints their diagnostics, and visits each.
func eachPackage(ctx context.Context, c *call, visit func(*report, *translate.Package)) error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	progress := func(line string) { showProgress(c.stderr, line) }
	packages, err := translate.Packages(ctx, translate.Config{Tags: c.tags, Progress: progress}, c.args...)
	if err != nil {
		return err
	}
	r := &report{call: c, dir: dir, printed: map[string]bool{}}
	for _, p := range packages {
		r.fail(p.Diagnostics)
		r.print(p.Notes)
		visit(r, p)
	}
	if r.failed {
		return errReported
	}
	return nil
}

func generate(ctx context.Context, c *call) error {
	return eachPackage(ctx, c, func(r *report, p *translate.Package) {
		if len(p.Diagnostics) > 0 {
			return
		}
		if err := p.Write(); err != nil {
			r.failed = true
			fmt.Fprintln(c.stderr, "gokernel:", err)
		}
	})
}

func check(ctx context.Context, c *call) error {
	return eachPackage(ctx, c, func(r *report, p *translate.Package) { r.fail(p.Stale()) })
}
