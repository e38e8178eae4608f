package runtime_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// negate serves one test, since a failed build is remembered.
//
//gokernel:kernel
func negate(it kernel.Item, s []int32) { s[it.X()] = -s[it.X()] }

// Apple's driver lets the program build, and then refuses the kernel.
func TestARefusedKernelIsAFailedBuild(t *testing.T) {
	var why error
	q := rig.Open(t, rig.Devices(t)[0], runtime.Fallback(func(_, _ *runtime.Device, err error) { why = err }))
	cl.Inject(func(call string) cl.Status {
		if call == "clCreateKernel" {
			return cl.InvalidKernel
		}
		return cl.Success
	})
	defer cl.Inject(nil)
	s := count(2)
	launchNegate(q, runtime.Range(2), s)
	rig.Wait(t, q)
	rig.Equal(t, s, []int32{0, -1})
	if rig.WantError(t, why, "building", "CL_INVALID_KERNEL"); !errors.Is(why, cl.BuildFailure) {
		t.Errorf("got %v, want a failed build", why)
	}
}

// The first queue works on the slice in place. The second shares that buffer, and the third needs a copy.
func TestQueuesNeverWrapTheSameBytesTwice(t *testing.T) {
	const n = 1 << 18
	d, src := rig.Devices(t)[0], count(n)
	var queues []*runtime.Queue
	for _, part := range [][]int32{src, src, src[n/2:]} {
		q, dst := rig.Open(t, d), make([]int32, 4)
		launchAssign(q, runtime.Range(4), dst, count(4))
		rig.Wait(t, q) // so that the next launch is placed at once
		launchAssign(q, runtime.Range(4), dst, part)
		t.Cleanup(func() { rig.Equal(t, dst, part[:4]) })
		queues = append(queues, q)
	}
	for i, q := range slices.Backward(queues) {
		rig.Wait(t, q)
		inPlace := d.Kind() == runtime.CPU && d.Info().SharedMemory && i < 2
		if sent := q.Stats().BytesUp; (sent < n) != inPlace {
			t.Errorf("queue %d uploaded %d bytes", i, sent)
		}
	}
}
