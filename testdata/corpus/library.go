package corpus

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"hash/adler32"
	"hash/fnv"
	"image"
	"image/color"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func library(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = libraryCase(name, a[it.X()], b[it.X()])
}

func libraryCase(name string, a, b uint64) uint64 {
	var raw [16]byte
	binary.LittleEndian.PutUint64(raw[:], a)
	binary.BigEndian.PutUint64(raw[8:], b)
	const prose = "  The quick, brown fox; the naïve 世界\xff fox\t"
	s, part := prose[a%20:], prose[b%40:][:a%5]
	switch name {
	case "bitCounts":
		return counts(a, b)
	case "wideArithmetic":
		hi, lo := bits.Mul64(a, b)
		sum, carry := bits.Add64(a, b, a&1)
		q, r := bits.Div32(uint32(a)%(uint32(b)|1), uint32(a>>9), uint32(b)|1)
		return mix(hi, lo, sum, carry, bits.Rem64(a, lo, b|1), uint64(q), uint64(r))
	case "exactMath":
		return exactMath(math.Float64frombits(a), math.Float64frombits(b))
	case "pcg":
		r := rand.New(rand.NewPCG(a, b))
		return mix(r.Uint64N(b|1), uint64(r.Int32N(1000)), word(r.Float64()))
	case "chacha8":
		var seed [32]byte
		copy(seed[5:], raw[:])
		return rand.NewChaCha8(seed).Uint64()
	case "encoding":
		var text [32]byte
		n := hex.Encode(text[:], raw[a%16:])
		text[b%32] ^= byte(a>>4) & 64
		m, err := hex.Decode(raw[:], text[:n])
		v, size := binary.Varint(raw[:])
		return mix(digest(text[:n]), digest(raw[:m]), bit(err == nil), uint64(v), uint64(size))
	case "unicode":
		r := rune(a>>(b%48)) % 0x11000
		r1, r2 := utf16.EncodeRune(r)
		last, _ := utf8.DecodeLastRune(raw[:b%17])
		return mix(bit(unicode.IsLetter(r)), bit(unicode.IsSpace(r)), bit(unicode.Is(unicode.Greek, r)), uint64(unicode.ToUpper(r)),
			uint64(utf16.DecodeRune(r1, r2)), uint64(last), bit(utf8.Valid(raw[:a%17])), uint64(utf8.RuneCountInString(s)))
	case "strings":
		before, _, found := strings.Cut(s, part)
		return mix(uint64(strings.Index(s, part)), uint64(strings.Count(s, "o")), uint64(strings.Compare(s, part)),
			uint64(strings.IndexRune(s, '世')), digest(strings.TrimSpace(s)), digest(before), bit(found))
	case "bytes":
		x, y := raw[a%9:], raw[b%14:][:a%3]
		return mix(uint64(bytes.Index(x, y)), uint64(bytes.Count(x, raw[:1])), uint64(bytes.Compare(x, y)), bit(bytes.Equal(x[:1], y)),
			uint64(bytes.IndexByte(x, 0)), uint64(bytes.IndexAny(x, "\x01\xff")), uint64(bytes.LastIndexAny(x, "\x00a")),
			uint64(bytes.IndexRune(x, 0x7f0)))
	case "sorting":
		return sorted(raw, a)
	case "builders":
		var text strings.Builder
		text.WriteString(prose[:a%9])
		text.WriteRune(rune(b))
		buffer := bytes.NewBuffer(raw[:2:3])
		buffer.WriteString(text.String())
		return digest(buffer.Bytes())
	case "image":
		box := image.Rect(int(int8(a)), 0, 9, int(int8(b))).Intersect(image.Rect(-5, -5, 50, 50)).Inset(1)
		c := color.NRGBAModel.Convert(color.RGBA{raw[0] & raw[1], raw[15] & raw[1], 0, raw[1]}).(color.NRGBA)
		return mix(uint64(box.Dx()*box.Dy()), bit(image.Pt(3, 3).In(box)), uint64(c.R), uint64(color.GrayModel.Convert(c).(color.Gray).Y))
	case "hashes":
		h := fnv.New64a()
		h.Write(raw[b%16:])
		return mix(h.Sum64(), uint64(adler32.Checksum(raw[a%16:])))
	case "duration":
		d := time.Duration(a)
		return mix(uint64(d.Round(time.Duration(b))), word(d.Hours()), uint64(d.Abs().Milliseconds()), digest(d.String()))
	}
	panic(noSuchCase)
}

//gokernel:kernel
func hashes(it kernel.Item, messages [][]byte, sums [][sha256.Size]byte) {
	sums[it.X()] = sha256.Sum256(messages[it.X()])
}

func counts(a, b uint64) (r uint64) {
	x8, x16, x32, k := uint8(a), uint16(a), uint32(a), int(b)
	for _, n := range [...]int{
		bits.Len8(x8), bits.Len16(x16), bits.Len32(x32), bits.Len64(a),
		bits.LeadingZeros8(x8), bits.LeadingZeros16(x16), bits.LeadingZeros32(x32), bits.LeadingZeros64(a),
		bits.TrailingZeros8(x8), bits.TrailingZeros16(x16), bits.TrailingZeros32(x32), bits.TrailingZeros64(a),
		bits.OnesCount8(x8), bits.OnesCount16(x16), bits.OnesCount32(x32), bits.OnesCount64(a),
	} {
		r = r*67 + uint64(n)
	}
	return mix(r, uint64(bits.RotateLeft8(x8, k)), uint64(bits.RotateLeft16(x16, k)), uint64(bits.RotateLeft32(x32, k)),
		bits.RotateLeft64(a, k), uint64(bits.Reverse8(x8)), uint64(bits.Reverse16(x16)), bits.Reverse64(a), bits.ReverseBytes64(a))
}

func exactMath(x, y float64) uint64 {
	fraction, exponent := math.Frexp(x)
	integer, rest := math.Modf(y)
	return mix(word(fraction), uint64(exponent), word(integer), word(rest), word(math.Ldexp(y, exponent)), word(math.Dim(x, y)),
		word(math.Nextafter(x, y)), word(math.Remainder(x, y)), word(math.Logb(x)), word(math.Asin(x)), word(math.Acos(y)), word(math.Cbrt(x)), word(math.Pow10(exponent)),
		uint64(math.Float32bits(float32(exponent))), word(kernel.Abs(float32(x))), uint64(kernel.Abs(int8(exponent))),
		word(kernel.Radians(float32(x))), word(kernel.Degrees(y)))
}

func sorted(raw [16]byte, a uint64) uint64 {
	stable, falling := raw, raw
	s := raw[:a%17]
	slices.Sort(s)
	slices.SortStableFunc(stable[:], func(x, y byte) int { return cmp.Compare(x&3, y&3) })
	slices.SortFunc(falling[:], func(x, y byte) int { return cmp.Compare(y, x) })
	at, found := slices.BinarySearch(s, 0x7f)
	above := sort.Search(len(s), func(i int) bool { return s[i] > 9 })
	s = slices.Compact(s)
	s = slices.Delete(s, 0, len(s)/2)
	return mix(digest(raw[:]), digest(stable[:]), digest(falling[:]), digest(s), uint64(at), bit(found), uint64(above))
}
