package args

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unsafe"

	"github.com/gokernel/gokernel/internal/region"
)

// packOf returns the pack of a slice of strings or rows, for a kernel that reads it all.
func packOf[T any](t testing.TB, s []T, leaf reflect.Type) *Walk {
	element := reflect.TypeFor[T]()
	layout := &Layout{Nodes: make([]Node, 2)}
	root, leaves := &layout.Nodes[0], &layout.Nodes[1]
	root.Type, root.Stride, root.Direct, root.Headers = element, element.Size(), true, true
	root.Pointers = []Link{{Kind: element.Kind(), Type: element, To: leaves}}
	leaves.Type, leaves.Stride, leaves.Number, leaves.Object, leaves.Read = leaf, leaf.Size(), 1, 1, true
	w, err := newWalk(layout, []Target{{Node: root, Data: region.Of(s).Ptr, Len: len(s)}}, nil, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	w.layOut()
	return w
}

// made returns the bytes that some pieces have.
func made(pieces []Piece) (all []byte, err error) {
	for _, piece := range pieces {
		to := region.Of(slices.Repeat([]int64{-1}, piece.Size/8+1)).Bytes()[:piece.Size]
		err, all = cmp.Or(err, piece.Fill(to)), append(all, to...)
	}
	return all, err
}

// checkList compares both forms of a list with the mirror that is made link by link.
func checkList[T any](t *testing.T, s []T, leaf reflect.Type) {
	t.Helper()
	w := packOf(t, s, leaf)
	for _, base := range []int{0, 256, 1 << 24, 1 << 30} {
		root := w.starts[0]
		want := region.Of(make([]uint64, root.Range().Size/8)).Bytes()
		m := w.newMirror(want, base)
		for i := range s {
			m.element(root.Node, unsafe.Pointer(&s[i]), i*int(root.Node.Stride))
		}
		pieces, _ := w.Mirror(base, false)
		if got, err := made(pieces); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%T at %d: the mirror differs (%v)", s, base, err)
		}
		_, lists := w.Mirror(base, true)
		l := lists[0]
		numbers, err := made(l.Pieces)
		words := make([]uint64, l.Words*l.Len)
		for i := range l.Len {
			copy(region.Of(words[len(words)-l.Len+i:]).Bytes(), numbers[i*l.Width:][:l.Width])
		}
		if l.expand(words, l.Len); err != nil || !bytes.Equal(region.Of(words).Bytes(), want) {
			t.Errorf("%T at %d: the list of width %d differs (%v)", s, base, l.Width, err)
		}
	}
}

func TestAListStandsForItsMirror(t *testing.T) {
	const n = leastList + 5
	text, flat := strings.Repeat("a", 1<<20), make([]int32, n+256)
	for _, longest := range []int{0, 1, 15, 255, 256, 1 << 19} {
		checkList(t, fill(n, func(i int) string { return text[i:][:(longest+i)%(longest+1)] }), reflect.TypeFor[byte]())
	}
	checkList(t, fill(n, strconv.Itoa), reflect.TypeFor[byte]())
	checkList(t, fill(n, func(i int) []int32 { return [...][]int32{nil, {}, flat[i:][:i%257], make([]int32, 3)}[i%4] }), reflect.TypeFor[int32]())
	checkList(t, fill(n, func(i int) []struct{} { return make([]struct{}, i<<14) }), reflect.TypeFor[struct{}]())
}

func TestAListRefusesLinksThatHaveChanged(t *testing.T) {
	flat := make([]byte, 1<<12)
	for name, row := range map[string][]byte{"longer": flat[:8], "beside": flat[999:1000], "past the end": flat[62:69], "apart": make([]byte, 1<<22)[1<<21:][:1]} {
		rows := fill(leastList, func(i int) []byte { return flat[i%60:][:i%5] })
		pieces, lists := packOf(t, rows, reflect.TypeFor[byte]()).Mirror(0, true)
		rows[9] = row
		if _, err := made(append(pieces, lists[0].Pieces...)); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// BenchmarkPack is the host's part of a launch on many short strings, step by step. A device that works in place gets
// the mirror, and any other the list.
func BenchmarkPack(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 1))
	words := fill(4<<20, func(int) string { return strings.Repeat("a", 6+r.IntN(15)) })
	steps := func(b *testing.B) {
		w := packOf(b, words, reflect.TypeFor[byte]())
		b.Run("walk", func(b *testing.B) {
			for b.Loop() {
				packOf(b, words, reflect.TypeFor[byte]())
			}
		})
		mirror, _ := w.Mirror(0, false)
		_, lists := w.Mirror(0, true)
		b.Run("data", func(b *testing.B) { benchmarkPieces(b, w.Data()) })
		b.Run("list", func(b *testing.B) { benchmarkPieces(b, lists[0].Pieces) })
		b.Run("mirror", func(b *testing.B) { benchmarkPieces(b, mirror) })
	}
	b.Run("ordered", steps)
	r.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	b.Run("shuffled", steps)
}

func benchmarkPieces(b *testing.B, pieces []Piece) {
	stage, size := region.Of(make([]uint64, chunkBytes/8)).Bytes(), 0
	for b.Loop() {
		size = 0
		for _, piece := range pieces {
			if err := piece.Fill(stage[:piece.Size]); err != nil {
				b.Fatal(err)
			}
			size += piece.Size
		}
	}
	b.ReportMetric(float64(size), "B-up/op")
}
