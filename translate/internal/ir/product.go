package ir

// A TileProduct multiplies two tiles in local memory, and adds each of the results to a sum that one thread keeps. What
// it computes is defined thread by thread. Tensor cores work for 32 threads at once, so a whole team must come to it
// together, as to a barrier.
//
// A tile has ProductSide places, with ProductDepth bytes of iterations for each. A thread has a sum for each pair of
// one of its places in the first tile and one in the second, and the first varies faster. Floats are added in any
// order, and to no promised precision; integers wrap.
const (
	ProductTeam  = 128
	ProductSide  = 128
	ProductDepth = 128
	ProductSums  = ProductSide * ProductSide / ProductTeam

	// FactorBytes is the room for each tile, padding included. The second follows the first.
	FactorBytes = ProductSide * (ProductDepth + factorPadding)

	// factorPadding puts eight adjacent rows of a tile in different banks.
	factorPadding = 16
)

// ProductPlaces is how many places a thread has in each tile.
var ProductPlaces = [2]int{8, 16}

// An Encoding says what number an element of a tile is.
type Encoding string

// The encodings, by their names in PTX.
const (
	SignedByte   Encoding = "s8"
	UnsignedByte Encoding = "u8"
	Float16      Encoding = "f16"
	BFloat16     Encoding = "bf16"
)

// Type returns the type in which memory holds such an element.
func (e Encoding) Type() Type {
	switch e {
	case SignedByte:
		return I8
	case UnsignedByte:
		return U8
	default:
		return U16
	}
}

// A Factor is the layout of one tile.
type Factor struct {
	Encoding
	Across bool // adjacent elements are of adjacent places, and not of adjacent iterations
}

func (f Factor) String() string {
	if f.Across {
		return string(f.Encoding) + "_across"
	}
	return string(f.Encoding)
}

// Factors are the two of a TileProduct: bytes of either sign, or floats of one encoding.
type Factors [2]Factor

func (f Factors) String() string { return f[0].String() + "_by_" + f[1].String() }

// Sum returns the type of the sums.
func (f Factors) Sum() Type {
	if f[0].Type() == U16 {
		return F32
	}
	return I32
}

// Iterations returns how many a tile holds.
func (f Factor) Iterations() int { return ProductDepth / int(f.Type().Size()) }

// Steps returns the bytes from one place's element to the next's, and from one iteration's to the next's.
func (f Factor) Steps() (place, iteration int) {
	size := int(f.Type().Size())
	if f.Across {
		return size, ProductSide*size + factorPadding
	}
	return ProductDepth + factorPadding, size
}

// A Digit of a number x is x / Unit % Base. It counts Weight times.
type Digit struct{ Unit, Base, Weight int }

// Digits returns where a thread's place number n lies in a tile: at the sum of those digits of the thread's number, and
// those of n. This is how tensor cores deal out their results, in slabs of 16 places.
func (f Factors) Digits(side int) (ofThread, ofN []Digit) {
	// A slab has two halves of eight places. Bytes can be transposed only in pairs, which interleaves the halves.
	half, step := 8, 1
	if f[side].Across && f[side].Type().Size() == 1 {
		half, step = 1, 2
	}
	if side == 0 {
		return []Digit{{4, 8, step}, {32, 2, 64}}, []Digit{{1, 2, half}, {2, 4, 16}}
	}
	return []Digit{{1, 4, 2 * step}, {64, 2, 64}}, []Digit{{1, 2, step}, {2, 2, half}, {4, 4, 16}}
}
