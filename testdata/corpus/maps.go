package corpus

import (
	"maps"
	"math"
	"slices"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func ownMaps(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = mapCase(name, a[it.X()], b[it.X()])
}

func mapCase(name string, a, b uint64) uint64 {
	switch name {
	case "churn":
		return churnMap(a, b)
	case "nilMap":
		return useNilMap(a, b)
	case "changedInRange":
		return changeMapInRange(a, b)
	case "floatKeys":
		return floatKeys(a, b)
	case "interfaceKeys":
		return interfaceKeys(a, b)
	case "pointerKeys":
		return pointerKeys(a, b)
	case "nestedMaps":
		return nestedMaps(a, b)
	case "packageMaps":
		return packageMaps(a, b)
	}
	panic(noSuchCase)
}

func churnMap(a, b uint64) (sum uint64) {
	m := make(map[uint8]uint64, int8(b))
	for i := range a % 50 {
		b = b*0x9e3779b97f4a7c15 + 1
		switch key := uint8(b >> 59); {
		case b>>40%31 == 0:
			clear(m)
		case b>>40%3 == 0:
			delete(m, key)
		default:
			m[key] += i
		}
	}
	for key, value := range m {
		sum += mix(uint64(key), value)
	}
	value, ok := m[uint8(a%32)]
	return mix(sum, value, bit(ok), uint64(len(m)))
}

func useNilMap(a, b uint64) uint64 {
	var m map[uint8]uint64
	if a%2 == 0 {
		m = map[uint8]uint64{1: a, 2: b}
	}
	delete(m, 2)
	for range m {
		a++
	}
	if b%3 == 0 {
		m[3] = 1
	} else if b%3 == 1 {
		clear(m)
	}
	return mix(a, m[1], uint64(len(m)), bit(m == nil))
}

// An entry that is deleted before its turn is skipped, one that is changed shows its new value, and growth repeats none.
func changeMapInRange(a, b uint64) (sum uint64) {
	m, n := map[uint8]uint64{}, uint8(a%6*2)
	for key := range n {
		m[key] = 0
	}
	turns := uint64(0)
	for key, value := range m {
		if key >= n {
			continue
		}
		delete(m, key^1)
		sum, turns = sum+value, turns+1
		for other := range n {
			if _, ok := m[other]; ok {
				m[other] += b
			}
		}
		m[100+key], m[120+key], m[140+key] = 0, 0, 0
	}
	for range m {
		clear(m)
		sum++
	}
	return mix(sum, turns)
}

func floatKeys(a, b uint64) (sum uint64) {
	x, y := math.Float64frombits(a), math.Float64frombits(b)
	m := map[float64]uint64{}
	for i, key := range [...]float64{0, x, y, x, -y} {
		m[key] += uint64(i)
	}
	delete(m, y+1)
	for key, value := range m {
		sum += mix(word(key), value)
	}
	return mix(sum, uint64(len(m)))
}

func interfaceKeys(a, b uint64) uint64 {
	key := func(n uint64) any {
		switch n % 8 {
		case 0:
			return nil
		case 1:
			return int(n % 3)
		case 2:
			return uint(n % 3)
		case 3:
			return "abc"[:n%3]
		case 4:
			return [2]any{n%3 == 0, "x"}
		case 5:
			return [1]any{[]int{1}}
		}
		return struct{ x, _ int8 }{int8(n % 3), int8(n)}
	}
	m := map[any]uint64{}
	found := m[key(a>>3)]
	for _, n := range [...]uint64{a, b} {
		m[key(n)] += n
	}
	return mix(found, m[key(a+b)], uint64(len(m)))
}

func pointerKeys(a, b uint64) uint64 {
	var cells [4]int
	m := map[*int]uint64{nil: 7}
	for _, n := range [...]uint64{a, b, a >> 2} {
		m[&cells[n%4]] += n
	}
	return mix(m[&cells[1]], m[nil], m[new(int)], uint64(len(m)))
}

func nestedMaps(a, b uint64) (sum uint64) {
	type entry struct {
		list []uint64
		big  [70]uint8
	}
	m := map[string]map[bool]entry{}
	for i := range a % 7 {
		name := "abcd"[:b>>i%4]
		if m[name] == nil {
			m[name] = map[bool]entry{}
		}
		e := m[name][i%2 == 0]
		e.list = append(e.list, i)
		e.big[a%70]++
		m[name][i%2 == 0] = e
	}
	for name, inner := range m {
		for even, e := range inner {
			sum += mix(digest(name), bit(even), mix(e.list...), uint64(e.big[a%70]))
		}
	}
	return sum
}

func packageMaps(a, b uint64) uint64 {
	m := maps.Collect(slices.All([]uint64{a, b, a ^ b}))
	c := maps.Clone(m)
	maps.DeleteFunc(c, func(_ int, v uint64) bool { return v%2 == 0 })
	same := maps.Equal(m, c)
	c[9] = a
	maps.Copy(m, c)
	return mix(bit(same), uint64(len(c)), uint64(slices.Max(slices.Collect(maps.Keys(m)))), bit(maps.Clone(map[int]uint64(nil)) == nil))
}
