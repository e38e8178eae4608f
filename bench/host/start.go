package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gokernel/gokernel/bench/internal/raw"
	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/region"
	"github.com/gokernel/gokernel/runtime"
)

// childVariable makes this program compute one result and print how long that took: through gokernel if it is "ours",
// and otherwise through raw OpenCL on the device that it names.
const childVariable = "GOKERNEL_BENCH_CHILD"

func (b *bench) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// The children's own clocks leave out their exits, which come after the result.
	var times [2][]time.Duration
	child := func(i int, side string) func() error {
		return func() error {
			cmd := exec.CommandContext(b.ctx, self)
			cmd.Env, cmd.Stderr = append(os.Environ(), childVariable+"="+side), os.Stderr
			output, err := cmd.Output()
			if err != nil {
				return err
			}
			took, err := time.ParseDuration(strings.TrimSpace(string(output)))
			times[i] = append(times[i], took)
			return err
		}
	}
	runs := min(b.runs, 7)
	if _, err := duel(runs, child(0, "ours"), child(1, b.device.Name())); err != nil {
		return err
	}
	median := func(i int) time.Duration { return slices.Sorted(slices.Values(times[i][1:]))[runs/2] }
	b.row("first result in a new process, over raw OpenCL", [2]time.Duration{median(0), median(1)}, "the driver's cache is warm")
	return nil
}

func firstResult(side string) (err error) {
	start := time.Now()
	x, y := slices.Repeat([]float32{1}, 1024), slices.Repeat([]float32{3}, 1024)
	if side == "ours" {
		err = firstOurs(x, y)
	} else {
		err = firstRaw(side, x, y)
	}
	took := time.Since(start)
	if err != nil || slices.ContainsFunc(y, func(v float32) bool { return v != 5 }) {
		return cmp.Or(err, errors.New("the result is wrong"))
	}
	fmt.Println(took)
	return nil
}

func firstOurs(x, y []float32) error {
	d, err := pickOpenCL()
	if err != nil {
		return err
	}
	q, err := runtime.Open(runtime.On(d))
	if err != nil {
		return err
	}
	launchSaxpy(q, runtime.Range(len(y)), 2, x, y)
	return q.Close()
}

func firstRaw(name string, x, y []float32) error {
	r, err := raw.Open(name, false)
	if err != nil {
		return err
	}
	k, err := r.Kernel("kernel void f(float a, global const float *x, global float *y) { int i = get_global_id(0); y[i] += a * x[i]; }")
	if err != nil {
		return err
	}
	var buffer cl.Buffer
	for i, s := range [][]float32{x, y} {
		if buffer, err = r.Buffer(4 * len(s)); err != nil {
			return err
		}
		if err := errors.Join(r.Queue.Write(buffer, 0, region.Of(s).Bytes()), k.SetBuffer(1+i, buffer)); err != nil {
			return err
		}
	}
	return errors.Join(
		k.SetNumber(0, uint64(math.Float32bits(2)), 4),
		r.Queue.Launch(k, 3, [3]int{len(y), 1, 1}, [3]int{256, 1, 1}, nil),
		r.Queue.Read(buffer, 0, region.Of(y).Bytes()))
}
