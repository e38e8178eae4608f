package corpus

import (
	"errors"
	"io"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/kernel"
)

var channelGains = struct{ left, right float32 }{1.5, 2.5}

//gokernel:kernel
func readsVariableAsTwoTypes(it kernel.Item, out []float64) {
	out[0] = float64(channelGains.left)
	out[1] = float64((*[2]uint32)(unsafe.Pointer(&channelGains))[0])
}

// A bulkyLink is too large to be taken apart.
type bulkyLink struct {
	padding [70]int
	name    string
	next    *bulkyLink
}

// Each link starts as a copy, and holds a string of bytes that the next iteration changes.
//
//gokernel:kernel
func namesBulkyLinks(it kernel.Item, first bulkyLink, out []byte) {
	var name [2]byte
	var head *bulkyLink
	for i := range min(len(out), 5) {
		name[i&1] = byte('a' + i)
		link := first
		link.name, link.next = string(name[:]), head
		head = &link
	}
	for i := 0; head != nil; i, head = i+1, head.next {
		out[i] = head.name[i&1]
	}
}

//gokernel:kernel
func readsBinsAsUnsigned(it kernel.Item, bins, at []int32, out []uint32) {
	i := at[it.X()]
	atomic.AddInt32(&bins[i], 5)
	out[it.X()] = unsafe.Slice((*uint32)(unsafe.Pointer(&bins[0])), len(bins))[i]
}

// countDown stops halfway if the two are the same.
func countDown(counts, limit []int32) {
	for i := 0; i < int(limit[0]); i++ {
		counts[0]--
	}
}

type countdown struct{ counts, limit []int32 }

//gokernel:kernel
func countsDownPairs(it kernel.Item, pairs []countdown) {
	if p := pairs[it.X()]; p.limit[0] != 0 {
		countDown(p.counts, p.limit)
	}
}

//gokernel:kernel
func countsDownRows(it kernel.Item, counts, limits [][]int32) {
	if limit := limits[it.X()]; limit[0] != 0 {
		countDown(counts[it.X()], limit)
	}
}

//gokernel:kernel
func countsDownToRow(it kernel.Item, counts [][]int32, limit []int32) {
	if limit[0] != 0 {
		countDown(counts[it.X()], limit)
	}
}

//gokernel:kernel
func comparesErrors(it kernel.Item, these, those []error, out [][2]bool) {
	i := it.X()
	out[i] = [2]bool{these[i] == those[i], errors.Is(these[i], io.EOF)}
}

func firstLetter(s string) (letter byte, ok bool) {
	if s == "" {
		return 1, false
	}
	return s[0], true
}

func sumOfFirstLetters(s string, n int) int {
	letter, _ := firstLetter(s)
	if n <= 0 {
		return int(letter)
	}
	return sumOfFirstLetters(s, n-1) + sumOfFirstLetters(s, n-2)
}

// The string is a constant, though its pointer is not.
//
//gokernel:kernel
func steersByEmptyString(it kernel.Item, s string, out []int) {
	out[it.X()] = sumOfFirstLetters(s[it.X():][:0], it.X())
}
