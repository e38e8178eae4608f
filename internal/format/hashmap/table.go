// Package hashmap is a map as a device holds it. The maps that kernels make, those of the host and those that are
// built into a kernel all have this layout and this hash, so one look-up serves them all.
//
// Generated kernels have both built in, so neither ever changes.
//
// A map is a pointer to a [Table]. A key's hash starts as [Seed], and takes in the key's parts in order:
//
//	a bool or an integer    [Word], of 0 or 1 or of the number converted to uint64
//	a float                 [Float32] or [Float64], of its bits; a complex number is two floats
//	a string                [String]
//	a struct or an array    its fields but the blank ones, or its elements
//	an interface            its dynamic value, or nothing if it is nil
//	a pointer               nothing, but see Table.Mask
//
// [Finish] ends it. This file and operations.go import nothing, so that the translator can type-check them alone.
package hashmap

// A Table is a map's entries, in chains by hash. An entry keeps its number for as long as it is in the map.
type Table[K, V any] struct {
	Count int // of entries in the map
	Used  int // the entries from this number on are unused
	Free  int // 1 + the number of the first deleted entry, or 0; its link leads to the next

	// Mask is all ones if hashes take in where a key's pointers point, and otherwise 0. What they take in is the sum,
	// over the pointers that are not nil, of the distance in bytes from the Table on the device.
	Mask uint32

	// Heads has 1 + the number of each chain's first entry, or 0. Its length is a power of two, unless Count is 0. A hash's
	// low bits choose the chain.
	Heads []uint32

	// Links has, for each entry, its hash in the high half, and in the low half 1 + the number of the chain's next
	// entry, or 0. A deleted entry has the hash 0, which no key has.
	Links  []uint64
	Keys   []K
	Values []V
}

// The numbers of a Table's fields.
const (
	CountField = iota
	UsedField
	FreeField
	MaskField
	HeadsField
	LinksField
	KeysField
	ValuesField
)

// MaxEntries is the most entries in a Table.
const MaxEntries = 1 << 30

// Seed is the hash of no parts.
const Seed uint32 = 0x811C9DC5

// Word adds a number to a hash. GPUs multiply 32 bits at a time.
func Word(h uint32, x uint64) uint32 {
	h = (h ^ uint32(x)) * 0x9E3779B1
	h = (h ^ h>>15 ^ uint32(x>>32)) * 0x85EBCA77
	return h ^ h>>13
}

// Float32 adds the float32 with those bits to a hash. The two zeros are equal.
func Float32(h, bits uint32) uint32 { return Float64(h, uint64(bits)<<32) }

// Float64 is Float32 for a float64.
func Float64(h uint32, bits uint64) uint32 {
	if bits<<1 == 0 {
		bits = 0
	}
	return Word(h, bits)
}

// String adds a string to a hash, as FNV-1a does, and then its length.
func String(h uint32, s string) uint32 {
	for i := range len(s) {
		h = (h ^ uint32(s[i])) * 0x01000193
	}
	return h + uint32(len(s))
}

// Finish returns the hash that a Table holds. Pointers is the sum of distances under the table's Mask.
func Finish(h, pointers uint32) uint32 {
	h += pointers
	h = (h ^ h>>16) * 0x85EBCA6B
	h = (h ^ h>>13) * 0xC2B2AE35
	return h ^ h>>16 | 1<<31
}

// Live reports whether the entry with that link is in the map.
func Live(link uint64) bool { return link>>32 != 0 }

// Chain puts entry i, whose key has that finished hash, at the start of its chain.
func Chain(heads []uint32, links []uint64, i int, hash uint32) {
	head := &heads[int(hash)&(len(heads)-1)]
	links[i], *head = uint64(hash)<<32|uint64(*head), uint32(i+1)
}
