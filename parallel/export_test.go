package parallel

import "github.com/gokernel/gokernel/runtime"

// CollectLimit is the most keys that TopK collects in one launch.
var CollectLimit = &collectLimit

// AddToHistogram counts bytes from 0 to len(counts)-1, on top of what counts holds.
func AddToHistogram(q *runtime.Queue, counts []int64, src []uint8) {
	byWidth[uint8]{}.histogram(q, counts, memoryOf(src), 0, uint64(len(counts)-1))
}
