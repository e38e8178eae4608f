package hashmap_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/gokernel/gokernel/internal/format/hashmap"
)

func hash[K any](key K) uint32 { return hashmap.Hash(hashmap.Seed, reflect.ValueOf(&key).Elem()) }

// Checked-in kernels have the hash built in.
func TestHashNeverChanges(t *testing.T) {
	type key struct {
		name string
		_    int
		at   [2]int8
		ok   bool
		z    complex64
		any  any
		p    *int
	}
	if got := hashmap.Finish(hash(key{name: "é", at: [2]int8{-1, 2}, ok: true, z: 1i, any: 2.5, p: new(int)}), 24); got != 0xd810a290 {
		t.Errorf("got %#x", got)
	}
	if hash(0.0) != hash(math.Copysign(0, -1)) {
		t.Error("the two zeros differ")
	}
}

func TestOperationsAsInGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	table, want := hashmap.Make[int, int](3, 0), map[int]int{}
	for step := range 20_000 {
		key := r.IntN(1 + step%300)
		h := hash(key / 3) // so that whole hashes collide too
		switch n := r.IntN(1000); {
		case n == 0:
			hashmap.Clear(table)
			clear(want)
		case n < 400:
			hashmap.Delete(table, key, h, 0)
			delete(want, key)
		case n < 900:
			hashmap.Assign(table, key, h, 0, step)
			want[key] = step
		}
		value, ok := hashmap.Lookup(table, key, h, 0)
		if v, has := want[key]; value != v || ok != has || hashmap.Len(table) != len(want) {
			t.Fatalf("step %d: got %d, %t of %d; want %d, %t of %d", step, value, ok, hashmap.Len(table), v, has, len(want))
		}
		if step%50 > 0 {
			continue
		}
		got, end := map[int]int{}, hashmap.End(table)
		for i := hashmap.Next(table, 0, end); i < end; i = hashmap.Next(table, i+1, end) {
			got[hashmap.Key(table, i)] += hashmap.Value(table, i)
		}
		if !maps.Equal(got, want) {
			t.Fatalf("step %d: a range gives %v, want %v", step, got, want)
		}
	}
}

func TestHostMap(t *testing.T) {
	m := map[string]int{}
	for _, n := range []int{0, 1, 2, 3, 4, 5, 64, 65, 40_000} {
		for i := range n {
			m[strconv.Itoa(i)] = i + 1
		}
		table := (*hashmap.Table[string, int])(hashmap.Of(reflect.ValueOf(m)))
		for i := range n + 2 {
			key := strconv.Itoa(i)
			if value, ok := hashmap.Lookup(table, key, hash(key), 0); ok != (i < n) || value != m[key] {
				t.Fatalf("%q among %d: got %d, %t", key, n, value, ok)
			}
		}
	}
	if got, want := hashmap.TypeOf(reflect.TypeOf(m)), reflect.TypeFor[hashmap.Table[string, int]](); !got.ConvertibleTo(want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
