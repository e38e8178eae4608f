package collective_test

import (
	"os"
	"os/exec"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

//gokernel:kernel
func countItems(it kernel.Item, counts []int32) {
	if count := kernel.GroupSum[int32](it, 1); it.Local().X == 0 {
		counts[it.Group().X] = count
	}
}

func TestGroupsShrinkToTheKernelsLimit(t *testing.T) {
	if os.Getenv(cl.MaskVariable) != "narrow" { // a mask is read as the process starts
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), cl.MaskVariable+"=narrow")
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, out)
		}
		return
	}
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	counts, want := make([]int32, 6), int32(48)
	if q.Device().Kind() == runtime.Go {
		want = 256
	}
	grid := collective.Plan{Groups: 2, Items: 256}.Grid()
	launchCountItems(q, grid, counts[:2])
	rig.Wait(t, q)
	launchCountItems(q, grid, counts[2:4]) // these find the kernel built
	launchCountItems(q, grid, counts[4:])
	if err := q.Close(); err != nil {
		t.Fatal(err)
	}
	rig.Equal(t, counts, rig.Fill(6, func(int) int32 { return want }))
}
