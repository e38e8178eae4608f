// Package rig is what the runtime's tests share: their devices, and the search for leaked handles.
package rig

import (
	"errors"
	"fmt"
	"os"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/internal/bridge"
	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime"
	_ "github.com/gokernel/gokernel/runtime/gen1" // fills in the bridge
)

// Main runs a package's tests, and fails if they leak a handle.
//
// It gives PoCL two devices, and has the second deny that it shares the host's memory, so that the copies that a GPU
// needs are tested without one.
func Main(m *testing.M) int {
	if err := os.Setenv("POCL_DEVICES", "pthread pthread"); err != nil {
		fmt.Println(err)
		return 1
	}
	names, devices := bridge.OpenCL()
	if len(devices) == 0 {
		fmt.Println("FAIL: these tests need an OpenCL device:", strings.Join(runtime.Diagnose(), "; "))
		return 1
	}
	for i := 1; i < len(devices); i++ {
		if names[i] == names[i-1] {
			devices[i].DenySharedMemory()
		}
	}
	return Audit(m)
}

// Audit is Main without its devices, for tests that take the one of GOKERNEL_DEVICE.
func Audit(m *testing.M) int {
	cl.Track(true)
	code := m.Run()
	if err := Leaks(); err != nil {
		fmt.Println("FAIL:", err)
		return 1
	}
	return code
}

// Leaks returns an error with the origin of each handle that outlives its use. It gives cleanups and abandoned
// kernels time to end.
func Leaks() (err error) {
	var leaked []string
	for deadline := time.Now().Add(20 * time.Second); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		_, devices := bridge.OpenCL()
		for _, d := range devices {
			err = errors.Join(err, d.Trim())
		}
		if leaked = slices.DeleteFunc(cl.Origins(), permanent); len(leaked) == 0 {
			return err
		}
		goruntime.GC()
	}
	return fmt.Errorf("%d OpenCL handles leaked, made by:\n%s", len(leaked), strings.Join(leaked, "\n"))
}

// permanent reports whether a handle is a device's context, or a part of a generated kernel's program.
func permanent(origin string) bool {
	return strings.HasPrefix(origin, "clCreateContext") || strings.Contains(origin, "opencl.(*build).make")
}

// Devices returns all devices. The last is the Go device.
func Devices(t testing.TB) []*runtime.Device {
	t.Helper()
	devices, err := runtime.Devices()
	if err != nil {
		t.Fatal(err)
	}
	return devices
}

// Open returns a queue on d, which must close without an error when the test ends.
func Open(t testing.TB, d *runtime.Device, opts ...runtime.Option) *runtime.Queue {
	t.Helper()
	q, err := runtime.Open(append(opts, runtime.On(d))...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := q.Close(); err != nil {
			t.Errorf("closing the queue: %v", err)
		}
	})
	return q
}

// On runs test once for each of devices.
func On(t *testing.T, devices []*runtime.Device, test func(t *testing.T, q *runtime.Queue)) {
	t.Helper()
	for _, d := range devices {
		t.Run(d.Kind().String(), func(t *testing.T) { test(t, Open(t, d)) })
	}
}

// OnAll runs test on every device.
func OnAll(t *testing.T, test func(t *testing.T, q *runtime.Queue)) {
	t.Helper()
	On(t, Devices(t), test)
}

// OnOpenCL runs test on every device but the Go device.
func OnOpenCL(t *testing.T, test func(t *testing.T, q *runtime.Queue)) {
	t.Helper()
	devices := Devices(t)
	On(t, devices[:len(devices)-1], test)
}

// Wait ends the test if the queue's work fails.
func Wait(t testing.TB, q *runtime.Queue) {
	t.Helper()
	if err := q.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
}

// WantError fails the test unless err holds all the words.
func WantError(t testing.TB, err error, words ...string) {
	t.Helper()
	if err == nil || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

// WantFault ends the test unless the queue's work faults with that message.
func WantFault(t testing.TB, q *runtime.Queue, message string) runtime.Fault {
	t.Helper()
	err := q.Wait(t.Context())
	f, ok := errors.AsType[*runtime.Fault](err)
	if !ok || f.Message != message {
		t.Fatalf("got %v, want the fault %q", err, message)
	}
	return *f
}

// Equal fails the test with the first element that differs.
func Equal[T comparable](t testing.TB, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Errorf("element %d of %d: got %v, want %v", i, len(want), got[i], want[i])
			return
		}
	}
	if len(got) != len(want) {
		t.Errorf("got %d elements, want %d", len(got), len(want))
	}
}

// Fill returns n elements from f.
func Fill[T any](n int, f func(i int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}
