package runtime_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func TestReadOnlyMappingIsAnInput(t *testing.T) {
	const n = 1 << 18
	want, name := count(n), filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(name, unsafe.Slice((*byte)(unsafe.Pointer(&want[0])), 4*n), 0o600); err != nil {
		t.Fatal(err)
	}
	f, err := os.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	mapped, err := syscall.Mmap(int(f.Fd()), 0, 4*n, syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		t.Fatal(err)
	}
	src := unsafe.Slice((*int32)(unsafe.Pointer(&mapped[0])), n)
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		whole, part, kept := make([]int32, n), make([]int32, 10), make([]int32, n)
		launchAssign(q, runtime.Range(n), whole, src)
		launchAssign(q, runtime.Range(10), part, src[1:11])
		b := runtime.Keep(q, src)
		launchAssign(q, runtime.Range(n), kept, src)
		if err := runtime.Release(b, q); err != nil {
			t.Fatal(err)
		}
		rig.Equal(t, whole, want)
		rig.Equal(t, part, want[1:11])
		rig.Equal(t, kept, want)
	})
	if err := errors.Join(syscall.Munmap(mapped), f.Close()); err != nil {
		t.Error(err)
	}
}

// The kernel may write all of its slice, so all of it comes back, but it writes only the first page.
func TestReadOnlyPagesOfAnOutput(t *testing.T) {
	const n = 1 << 18
	mapped, err := syscall.Mmap(-1, 0, 4*n, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mprotect(mapped[os.Getpagesize():], syscall.PROT_READ); err != nil {
		t.Fatal(err)
	}
	s := unsafe.Slice((*int32)(unsafe.Pointer(&mapped[0])), n)
	rig.OnAll(t, func(t *testing.T, q *runtime.Queue) {
		clear(s[:4])
		for _, part := range [][]int32{s[:n/8], s, s[1:]} { // by a small copy, in place, and by a large copy
			launchAdd(q, runtime.Range(3), part, 5)
			rig.Wait(t, q)
		}
		rig.Equal(t, s[:5], []int32{10, 15, 15, 5, 0})
	})
	if err := syscall.Munmap(mapped); err != nil {
		t.Error(err)
	}
}

func addOnce() (*runtime.Device, error) {
	q, err := runtime.Open()
	if err != nil {
		return nil, err
	}
	launchAdd(q, runtime.Range(1), count(1), 1)
	return q.Device(), q.Close()
}

var zero int

func init() {
	children["signals"] = func() (err error) {
		got := make(chan os.Signal, 1)
		signal.Notify(got, syscall.SIGUSR1, syscall.SIGQUIT, syscall.SIGTERM)
		if _, err := addOnce(); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
		defer cancel()
		for _, s := range []syscall.Signal{syscall.SIGUSR1, syscall.SIGQUIT, syscall.SIGTERM} {
			if err := syscall.Kill(os.Getpid(), s); err != nil {
				return err
			}
			select {
			case <-got:
			case <-ctx.Done():
				return fmt.Errorf("lost %v", s)
			}
		}
		defer func() { fmt.Print(recover()) }()
		return fmt.Errorf("1/0 is %d", 1/zero)
	}
	children["open"] = func() error {
		d, err := addOnce()
		if err != nil {
			return err
		}
		maps, err := os.ReadFile("/proc/self/maps")
		fmt.Println(d.Kind(), bytes.Contains(maps, []byte("libOpenCL")))
		return err
	}
}

func TestSignalsSurviveTheDriver(t *testing.T) {
	if got := runChild(t, "signals", "GOKERNEL_DEVICE=opencl"); got != "runtime error: integer divide by zero" {
		t.Errorf("got %q", got)
	}
}

func TestGoDeviceLoadsNoDriver(t *testing.T) {
	if got := runChild(t, "open", "GOKERNEL_DEVICE=go"); got != "Go false\n" {
		t.Errorf("got %q", got)
	}
}

func TestPoCLWithoutACacheIsExplained(t *testing.T) {
	if !slices.ContainsFunc(rig.Devices(t), func(d *runtime.Device) bool { return d.Info().Platform.Name == "Portable Computing Language" }) {
		t.Skip("PoCL is not installed")
	}
	t.Setenv("POCL_CACHE_DIR", "")
	if err := os.Unsetenv("POCL_CACHE_DIR"); err != nil {
		t.Fatal(err)
	}
	// Not even root can write there. PoCL offers no device if it cannot make the folder, and otherwise fails its builds.
	for dir, env := range map[string][]string{
		"/proc/none":             {"POCL_CACHE_DIR=/proc/none"},
		"/proc":                  {"POCL_CACHE_DIR=/proc"},
		"/proc/none/pocl/kcache": {"XDG_CACHE_HOME=/proc/none"},
	} {
		got := runChild(t, "open", append(env, "GOKERNEL_DEVICE=cpu")...)
		if !strings.Contains(got, "PoCL cannot write its cache in "+dir+" ") || strings.Contains(got, "install") {
			t.Errorf("with %q: got %q", env, got)
		}
	}
}

func TestMissingDriverIsExplained(t *testing.T) {
	dir := t.TempDir()
	vendors := []string{"OCL_ICD_VENDORS=" + dir, "OCL_ICD_FILENAMES="}
	if got := runChild(t, "open", vendors...); got != "Go true\n" {
		t.Errorf("got %q", got)
	}
	for _, want := range []string{"no vendor file in " + dir, `["broken.icd"], and 1 of them name a driver that fails`} {
		got := runChild(t, "open", append(vendors, "GOKERNEL_DEVICE=opencl")...)
		for _, w := range []string{"no device matches GOKERNEL_DEVICE=opencl", "0: Go (Go)", want, "apt install"} {
			if !strings.Contains(got, w) {
				t.Errorf("got %q, want %q in it", got, w)
			}
		}
		if err := os.WriteFile(filepath.Join(dir, "broken.icd"), []byte(filepath.Join(dir, "absent.so")), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}
