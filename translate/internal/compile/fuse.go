package compile

import (
	"github.com/gokernel/gokernel/translate/internal/analysis/survey"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// worthCoarsening reports whether the kernel may get a variant with several items in each thread.
func (c *compilation) worthCoarsening(f *ir.Func) bool {
	return !c.printer.Grouped && !f.Has(ir.Print) && f.Size() <= tuning.FusedSize/2
}

// coarsen puts several items in each thread, or drops the variant if that cannot pay.
func (j *job) coarsen() bool {
	plan := pass.PlanCoarsening(j.Func, j.unwritten)
	if j.dropped = plan == nil || !j.chooseItems(plan); !j.dropped {
		plan.Apply(j.Per)
	}
	return true
}

// chooseItems sets the items for each thread, and where the variant pays. It reports false if that is nowhere.
func (j *job) chooseItems(plan *pass.Coarsening) bool {
	per, planar := [2]int{4, 1}, survey.Dims(j.Func)[1]
	switch {
	case !plan.Loops && plan.Heavy:
		return false
	case !plan.Loops:
		// The gain is wide accesses, and more of them in flight. A CPU gets that from its vector units.
		if j.Only, j.Threads = "gpu", tuning.FusedStreamThreads; planar && survey.Transposes(j.Func) {
			per, j.Group = [2]int{4, 4}, [3]int{8, 32, 1}
		}
	case planar && plan.Shared[0] > 0 && plan.Shared[1] > 0:
		per, j.Group, j.Threads = [2]int{4, 4}, [3]int{16, 16, 1}, tuning.FusedLoopThreads
	case planar && plan.Shared[1] > 0:
		per, j.Threads = [2]int{1, 4}, tuning.FusedLoopThreads
	case plan.Shared[0] > 0:
		if j.Threads = tuning.FusedLoopThreads; plan.Heavy {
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
