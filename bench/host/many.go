package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/gokernel/gokernel/runtime"
)

// manyVariable makes this program run one shape and print its costs. It holds "opencl" or "go", the shape's number, and
// the number of launches.
const manyVariable = "GOKERNEL_BENCH_MANY"

// A shape is many small launches before one Wait. Each takes the part of the data that the next of order names, and
// leaves a 1 in the words that the shape returns.
type shape struct {
	name   string
	launch func(q *runtime.Queue, order []int) (ones []int32, stride int, held []io.Closer)
}

var shapes = []shape{
	{"overlapping windows of 64", func(q *runtime.Queue, order []int) ([]int32, int, []io.Closer) {
		signal, out := make([]int32, 32*len(order)+32), make([]int32, len(order))
		for i := 0; i < len(signal); i += 64 {
			signal[i] = 1
		}
		for _, i := range order {
			launchTotal(q, runtime.Range(1), &out[i], signal[32*i:][:64])
		}
		return out, 1, nil
	}},
	{"ten rows each", func(q *runtime.Queue, order []int) ([]int32, int, []io.Closer) {
		array := make([]int32, 50*len(order))
		rows := slices.Collect(slices.Chunk(array, 5))
		for _, i := range order {
			launchIncrementRows(q, runtime.Range(10), rows[10*i:][:10])
		}
		return array, 5, nil
	}},
	{"ten strings each", func(q *runtime.Queue, order []int) ([]int32, int, []io.Closer) {
		words, out := make([]string, 10*len(order)), make([]int32, 10*len(order))
		for i := range words {
			words[i] = "1" + strconv.Itoa(i)
		}
		for _, i := range order {
			launchFirstDigits(q, runtime.Range(10), out[10*i:][:10], words[10*i:][:10])
		}
		return out, 1, nil
	}},
	{"Keep, launch and Get of a row", func(q *runtime.Queue, order []int) (array []int32, _ int, held []io.Closer) {
		array = make([]int32, 5*len(order))
		for _, i := range order {
			row := array[5*i:][:5:5]
			held = append(held, runtime.Keep(q, row))
			launchIncrement(q, runtime.Range(5), row)
			runtime.Get(q, row)
		}
		return array, 1, held
	}},
}

// many runs each shape at three sizes, each time in a new process, whose peak memory is then its own.
func (b *bench) many() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	fmt.Fprintln(b.out, "\nFor each launch, in random order before one Wait; 0 is not known:")
	fmt.Fprintf(b.out, "%-8s %-32s %9s %10s %14s %15s\n", "device", "work", "launches", "wall, µs", "processor, µs", "peak memory, B")
	for _, device := range []string{"opencl", "go"} {
		for i, s := range shapes {
			for _, n := range []int{b.launches / 100, b.launches / 10, b.launches} {
				cmd := exec.CommandContext(b.ctx, self)
				cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprintf("%s=%s %d %d", manyVariable, device, i, n)), os.Stderr
				output, err := cmd.Output()
				if err != nil {
					return err
				}
				fmt.Fprintf(b.out, "%-8s %-32s %9d %s", device, s.name, n, output)
			}
		}
	}
	return nil
}

// oneOfMany is the process that many starts.
func oneOfMany(settings string) (err error) {
	var device string
	var which, n int
	if _, err := fmt.Sscan(settings, &device, &which, &n); err != nil || which < 0 || which >= len(shapes) || n < 1 {
		return fmt.Errorf("%s=%q names no device, shape and size", manyVariable, settings)
	}
	d, err := pickDevice(device)
	if err != nil {
		return err
	}
	q, err := runtime.Open(runtime.On(d))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, q.Close()) }()
	if err := shapes[which].run(q, 2); err != nil {
		return err
	}
	used, err := processorTime()
	if err != nil {
		return err
	}
	peak, start := peakMemory(), time.Now()
	if err := shapes[which].run(q, n); err != nil {
		return err
	}
	wall := time.Since(start)
	now, err := processorTime()
	each := func(d time.Duration) float64 { return 1e6 * d.Seconds() / float64(n) }
	fmt.Printf("%10.1f %14.1f %15d\n", each(wall), each(now-used), (peakMemory()-peak)/n)
	return err
}

func pickDevice(name string) (*runtime.Device, error) {
	if name != "go" {
		return pickOpenCL()
	}
	if err := os.Setenv("GOKERNEL_DEVICE", name); err != nil {
		return nil, err
	}
	return runtime.Pick()
}

func (s shape) run(q *runtime.Queue, n int) error {
	ones, stride, held := s.launch(q, rand.New(rand.NewPCG(1, 2)).Perm(n))
	if err := errors.Join(q.Wait(context.Background()), runtime.Release(held...)); err != nil {
		return err
	}
	for i := 0; i < len(ones); i += stride {
		if ones[i] != 1 {
			return fmt.Errorf("%s: word %d is %d", s.name, i, ones[i])
		}
	}
	return nil
}

// peakMemory returns the most bytes that the process has had resident, or 0 on a system that does not say so in /proc.
func peakMemory() int {
	status, _ := os.ReadFile("/proc/self/status")
	match := regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)
	if match == nil {
		return 0
	}
	kib, _ := strconv.Atoi(string(match[1])) // it is digits
	return kib << 10
}
