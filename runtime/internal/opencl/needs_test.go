package opencl

import (
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

func TestOnlyOlderFilesNeedTheHardware(t *testing.T) {
	able := gpu()
	able.Info.Float64, able.Info.Atomics64, able.Info.ExactDivision = true, true, true
	for _, need := range []format.Need{format.Float64, format.Atomics64, format.ExactDivision} {
		k := &device.Kernel{Kernel: &format.Kernel{Needs: []format.Need{need}}}
		if err := gpu().checkNeeds(k); err == nil || !strings.Contains(err.Error(), string(need)) || !strings.Contains(err.Error(), "go generate") {
			t.Errorf("%s: got %v", need, err)
		}
		if err := able.checkNeeds(k); err != nil {
			t.Error(err)
		}
		k.Software = []format.Use{{Need: need}}
		if err := gpu().checkNeeds(k); err != nil {
			t.Error(err)
		}
	}
}
