package refused

import (
	"crypto"
	_ "crypto/md5"
	"sync"
	"sync/atomic"

	"refused/other"
	_ "refused/other/plugin"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func readsWhatEscaped(it kernel.Item, out []int) {
	out[0] = other.Registered() // want `other.registered.*other.Registry passes its address on`
	out[1] = other.Posted()     // want `other.posted.*calls other.post, which uses a channel`
	out[2] = other.Selected()   // want `other.selected.*may change it`
	out[3] = other.Thrown()     // want `other.thrown.*may change it`
}

//gokernel:kernel
func readsWhatDependsOnTheHost(it kernel.Item, out []int) {
	out[0] = other.Workers() // want `other.workers.*calls runtime.NumCPU.*export it`
	out[1] = other.Started() // want `other.started.*calls time.Now`
	out[2] = other.Last()    // want `other.last.*ranges over a map`
	out[3] = other.Patched() // want `other.patched.*calls os.Getenv`
	out[4] = other.Unwound() // want `other.unwound.*ranges over a map`
	out[5] = other.Derived() // want `other.derived.*depends on settings.Scale.*frozen=refused/other/internal/settings.Scale`
}

//gokernel:kernel
func readsWhatOtherCodeWrites(it kernel.Item, out []int) {
	out[0] = other.Aliased()  // want `other.aliased.*other.SetView may change it.*frozen=refused/other.aliased`
	out[1] = other.Lent()     // want `other.lent.*may change it`
	out[2] = other.Captured() // want `other.captured.*may change it`
	out[3] = other.Returned() // want `other.returned.*other.SetReturned may change it`
	out[4] = other.Boxed()    // want `other.boxed.*other.Bump may change it`
	out[5] = other.Hooked()   // want `other.hooked.*may change it`
}

//gokernel:kernel
func callsAnExportedLiteral(it kernel.Item, out []int) {
	out[0] = other.Doubler.Apply(1) // want `other.Doubler.*frozen=refused/other.Doubler`
}

//gokernel:kernel
func readsCapturedOnces(it kernel.Item, out []int) {
	out[0] = other.WrittenByCaller()   // want `other.writtenByCaller.*may change`
	out[1] = other.HandedOut()         // want `other.handedOut.*may change`
	out[2] = other.FilledAgain(false)  // want `other.filledAgain.*may change`
	out[3] = other.FilledByArgument(1) // want `other.filledByArgument.*may change`
	out[4] = other.StartedOver()       // want `other.startedOver.*may change`
}

//gokernel:kernel
func dependsOnWhichOncesHaveRun(it kernel.Item, out []int) {
	out[0] = other.SometimesFilled() // want `other.sometimesFilled.*may change`
	out[1] = other.PointedTo()       // want `other.pointedTo.*a sync.Once fills it`
	out[2] = other.Digit(0)          // want `other.digits.*another sync.Once`
	out[3] = other.BothWrite()       // want `other.bothWrite.*another sync.Once`
	out[4] = other.OneReads()        // want `other.oneReads.*another sync.Once`
}

//gokernel:kernel
func readsBeforeOnce(it kernel.Item, out []int) {
	out[0] = other.Unfilled() // want `other.unfilled.*a sync.Once fills it`
	out[1] = other.Sized(3)   // want `other.sizedOnce`
}

//gokernel:kernel
func locksWhatIsShared(it kernel.Item, once *sync.Once, p *atomic.Pointer[int], out []int) {
	once.Do(func() { out[0]++ }) // want `own memory`
	out[1] = *p.Load()           // want `own memory`
	local := kernel.Local[sync.RWMutex](it)
	local.RLock() // want `own memory`
}

//gokernel:kernel frozen=refused/other.Level
func freezesAFunction(it kernel.Item, out []int) {} // want `frozen= names Level, which is not a variable`

//gokernel:kernel
func comparesWithUnnameable(it kernel.Item, c *other.Cell, out []bool) {
	out[it.X()] = c == other.End() // want `cannot be compared.*other.end`
}

//gokernel:kernel
func evaluatesWhatMayChange(it kernel.Item, out []int) {
	out[0] = other.SelectedPlus("one") // want `other.selected.*may change it`
}

//gokernel:kernel
func readsADefaultThatGetsOut(it kernel.Item, out []int) {
	out[0] = other.Fallback() // want `other.fallback.*other.Sometimes passes its address on`
}

//gokernel:kernel
func readsARegistry(it kernel.Item, out []bool) {
	out[0] = other.Enrolled(1)      // want `other.enrolled.*package refused/other/plugin changes it at the start, through Enrol; export it, or pass its value in`
	out[1] = crypto.MD4.Available() // want `no import of the kernel's package registers this crypto.Hash`
}
