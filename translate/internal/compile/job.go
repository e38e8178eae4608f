package compile

import (
	"fmt"
	"os"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/emit/clc"
	"github.com/gokernel/gokernel/translate/internal/hostmem"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/pass/bounds"
	"github.com/gokernel/gokernel/translate/internal/pass/schedule"
)

// A job is one function on its way through the pipeline: the kernel, or a variant of it.
type job struct {
	*compilation
	clc.Variant
	scope    scope
	guard    *bounds.Guard // nil for the kernel
	schedule func(schedule.Kernel) *schedule.Plan
	branches []*job // the scheduled variants that are copied from it
	tidier   pass.Tidier
	flat     bool // see [schedule.Plan]
	dropped  bool // the variant would not pay
}

// A Progress is a function just after a pass has changed it. It is valid only during the call of an [Observer].
type Progress struct {
	Pass string
	Part string // the part of tidying that has just run after the pass, or "" for the pass itself
	Func *ir.Func

	// Variant is the description so far, with its guard. Its Name is "" for the kernel that all variants start from.
	Variant format.Variant
	Memory  *hostmem.Memory    // nil before the Frozen stage
	Sized   map[*ir.Object]int // for local memory of a launch's own size, the guard's step that gives its bytes
	Flat    bool               // see [schedule.Plan]
}

// An Observer watches the pipeline, for tests. The pass "lowering" starts a kernel afresh, and may come several times.
type Observer func(Progress)

// complete runs the job's steps, and reports whether it came to the end of them.
func (j *job) complete() bool {
	for _, s := range pipeline {
		if s.on&j.scope == 0 {
			continue
		}
		for j.apply(s, s.stage) {
			if s.then != nil {
				j.apply(*s.then, s.stage)
			}
			if !s.again {
				break
			}
		}
		if j.stopped() {
			return false
		}
	}
	return true
}

func (j *job) stopped() bool { return j.refusals != nil || j.lowerAgain || j.dropped }

// apply runs one step, and reports whether it changed the function.
func (j *job) apply(s step, stage ir.Stage) bool {
	defer func() {
		if p := recover(); p != nil {
			panic(fmt.Sprintf("in %s: %v", s.name, p))
		}
	}()
	changed := s.run(j)
	if j.stopped() || !changed && j.Func.Stage == stage {
		return false
	}
	changed = changed || j.Func.Stage == ir.Inlining && j.Func.HasRoutines() // some may have lost their calls
	j.Func.Stage = stage
	j.report(s.name, "")
	if changed && stage < ir.Final {
		j.tidier.Tidy(j.Func, func(part string) { j.report(s.name, part) })
	}
	if os.Getenv("GOKERNEL_DUMP") == j.spec.Name {
		fmt.Fprintf(os.Stderr, "%s %s after %s\n%s\n", j.spec.Name, j.Name, s.name, j.Func)
	}
	j.verify()
	return changed
}

func (j *job) verify() {
	err := j.Func.Verify()
	if err == nil && j.memory != nil {
		err = j.memory.Verify(j.Func)
	}
	if err != nil {
		panic(err)
	}
}

func (j *job) report(name, part string) {
	if j.observe == nil {
		return
	}
	j.Func.Resolve()
	j.verify()
	j.observe(Progress{Pass: name, Part: part, Func: j.Func, Variant: j.describe(), Memory: j.memory, Sized: j.Sized, Flat: j.flat})
}

// describe returns what the runtime must know of the variant, but for what the printer adds.
func (j *job) describe() format.Variant {
	v := j.Variant.Variant
	if j.guard != nil {
		v.Guard, v.Disjoint = j.guard.Program(), j.Restrict
		if v.Entry = j.spec.Symbol + "_" + v.Name; j.guard.ChecksBytes {
			v.Entry += "_checked"
		}
	}
	return v
}
