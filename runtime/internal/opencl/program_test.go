package opencl

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

func TestEachNeedHasItsWayOut(t *testing.T) {
	able := gpu()
	able.Info.Float64, able.Info.Atomics64, able.Info.ExactDivision = true, true, true
	for need, way := range map[format.Need]string{format.Float64: "float32", format.Atomics64: "32-bit atomics", format.ExactDivision: "fastmath"} {
		k := &device.Kernel{Kernel: &format.Kernel{Needs: []format.Need{need}}}
		if err := gpu().checkNeeds(k); err == nil || !strings.Contains(err.Error(), string(need)) || !strings.Contains(err.Error(), way) {
			t.Errorf("%s: got %v", need, err)
		}
		if err := able.checkNeeds(k); err != nil {
			t.Error(err)
		}
	}
}
