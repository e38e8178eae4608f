package compile

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// mayFuse reports whether the kernel may get a variant with several items in each thread, or a schedule, which starts
// from the same form.
func (c *compilation) mayFuse(f *ir.Func) bool {
	return !c.printer.Grouped && !f.Has(ir.Print) && !f.Has(ir.Claim) && !f.HasRoutines() && f.Size() <= tuning.ScheduledSize
}

// coarsen puts several items in each thread, or drops the variant if that cannot pay.
func (j *job) coarsen() bool {
	if j.dropped = j.Func.Size() > tuning.FusedSize/2; j.dropped {
		return false
	}
	// Without a loop, the gain is more accesses in flight, and that settles which items a thread should have.
	per, stencil := [2]int{4, 4}, false
	loopless := len(j.Func.Flow().Loops) == 0
	if loopless {
		per, stencil = j.streamItems()
	}
	plan := pass.PlanCoarsening(j.Func, j.unwritten, [2]bool{per[0] > 1, per[1] > 1})
	if j.dropped = plan == nil || plan.Loops == loopless || loopless && plan.Heavy && !stencil || !j.chooseItems(plan, per); !j.dropped {
		plan.Apply(j.Per)
	}
	return true
}

// streamItems returns the items for each thread of a kernel without loops, and whether each loads several elements
// of one argument.
func (j *job) streamItems() (per [2]int, stencil bool) {
	elem, places, adjacent := survey.Stencil(j.Func)
	switch stencil = places >= tuning.StencilPlaces; {
	case !survey.Dims(j.Func)[1]:
	case survey.ByColumns(j.Func, ir.Store) || survey.ByColumns(j.Func, ir.Load):
		j.Group = [3]int{8, 32, 1}
		return [2]int{4, 4}, stencil
	case stencil && elem <= tuning.NarrowElement && adjacent > 0:
		// These are limited by instructions, and a square shares the most loads.
		j.Group = [3]int{64, 4, 1}
		return [2]int{4, 4}, stencil
	case stencil && (4*elem > tuning.WideBytes || 4*elem == tuning.WideBytes && 2*adjacent < places):
		// Four of these along X are too long for one access, or are clamped or wrapped apart.
		// Along Y, every access stays coalesced.
		j.Group = [3]int{128, 2, 1}
		return [2]int{1, 4}, stencil
	}
	return [2]int{4, 1}, stencil
}

// chooseItems sets the items for each thread, at most those, and where the variant pays. It reports false if that is
// nowhere.
func (j *job) chooseItems(plan *pass.Coarsening, per [2]int) bool {
	switch planar := survey.Dims(j.Func)[1]; {
	case !plan.Loops:
		j.Only, j.Threads = "gpu", tuning.FusedStreamThreads // a CPU gains the same from its vector units
	case planar && plan.Shared[0] > 0 && plan.Shared[1] > 0:
		j.Group, j.Threads = [3]int{16, 16, 1}, tuning.FusedLoopThreads
	case planar && plan.Shared[1] > 0:
		per[0], j.Threads = 1, tuning.FusedLoopThreads
	case plan.Shared[0] > 0:
		if per[1], j.Threads = 1, tuning.FusedLoopThreads; plan.Heavy {
			per[0], j.Only = 2, "cpu" // on a GPU, such a loop is limited by arithmetic
		}
	default:
		return false
	}
	for n := per[0] * per[1]; n > 1 && (n*j.Func.Size() > tuning.FusedSize || n*plan.Carried > tuning.FusedCarried); n /= 2 {
		if per[1] >= per[0] {
			per[1] /= 2
		} else {
			per[0] /= 2
		}
	}
	if per == [2]int{1, 1} {
		return false
	}
	j.Per = [3]int{per[0], per[1], 1}
	return true
}
