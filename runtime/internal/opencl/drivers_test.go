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

func TestOfMesasDevicesOnlyLLVMpipeIsPassedOver(t *testing.T) {
	for name, want := range map[string]bool{"llvmpipe (LLVM 19.1.7, 256 bits)": true, "AMD Radeon Graphics (radeonsi, LLVM 19.1.7)": false} {
		d := gpu()
		if d.Name = name; d.isLLVMpipe() != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
