package godevice

import (
	"errors"
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/gokernel/gokernel/internal/item"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

// catch, when deferred, turns a panic of the span's running item into the launch's error.
func (p *workerPool) catch(s *item.Span) {
	value := recover()
	if value == nil {
		return
	}
	if err, ok := value.(error); ok {
		if errors.Is(err, item.ErrAbandoned) {
			return
		}
		if limit, ok := errors.AsType[item.LocalError](err); ok {
			p.fail(limit)
			return
		}
	}
	at := p.culprit()
	p.fail(&device.Fault{
		Kernel: p.launch.Kernel.Name, File: at.File, Line: at.Line, Item: kernel.Dim{X: s.X, Y: s.Y, Z: s.Z},
		Message: strings.TrimPrefix(fmt.Sprint(value), "runtime error: "),
	})
}

// culprit returns the panicking stack's innermost frame in the kernel's own module. The kernel's sites name that
// module's files; where they do not help, the innermost frame that is neither Go's nor ours must do.
func (p *workerPool) culprit() runtime.Frame {
	own := map[string]bool{}
	for i := range p.launch.Kernel.Sites {
		own[p.launch.Kernel.Path(&p.launch.Kernel.Sites[i])] = true
	}
	pcs := make([]uintptr, 256)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(0, pcs)])
	callers, _ := frames.Next()
	self, _ := frames.Next()
	library := strings.TrimSuffix(path.Dir(callers.File), "runtime") // empty under -trimpath
	module := path.Join(self.File, "../../../..")
	ours := map[string]bool{path.Dir(self.File): true, module + "/internal/item": true, module + "/kernel": true}

	var best runtime.Frame
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		if own[f.File] {
			return f
		}
		standard := strings.HasPrefix(f.File, library) && (library != "" || strings.HasPrefix(f.Function, "runtime."))
		if best.File == "" && !standard && !ours[path.Dir(f.File)] {
			best = f
		}
	}
	return best
}
