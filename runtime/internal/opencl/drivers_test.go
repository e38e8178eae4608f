package opencl

import (
	"testing"
	"time"

	"github.com/gokernel/gokernel/runtime/internal/device"
)

func TestOnlyApplesOwnGPUsCountTicks(t *testing.T) {
	for _, c := range []struct {
		platform, vendor string
		kind             device.Kind
		want             time.Duration
	}{
		{"Apple", "Apple", device.GPU, time.Second},
		{"Apple", "AMD", device.GPU, 24e6},
		{"Apple", "Intel", device.CPU, 24e6},
		{rusticlName, "Apple", device.GPU, 24e6},
	} {
		d := gpu()
		d.Platform.Name, d.Info.Vendor, d.Kind = c.platform, c.vendor, c.kind
		if got := d.elapsed(24e6); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestOnlyAnOldLLVMpipeIsPassedOver(t *testing.T) {
	const llvmpipe = "llvmpipe (LLVM 15.0.6, 256 bits)"
	for _, c := range []struct {
		name, driver string
		want         bool
	}{{llvmpipe, "22.3.6", true}, {llvmpipe, "25.0.7-2+deb13u1", false}, {"AMD Radeon Graphics", "22.3.6", false}} {
		d := gpu()
		if d.Name, d.Info.Driver = c.name, c.driver; d.cutsLoops() != c.want {
			t.Errorf("%+v", c)
		}
	}
}
