package corpus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	goruntime "runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

// collecting opens a queue, and has the collector run all the time.
func collecting(t *testing.T) *runtime.Queue {
	if !testing.Short() {
		old := debug.SetGCPercent(1)
		t.Cleanup(func() { debug.SetGCPercent(old) })
	}
	return open(t)
}

func mapped[T, U any](src []T, f func(T) U) []U {
	dst := make([]U, len(src))
	for i, v := range src {
		dst[i] = f(v)
	}
	return dst
}

func sameValues[T any](t *testing.T, got, want []T) {
	t.Helper()
	goruntime.GC()
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("element %d: got %#v, want %#v", i, got[i], want[i])
		}
	}
}

// returned launches a foreach, and compares its results with Go's.
func returned[T, U any](t *testing.T, src []T, f func(T) U, launch func(*runtime.Queue, []U, []T)) []U {
	t.Helper()
	q, dst := collecting(t), make([]U, len(src))
	launch(q, dst, src)
	wait(t, q)
	sameValues(t, dst, mapped(src, f))
	return dst
}

func phrases(n int) []string {
	return mapped(counting(n, 0), func(i int) string { return strings.Repeat(fmt.Sprint("the ", i%11, " "), i%4) + "end" })
}

func TestResultsOfTheKernelsMaking(t *testing.T) {
	returned(t, counting(scaled(5000), -20), numeral, launchNumeral)
	returned(t, counting(scaled(300), 0), squaresBelow, launchSquaresBelow) // they do not fit at the first attempt
	returned(t, phrases(scaled(900)), wordsOf, launchWordsOf)
	returned(t, phrases(20), placesOf, launchPlacesOf)

	source := [][]byte{[]byte("abc"), nil}
	got := returned(t, source, copyOfBytes, launchCopyOfBytes)
	if source[0][0] = 'x'; got[0] != "abc" {
		t.Errorf("the string has changed with its bytes, to %q", got[0])
	}
}

func TestResultsKeepTheirSharing(t *testing.T) {
	for n, first := range returned(t, counting(9, 0), necklace, launchNecklace) {
		b := first
		for i := 1; i < n; i++ {
			if b = b.next; b.back.next != b || b.tail != &b.back.number || &b.window[0] != &b.store[1] || cap(b.window) != 4 {
				t.Fatalf("bead %d of %d is %+v", i, n, b)
			}
		}
		if b.next != first {
			t.Fatalf("the ring of %d is open", n)
		}
	}
}

func TestResultsThatAreErrors(t *testing.T) {
	lines := []string{"a=1", "", "end", "b", "=xy", "c=x", "d=99999999999999999999", "name=Ada", "list=z"}
	got := returned(t, lines, readSetting, launchReadSetting)
	for i, want := range mapped(lines, readSetting) {
		for _, sentinel := range []error{errBlank, io.EOF, strconv.ErrSyntax, strconv.ErrRange} {
			if errors.Is(got[i].err, sentinel) != errors.Is(want.err, sentinel) || (got[i].err == sentinel) != (want.err == sentinel) {
				t.Errorf("%q: %v is not related to %v as in Go", lines[i], got[i].err, sentinel)
			}
		}
	}
	if e, ok := errors.AsType[columnError](got[4].err); !ok || e.column != 2 {
		t.Errorf("got %#v", got[4].err)
	}
}

func rovers(n int) []rover {
	gear := map[string]int{"rope": 2}
	return mapped(counting(n, 0), func(i int) rover {
		return rover{strconv.Itoa(i), make([]float32, i%3, 8), &[2]int{i}, gear, turnLeft, []any{nil, 2.5, "x"}[i%3], i}
	})
}

func sameLinks(t *testing.T, got, want []rover, moved func(int) int) {
	t.Helper()
	for i, r := range got {
		w := want[i]
		if r.name != w.name || len(r.trail) != len(w.trail) || &r.trail[:8][7] != &w.trail[:8][7] || r.home != w.home || r.cargo != w.cargo ||
			reflect.ValueOf(r.gear).Pointer() != reflect.ValueOf(w.gear).Pointer() || r.turn(1) != 0 || r.x != moved(i) {
			t.Fatalf("rover %d is %+v, and was %+v", i, r, w)
		}
	}
}

