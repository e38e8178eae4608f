package compile

import (
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/pass"
)

const (
	maxFusedSize = 3000 // values, for all of a thread's items
	maxCarried   = 32   // values in registers round a loop, likewise

	// With fewer threads than these for each compute unit, a GPU is better served by one item in each.
	loopThreads   = 256
	streamThreads = 2048
)

// fused returns the variant with several items in each thread, if that can pay.
func (c *compilation) fused() []*variant {
	if c.f.Size() > maxFusedSize/2 {
		return nil
	}
	v := c.specialise("fused", true)
	plan := pass.PlanFusion(v.Func, c.unwritten(v))
	if plan == nil {
		return nil
	}
	per, planar := [2]int{4, 1}, pass.Dims(v.Func)[1]
	switch {
	case !plan.Loops && plan.Heavy:
		return nil
	case !plan.Loops:
		// The gain is wide accesses, and more of them in flight. A CPU gets that from its vector units.
		if v.Only, v.Threads = "gpu", streamThreads; planar && pass.Transposes(v.Func) {
			per, v.Group = [2]int{4, 4}, [3]int{8, 32, 1}
		}
	case planar && plan.Shared[0] > 0 && plan.Shared[1] > 0:
		per, v.Group, v.Threads = [2]int{4, 4}, [3]int{16, 16, 1}, loopThreads
	case planar && plan.Shared[1] > 0:
		per, v.Threads = [2]int{1, 4}, loopThreads
	case plan.Shared[0] > 0:
		if v.Threads = loopThreads; plan.Heavy {
			per[0], v.Only = 2, "cpu" // on a GPU, such a loop is limited by arithmetic
		}
	default:
		return nil
	}
	for n := per[0] * per[1]; n > 1 && (n*v.Func.Size() > maxFusedSize || n*plan.Carried > maxCarried); n /= 2 {
		if per[1] >= per[0] {
			per[1] /= 2
		} else {
			per[0] /= 2
		}
	}
	if per == [2]int{1, 1} {
		return nil
	}
	v.Per = [3]int{per[0], per[1], 1}
	c.run("fusing", v.Func, always(func(*ir.Func) { plan.Apply(per[0], per[1]) }))
	return []*variant{v}
}
