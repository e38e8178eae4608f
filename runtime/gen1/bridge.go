package gen1

import (
	"github.com/gokernel/gokernel/internal/bridge"
	"github.com/gokernel/gokernel/runtime"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

func init() {
	bridge.QueueOf = func(q *runtime.Queue) bridge.Queue { return (*engine.Queue)(q) }
	bridge.Elastic = func(g runtime.Grid) runtime.Grid { return runtime.Grid(device.Grid(g).Elastic()) }
	bridge.OpenCL = func() (names []string, devices []bridge.Device) {
		for _, d := range opencl.Installed().Devices {
			names, devices = append(names, d.Name), append(devices, d)
		}
		return names, devices
	}
}