func TestResultsThatAreTheHosts(t *testing.T) {
	for _, n := range []int{5, scaled(700)} { // the larger is packed
		q, src := collecting(t), rovers(n)
		dst, inPlace := make([]rover, n), slices.Clone(src)
		launchRoam(q, dst, src)
		launchRoam(q, inPlace, inPlace)
		launchNudge(q, runtime.Range(n), inPlace)
		launchNudge(q, runtime.Range(n), inPlace)
		wait(t, q)
		sameLinks(t, dst, src, func(i int) int { return i + 1 })
		sameLinks(t, inPlace, src, func(i int) int { return i + 1 + 2*len(src[i].name) })
	}
}

func TestStoresInArguments(t *testing.T) {
	q, flat := collecting(t), make([]int, 12)
	rows := [][]int{flat[0:1:4], flat[4:5:6], nil, flat[8:8]}
	launchExtend(q, runtime.Range(4), rows, []int{0, 2, 1, 3})
	launchExtend(q, runtime.Range(4), rows, []int{1, 0, 0, 0})
	lists := mapped(phrases(8), wordsOf)
	launchSortWords(q, runtime.Range(len(lists)), lists)
	names, lengths := []string{"a", "bc"}, make([]int, 2)
	launchRenameAndMeasure(q, runtime.Range(2), names, names, lengths)
	wait(t, q)
	sameValues(t, append(rows, flat, lengths), [][]int{{0, 0}, {0, 1, 1}, {2}, {3, 3, 3}, {0, 0, 0, 0, 0, 1, 0, 0, 3, 3, 3, 0}, {102 + '!', 203 + '!'}})
	if &rows[0][0] != &flat[0] || &rows[1][0] == &flat[4] || &rows[3][0] != &flat[8] || cap(rows[3]) != 4 {
		t.Error("a row is not where Go has it")
	}
	sameValues(t, append(lists, names), append(mapped(phrases(8), func(s string) []string { return slices.Sorted(slices.Values(wordsOf(s))) }), []string{"a!", "bc!"}))
}

func TestStoresUnderALock(t *testing.T) {
	q, old := collecting(t), &chainLink{item: 40}
	c := &lockedList{head: old}
	launchPushLink(q, runtime.Range(40), c)
	wait(t, q)
	var items []int
	last := c.head
	for l := last; l != nil; l = l.next {
		items, last = append(items, l.item), l
	}
	if slices.Sort(items); !slices.Equal(items, counting(41, 0)) || last != old {
		t.Errorf("the list has %v", items)
	}
}

func TestLaterLaunchesSeeResults(t *testing.T) {
	q, numbers := collecting(t), counting(scaled(2000), 0)
	texts, words, sums := make([]string, len(numbers)), make([][]string, len(numbers)), make([]int, len(numbers))
	launchNumeral(q, texts, numbers)
	launchWordsOf(q, words, texts)
	launchByteSum(q, sums, texts)
	launchNumeral(q, texts, sums)
	wait(t, q)
	first := mapped(numbers, numeral)
	sameValues(t, words, mapped(first, wordsOf))
	sameValues(t, texts, mapped(mapped(first, byteSum), numeral))
}

func TestKeptMemoryHoldsResults(t *testing.T) {
	q, numbers := collecting(t), counting(30, 0)
	texts, sums, lengths := make([]string, len(numbers)), make([]int, len(numbers)), make([]int, len(numbers))
	defer runtime.Keep(q, texts).Close()
	launchNumeral(q, texts, numbers)
	launchRenameAndMeasure(q, runtime.Range(10), texts, texts, lengths)
	launchByteSum(q, sums, texts)
	wait(t, q)
	want := mapped(numbers, numeral)
	for i := range 10 {
		want[i] += "!"
	}
	sameValues(t, sums, mapped(want, byteSum))
	sameValues(t, texts, make([]string, len(texts)))
	runtime.Get(q, texts[5:])
	wait(t, q)
	sameValues(t, texts, append(make([]string, 5), want[5:]...))

	rows := [][]int{make([]int, 1, 4), nil, make([]int, 0, 4)}
	defer runtime.Keep(q, rows).Close()
	launchExtend(q, runtime.Range(3), rows, []int{1, 2, 1})
	launchExtend(q, runtime.Range(3), rows, []int{1, 0, 2})
	runtime.Get(q, rows)
	wait(t, q)
	sameValues(t, rows, [][]int{{0, 0, 0}, {1, 1}, {2, 2, 2}})
}

