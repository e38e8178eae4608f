package compile

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass/schedule"
)

// schedules are the variants that run in teams, best first.
var schedules = []struct {
	name  string
	apply func(schedule.Kernel) *schedule.Plan
}{
	{"tensor", schedule.Tensor},
	{"tiled", schedule.Tile},
	{"spread", schedule.Spread},
	{"split", schedule.Split},
	{"staged", schedule.Stage},
	{"combined", schedule.Combine},
	{"packed", schedule.Pack},
}

// fork copies the variant so far, once for each schedule.
func (j *job) fork() bool {
	list := schedules
	if !j.Func.Has(ir.Atomic) && len(j.Func.Flow().Loops) == 0 {
		list = list[len(list)-1:] // the others need one or the other
	}
	for _, s := range list {
		branch := &job{compilation: j.compilation, Variant: j.Variant, scope: scheduled, guard: j.guard.Clone(), schedule: s.apply}
		branch.Name, branch.Func = s.name, j.Func.Clone()
		j.branches = append(j.branches, branch)
	}
	return false
}

func (j *job) applySchedule() bool {
	plan := j.schedule(schedule.Kernel{
		Func: j.Func, Guard: j.guard, FastMath: j.spec.FastMath, Unwritten: j.unwritten, Note: j.noteObstacle,
		Elements: j.elements,
	})
	if j.dropped = plan == nil; !j.dropped {
		j.Only, j.Teamwork, j.Threads, j.Worth, j.Sized = "gpu", plan.Teamwork, plan.Threads, plan.Worth, plan.Sized
		j.flat = plan.Flat
	}
	return true
}

// elements returns how many a direct argument has. A schedule may access them all, whether or not any item would, so
// the variant does not serve a launch that passes a nil pointer there.
func (j *job) elements(o *ir.Object) *ir.Value {
	count, notNil := j.memory.Elements(j.Func, o)
	if notNil != nil {
		j.guard.RequireTrue(j.Func, notNil)
	}
	return count
}

// noteObstacle ignores what hinders a schedule that is worse than one that the kernel has.
func (j *job) noteObstacle(pos *ir.Pos, why string) {
	c := j.compilation
	if j.guard.ChecksBytes || slices.ContainsFunc(c.printer.Variants, func(v format.Variant) bool { return v.Team > 0 }) {
		return
	}
	o := Obstacle{Pos: c.prog.SSA.Fset.Position(c.spec.Pos), Why: why}
	if pos != nil {
		o.Pos = c.prog.SSA.Fset.Position(pos.User)
	}
	if !slices.ContainsFunc(c.result.Obstacles, func(known Obstacle) bool { return known.Pos == o.Pos }) {
		c.result.Obstacles = append(c.result.Obstacles, o)
	}
}
