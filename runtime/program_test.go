package runtime_test

import (
	"errors"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

const rawSource = `
#ifndef STEP
#define STEP 0
#endif
typedef struct { int by; float unused; } settings;

kernel void reverse(global int *dst, global const int *src, local int *tile, settings s, int2 more) {
	size_t l = get_local_id(0);
	tile[l] = src[get_global_id(0)];
	barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
	dst[get_global_id(0)] = tile[get_local_size(0) - 1 - l] + s.by + more.y + STEP;
}`

type settings struct {
	by     int32
	unused float32
}

func build(t *testing.T, d *runtime.Device) *runtime.Program {
	t.Helper()
	p, err := d.Build(rawSource, "-DSTEP=100")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestRawKernelSharesTheQueueAndItsMemory(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		p, grid := build(t, q.Device()), runtime.Range(4).Group(2)
		if k := p.Kernels(); len(k) != 1 || k[0].Name != "reverse" || k[0].MaxGroup < 2 {
			t.Errorf("got %+v", k)
		}
		kept, plain := runtime.Keep(q, count(6)).Slice(), make([]int32, 6)
		launchAdd(q, runtime.Range(6), kept, 1)
		p.Launch(q, "reverse", grid, plain[1:5], kept[2:], runtime.LocalBytes(8), settings{10, 0}, [2]int32{0, 20})
		p.Launch(q, "reverse", grid, kept[1:5], kept[1:], runtime.LocalBytes(8), settings{}, [2]int32{})
		runtime.Get(q, kept)
		if err := runtime.Release(p, p, q); err != nil {
			t.Fatal(err)
		}
		rig.Equal(t, plain, []int32{0, 134, 133, 136, 135, 0})
		rig.Equal(t, kept, []int32{1, 103, 102, 105, 104, 6})
		if down := q.Stats().BytesDown; down != 4*(4+6) {
			t.Errorf("%d bytes came down", down)
		}
	})
}

func TestRawArgumentsAreChecked(t *testing.T) {
	devices := rig.Devices(t)
	q, p, s := rig.Open(t, devices[0]), build(t, devices[0]), count(8)
	launch := func(q *runtime.Queue, name string, i int, arg any) error {
		args := []any{s[:4], s[4:], runtime.LocalBytes(16), settings{}, [2]int32{}}
		args[i] = arg
		p.Launch(q, name, runtime.Range(4).Group(4), args...)
		return q.Wait(t.Context())
	}
	for _, c := range []struct {
		index int
		arg   any
		want  string
	}{
		{0, make([]float32, 4), "argument dst is []float32, which does not fit int*: in Go, int is int32"},
		{0, nil, "pass a slice"},
		{0, []*int32{nil}, "it holds pointers"},
		{1, s[1:], "overlaps another"},
		{2, 16, "runtime.LocalBytes"},
		{2, runtime.LocalBytes(1 << 30), "whose limit is"},
		{3, "text", "it holds pointers"},
		{3, int32(1), "it has 4 bytes, not 8"},
		{4, 1, "argument more is int"},
		{4, int32(1), "it has 4 bytes, not 8"},
	} {
		rig.WantError(t, launch(q, "reverse", c.index, c.arg), "kernel reverse", c.want)
	}
	rig.WantError(t, launch(q, "forward", 0, s[:4]), "kernel forward", `it has ["reverse"]`)
	rig.WantError(t, launch(rig.Open(t, devices[1]), "reverse", 0, s[:4]), "was built for")
	p.Launch(q, "reverse", runtime.Range(4), s)
	rig.WantError(t, q.Wait(t.Context()), "takes 5 arguments, and was given 1")
	if err := errors.Join(p.Close(), launch(q, "reverse", 0, s[:4])); !errors.Is(err, runtime.ErrClosed) {
		t.Errorf("got %v", err)
	}
	rig.Equal(t, s, count(8))
}

func TestRawTypedefsVectorsAndDimensions(t *testing.T) {
	rig.OnOpenCL(t, func(t *testing.T, q *runtime.Queue) {
		p, err := q.Device().Build("typedef float real; kernel void f(global float3 *v, real x) { v[1].y = x + get_work_dim(); }")
		if err != nil {
			t.Fatal(err)
		}
		v := make([][4]float32, 2)
		p.Launch(q, "f", runtime.Range(1), v, 0.5)
		rig.WantError(t, q.Wait(t.Context()), "argument x is float64")
		p.Launch(q, "f", runtime.Range(1), make([][3]float32, 2), float32(0.5))
		rig.WantError(t, q.Wait(t.Context()), "it has 12 bytes, not 16")
		p.Launch(q, "f", runtime.Range(1, 1), v, float32(0.5))
		rig.Wait(t, q)
		if err := p.Close(); err != nil || v[1][1] != 2.5 {
			t.Errorf("got %v, %v", v, err)
		}
	})
}

func TestFailedRawBuildGivesTheLog(t *testing.T) {
	devices := rig.Devices(t)
	_, err := devices[0].Build("kernel void f() { undeclared = 1; }")
	rig.WantError(t, err, "clBuildProgram", "undeclared")
	_, err = devices[len(devices)-1].Build(rawSource)
	rig.WantError(t, err, "cannot run OpenCL C")
}
