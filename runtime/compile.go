package runtime

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/engine"
)

// KernelInfo describes a kernel, as a driver has compiled it.
type KernelInfo struct {
	Name    string
	Variant string // of a generated kernel, such as "general"; the package's comment lists them

	MaxGroup      int // items
	GroupMultiple int // the driver prefers groups whose size is a multiple of this

	LocalMemory   int64 // bytes for each group, without those that a launch decides
	PrivateMemory int64 // bytes for each thread
}

func kernelInfos(infos []device.KernelInfo) []KernelInfo {
	list := make([]KernelInfo, len(infos))
	for i, info := range infos {
		list[i] = KernelInfo(info)
	}
	return list
}

// Compile builds kernels ahead of their first use, so that no later launch waits for a build.
//
// It calls launch with a queue that runs nothing and touches no memory, and builds the variants that suit the device,
// of each kernel that is launched there. A generated launcher needs only zero arguments; a library that chooses its
// kernels by the length of a slice needs one like the real thing.
func (d *Device) Compile(ctx context.Context, launch func(q *Queue)) ([]KernelInfo, error) {
	var kernels []*device.Kernel
	recorder := engine.Recorder(d.core(), func(k *device.Kernel) {
		if !slices.Contains(kernels, k) {
			kernels = append(kernels, k)
		}
	})
	launch((*Queue)(recorder))
	if _, err := recorder.Wait(nil); err != nil {
		return nil, err
	}
	infos, errs := make([][]device.KernelInfo, len(kernels)), make([]error, len(kernels))
	var builds sync.WaitGroup
	for i, k := range kernels {
		builds.Go(func() { infos[i], errs[i] = d.core().Backend().Compile(k, ctx.Done()) })
	}
	builds.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return kernelInfos(slices.Concat(infos...)), errors.Join(errs...)
}
