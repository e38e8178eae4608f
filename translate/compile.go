package translate

import (
	"context"
	"fmt"
	"go/token"
	"path"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/diag"
	"github.com/gokernel/gokernel/translate/internal/front/load"
	"github.com/gokernel/gokernel/translate/internal/front/source"
)

// An outcome has a result or refusals.
type outcome struct {
	result   *compile.Result
	refusals []diag.Diagnostic
}

type outcomes map[*source.Spec]*outcome

// compileAll compiles every kernel, on all cores.
func compileAll(ctx context.Context, folders []*load.Folder, work *progress) (outcomes, error) {
	all := outcomes{}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range folders {
		for _, u := range f.Units {
			for _, k := range u.Kernels {
				work.expect(len(k.Specs))
			}
		}
	}
	for _, f := range folders {
		for _, u := range f.Units {
			for _, k := range u.Kernels {
				for _, spec := range k.Specs {
					o := new(outcome)
					all[spec] = o
					group.Go(func() error {
						defer work.begin(path.Base(f.Path) + "." + spec.Name)()
						if ctx.Err() == nil {
							*o = contain(u.Program(), spec, compile.Kernel)
						}
						return ctx.Err()
					})
				}
			}
		}
	}
	return all, group.Wait()
}

type compiler func(*source.Program, *source.Spec, compile.Observer) (*compile.Result, []diag.Diagnostic)

// contain makes a bug in the compiler cost one kernel, and not the whole run.
func contain(prog *source.Program, spec *source.Spec, run compiler) (o outcome) {
	defer func() {
		if p := recover(); p != nil {
			o = outcome{refusals: []diag.Diagnostic{{
				Pos:     prog.SSA.Fset.Position(spec.Pos),
				Message: fmt.Sprintf("kernel %s: gokernel failed on it, which is a bug to report: %v", spec.Name, p),
				Chain:   panicSite(),
			}}}
		}
	}()
	if o.result, o.refusals = run(prog, spec, nil); len(o.refusals) > 0 {
		o.result = nil
	} else if o.result == nil {
		panic("the compiler gave neither a result nor a reason")
	}
	return o
}

// panicSite returns the innermost calls of the panic that its caller is recovering from.
func panicSite() (chain []diag.Note) {
	const depth = 12
	pcs := make([]uintptr, depth)
	frames := runtime.CallersFrames(pcs[:runtime.Callers(3, pcs)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			chain = append(chain, diag.Note{Pos: token.Position{Filename: frame.File, Line: frame.Line}, Message: "in " + frame.Function})
		}
	}
	return chain
}
