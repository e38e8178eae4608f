// Package selftest holds the checks of "gokernel devices -test". Each runs a few kernels on a device and on the Go
// device, and compares the results bit for bit.
//
// The tool imports this package, so it cannot be built while a launcher here is out of date. Build it before changing
// a kernel's signature.
package selftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/gokernel/gokernel/runtime"
)

//go:generate go tool gokernel generate

// A Check is one line of the report.
type Check struct {
	Name    string
	variant string // that its launches must take, if any

	// job does the work, and returns the results and the error of the last Wait.
	job func(ctx context.Context, q *runtime.Queue) (results []reflect.Value, err error)
}

// ErrNotRun means that the device has no room for a check's variant, so that no program would run it there either.
var ErrNotRun = errors.New("the device cannot take this variant")

// Run returns the first difference between d and Go. It sets GOKERNEL_VARIANT.
func (c Check) Run(ctx context.Context, d *runtime.Device) error {
	devices, err := runtime.Devices()
	if err := errors.Join(err, os.Setenv("GOKERNEL_VARIANT", c.variant)); err != nil {
		return err
	}
	want, _, err := c.runOn(ctx, devices[len(devices)-1])
	if err != nil {
		return fmt.Errorf("in Go: %w", err)
	}
	got, variants, err := c.runOn(ctx, d)
	if err != nil {
		return err
	}
	for i := range want {
		if err := compare(got[i], want[i]); err != nil {
			return fmt.Errorf("result %d, %w", i+1, err)
		}
	}
	if i := slices.IndexFunc(variants, func(v string) bool { return v != c.variant }); i >= 0 && c.variant != "" {
		return fmt.Errorf("%w, and took %s", ErrNotRun, variants[i])
	}
	return nil
}

func (c Check) runOn(ctx context.Context, d *runtime.Device) (results []reflect.Value, variants []string, err error) {
	q, err := runtime.Open(runtime.On(d), runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			variants = append(variants, e.Variant)
		}
	}))
	if err != nil {
		return nil, nil, err
	}
	results, err = c.job(ctx, q)
	return results, variants, errors.Join(err, q.Close())
}

// compare takes two slices of one length. Numbers are printed in full, so two texts are the same only if the bits are,
// or both are NaN.
func compare(got, want reflect.Value) error {
	var first error
	wrong := 0
	for i := range want.Len() {
		g, w := got.Index(i), want.Index(i)
		if (g.CanInt() || g.CanUint()) && g.Equal(w) || fmt.Sprint(g) == fmt.Sprint(w) {
			continue
		}
		if wrong++; wrong == 1 {
			first = fmt.Errorf("element %d is %v, and %v in Go", i, g, w)
		}
	}
	if wrong == 0 {
		return nil
	}
	return fmt.Errorf("%w (%d of %d differ)", first, wrong, want.Len())
}