func TestResultsPointToTheHostsSideOfKeptMemory(t *testing.T) {
	q, data, texts := collecting(t), counting(20, 0), phrases(6)
	defer runtime.Keep(q, data[:10]).Close()
	defer runtime.Keep(q, texts).Close()
	parts, words := make([][]int, 3), make([][]string, len(texts))
	launchMiddle(q, parts, []int{0, 4, 8}, data[:10])
	launchWordsOf(q, words, texts)
	wait(t, q)
	for i, part := range parts {
		if len(part) != 2 || &part[0] != &data[4*i] || cap(part) != 10-4*i {
			t.Errorf("part %d is %v, with the capacity %d", i, part, cap(part))
		}
	}
	sameValues(t, words, mapped(texts, wordsOf))
}

func TestAppendInPlace(t *testing.T) {
	for _, keep := range []bool{false, true} {
		q, n := open(t), make([]int, scaled(600))
		rows := mapped(n, func(int) []byte { return make([]byte, 0, 32) })
		if keep {
			defer runtime.Keep(q, rows).Close()
		}
		launchSpellInPlace(q, n, counting(len(n), 0), rows)
		wait(t, q)
		for i, row := range rows {
			if got := string(row[:n[i]]); got != strconv.Itoa(1001*i) {
				t.Fatalf("kept %t: row %d has %q", keep, i, got)
			}
		}
	}
}

// Spare capacity is not the launch's, so another queue may write it.
func TestOnlyWhatIsAppendedIsWritten(t *testing.T) {
	first, second, all := open(t), open(t), make([]int32, 10)
	capacities := make([]int, 4)
	launchAppendOnce(first, runtime.Range(1), all[:1], make([]int32, 2, 9), capacities[:2])
	launchAppendOnce(second, runtime.Range(1), all[5:6], nil, capacities[2:])
	wait(t, second)
	wait(t, first)
	if !slices.Equal(all, []int32{1, 7, 8, 0, 0, 1, 7, 8, 0, 0}) || !slices.Equal(capacities, []int{10, 2, 5, 0}) {
		t.Errorf("got %v, with the capacities %v", all, capacities)
	}
}

func TestResultsAreNotHeldToTheHeapsLimit(t *testing.T) {
	q, got := open(t, runtime.Heap(1<<16)), make([][]byte, 3)
	sizes := []int{1, scaled(3 << 20), 9}
	launchBulk(q, got, sizes)
	wait(t, q)
	sameValues(t, got, mapped(sizes, bulk))
	if q.Device().Kind() == runtime.Go || testing.Short() {
		return
	}
	launchBulk(q, got[:1], []int{1 << 39})
	if f, ok := errors.AsType[*runtime.Fault](q.Wait(t.Context())); !ok || !strings.Contains(f.Message, "out of memory") {
		t.Errorf("got %v", f)
	}
}

func TestAppendThatTestsTheCapacity(t *testing.T) {
	q, b := open(t), make([]byte, 1, 6)
	launchQuoteInto(q, runtime.Range(1), b)
	if wait(t, q); string(b[:6]) != "\x00\"go\"\x00" {
		t.Errorf("got %q", b[:6])
	}
}

func TestCancellingLaunchesThatAwaitResults(t *testing.T) {
	q, numbers := open(t), counting(scaled(2000), 0)
	texts, sums := make([]string, len(numbers)), make([]int, len(numbers))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, ctx := range []context.Context{ctx, t.Context()} {
		launchNumeral(q, texts, numbers)
		launchByteSum(q, sums, texts)
		if err := q.Wait(ctx); !errors.Is(err, ctx.Err()) {
			t.Fatal(err)
		}
	}
	sameValues(t, sums, mapped(mapped(numbers, numeral), byteSum))
}
