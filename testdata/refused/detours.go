package refused

import (
	"refused/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func readsWhatIsWrittenByADetour(it kernel.Item, out []int) {
	out[0] = other.NearAndFar() // want `other.nearAndFar.*may change it`
	out[1] = other.Distant()    // want `other.distant.*may change it`
	out[2] = other.Published()  // want `other.published.*may change it`
	out[3] = other.Stored()     // want `other.stored.*may change it`
	out[4] = other.Recast()     // want `other.recast.*may change it`
}

//gokernel:kernel
func readsWhatAnUnfinishedInitLeadsTo(it kernel.Item, out []int) {
	out[0] = other.Chosen() // want `other.chosen.*may change it`
	out[1] = other.Picked() // want `other.picked.*may change it`
}
