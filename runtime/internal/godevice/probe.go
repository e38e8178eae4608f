package godevice

import (
	"errors"

	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/internal/probe"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// offerToProbe shows a launch to the test program that has asked for that.
func offerToProbe(l *device.Launch) error {
	if probe.Examine == nil {
		return nil
	}
	w := &worker{workerPool: &workerPool{serial: true, launch: l}}
	w.shape(&l.Grid)
	root := &l.Args.Spans[0]
	offered := &probe.Launch{
		Dir: l.Kernel.Dir, Entry: l.Kernel.General().Entry, Size: l.Grid.Size,
		Args: root.Ptr, ArgsSize: int64(root.Size), ArgsType: root.Type, Types: l.Kernel.Layout.Types(), Run: w.runAlone,
		GoOnly: l.Kernel.Contradicted() != "",
	}
	if l.Kernel.Grouped {
		offered.Group = l.Grid.Group
	}
	return probe.Examine(offered)
}

// runAlone is [probe.Launch.Run].
func (w *worker) runAlone(first [3]int) (*probe.Fault, error) {
	w.err.Store(nil)
	func() {
		defer w.catch(&w.span)
		if size := w.group.Size; w.launch.Kernel.Grouped {
			w.runGroup(item.Dim{X: first[0] / size.X, Y: first[1] / size.Y, Z: first[2] / size.Z})
		} else {
			w.runRow(&w.span, item.Dim{X: first[0], Y: first[1], Z: first[2]}, 1)
		}
	}()
	err := w.err.Load()
	if err == nil {
		return nil, nil
	}
	if f, ok := errors.AsType[*device.Fault](*err); ok {
		return &probe.Fault{Item: [3]int{f.Item.X, f.Item.Y, f.Item.Z}, File: f.File, Line: f.Line, Message: f.Message}, nil
	}
	return nil, *err
}
