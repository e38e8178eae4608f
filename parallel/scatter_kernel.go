package parallel

import "github.com/gokernel/gokernel/kernel"

// keyRoutes has a route for the width of the keys, and empty ones for the others. One kernel then serves all widths,
// which keeps the generated files small.
type keyRoutes struct {
	of8  route[uint8]
	of16 route[uint16]
	of32 route[uint32]
	of64 route[uint64]
}

func routesOf[W word](dst, src []W) (r keyRoutes) {
	to, from := memoryOf(dst), memoryOf(src)
	switch bitsOf[W]() {
	case 8:
		r.of8 = routeOf[uint8](to, from, 1)
	case 16:
		r.of16 = routeOf[uint16](to, from, 1)
	case 32:
		r.of32 = routeOf[uint32](to, from, 1)
	default:
		r.of64 = routeOf[uint64](to, from, 1)
	}
	return r
}

// scatter is scatterAlone for groups, over n keys. It first sorts each tile in local memory, so that its writes come
// in runs.
//
// A run ends inside a line of the cache, and is slow to write unless its neighbours are written at much the same time.
// So neighbouring tiles belong to different groups. Two share a strip and its counts: one works up from the strip's
// start, and one down from its end.
//
// If whole, the keys are 32-bit integers without values, and the tile holds them. Otherwise it holds each key's origin
// in the tile and, in the low byte, its digit.
//
//gokernel:kernel
func scatter(it kernel.Item, keys keyRoutes, values cargo, c census, n int, by order[uint64], shift uint, whole bool) {
	l, t := uint(uint8(it.Local().X)), kernel.Local[tile](it)
	down, bit := it.Group().X&1, shift*uint(oneIf(whole))
	from := it.Group().X>>1 + down // the strip at whose start the group begins
	next := c.start(from, int(l))  // the edge of what has been written with the digit l
	for done := 0; done < c.strip>>1; done += tileKeys {
		base := from*c.strip + done - down*(2*done+tileKeys)
		if base >= n {
			continue
		}
		count := uint(min(max(n-base, 1), tileKeys))
		if whole {
			t.loadWhole(l, rest(keys.of32.src, base), uint32(by.flip))
		} else {
			for i := l; i < tileKeys; i += scatterItems {
				t.keys[i] = uint32(i)<<8 | (radix - 1)
				if i < count {
					t.keys[i] = uint32(i)<<8 | uint32(digit(by.key(keys.load(base+int(i))), shift))
				}
			}
		}
		it.Barrier()
		for half := bit; half-bit < 8; half += 4 {
			t.sort(it, half)
		}
		t.edges[l+1] = t.end(l, count, bit)
		it.Barrier()
		next -= int(t.edges[l+uint(down)])
		t.places[l] = next
		next += int(t.edges[l+uint(down^1)])
		it.Barrier()
		if whole {
			t.storeWhole(l, keys.of32.dst, count, bit, uint32(by.flip))
		}
		for i := l; i < count && !whole; i += scatterItems {
			to, origin := t.places[uint8(t.key(i))]+int(i), base+int(t.key(i)>>8)
			keys.store(to, keys.load(origin))
			values.move(to, origin)
		}
		it.Barrier()
	}
}

func (r *keyRoutes) load(i int) uint64 {
	return uint64(load(r.of8.src, i)) | uint64(load(r.of16.src, i)) | uint64(load(r.of32.src, i)) | load(r.of64.src, i)
}

func (r *keyRoutes) store(i int, key uint64) {
	store(r.of8.dst, i, uint8(key))
	store(r.of16.dst, i, uint16(key))
	store(r.of32.dst, i, uint32(key))
	store(r.of64.dst, i, key)
}
