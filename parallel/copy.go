package parallel

import (
	"github.com/gokernel/gokernel/internal/collective"
	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

// Fill sets every element of dst to value.
func Fill[T Number](q *runtime.Queue, dst []T, value T) {
	widthOf[T]().fill(q, memoryOf(dst), memoryAt(&value))
}

// Copy copies src to dst, on the device. The lengths must match, and the slices must not overlap in part.
func Copy[T Number](q *runtime.Queue, dst, src []T) {
	switch {
	case collective.Refuse(q, "parallel.Copy", collective.Aligned(dst, src)):
	case q.Device().Kind() == runtime.Go: // where no loop matches the built-in
		bytes := view[uint8](memoryOf(src))
		launchCopyBlocks(q, runtime.Range((len(bytes)+block-1)/block), view[uint8](memoryOf(dst)), bytes)
	default:
		widthOf[T]().copy(q, memoryOf(dst), memoryOf(src))
	}
}

func (byWidth[W]) fill(q *runtime.Queue, dst, value memory) {
	s := view[W](dst)
	launchFillWords(q, runtime.Range(len(s)), s, view[W](value)[0])
}

func (byWidth[W]) copy(q *runtime.Queue, dst, src memory) {
	s := view[W](dst)
	launchCopyWords(q, runtime.Range(len(s)), s, view[W](src))
}

//gokernel:kernel types=uint8,uint16,uint32,uint64
func fillWords[W word](it kernel.Item, dst []W, value W) { dst[it.X()] = value }

//gokernel:kernel types=uint8,uint16,uint32,uint64
func copyWords[W word](it kernel.Item, dst, src []W) { dst[it.X()] = src[it.X()] }

const block = 256 << 10

//gokernel:kernel
func copyBlocks(it kernel.Item, dst, src []uint8) {
	start := it.X() * block
	copy(dst[start:min(start+block, len(dst))], src[start:])
}
