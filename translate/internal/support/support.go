// Package support is the part of Go's run time that kernels need, written as Go for the translator to inline.
// It imports nothing, so that the translator can type-check it alone.
package support

// EqualStrings is a == b.
func EqualStrings(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range len(a) {
		if a[i] != b[i] {
			return false
		}
	}
	return true
}

// LessStrings is a < b.
func LessStrings(a, b string) bool {
	for i := 0; i < len(a) && i < len(b); i++ {
		if a[i] != b[i] {
			return a[i] < b[i]
		}
	}
	return len(a) < len(b)
}

const replacement = 0xFFFD

// DecodeRune returns the first rune of s, which is not empty, and its width, as a range loop does.
func DecodeRune(s string) (r rune, width int) {
	r = rune(s[0])
	var least rune
	switch {
	case r < 0x80:
		return r, 1
	case r&0xE0 == 0xC0:
		r, width, least = r&0x1F, 2, 0x80
	case r&0xF0 == 0xE0:
		r, width, least = r&0x0F, 3, 0x800
	case r&0xF8 == 0xF0:
		r, width, least = r&0x07, 4, 0x10000
	default:
		return replacement, 1
	}
	for i := 1; i < width; i++ {
		if i >= len(s) || s[i]&0xC0 != 0x80 {
			return replacement, 1
		}
		r = r<<6 | rune(s[i]&0x3F)
	}
	if r < least || !valid(int64(r)) {
		return replacement, 1
	}
	return r, width
}

func valid(r int64) bool { return 0 <= r && r < 0xD800 || 0xDFFF < r && r <= 0x10FFFF }

// EncodeRune writes string(r) to dst, which has room, and returns its length.
func EncodeRune(dst []byte, r int64) int {
	if !valid(r) {
		r = replacement
	}
	width, lead := 4, byte(0xF0)
	switch {
	case r < 0x80:
		width, lead = 1, 0
	case r < 0x800:
		width, lead = 2, 0xC0
	case r < 0x10000:
		width, lead = 3, 0xE0
	}
	for i := width - 1; i > 0; i-- {
		dst[i] = 0x80 | byte(r)&0x3F
		r >>= 6
	}
	dst[0] = lead | byte(r)
	return width
}

// EncodeRunes writes string(runes) to dst, which has room, and returns its length.
func EncodeRunes(dst []byte, runes []rune) (n int) {
	for _, r := range runes {
		n += EncodeRune(dst[n:], int64(r))
	}
	return min(n, len(dst))
}

// DecodeRunes writes []rune(s) to dst, which has room, and returns its length.
func DecodeRunes(dst []rune, s string) (n int) {
	for _, r := range s {
		dst[n] = r
		n++
	}
	return min(n, len(dst))
}

// Divide is x / y, by Smith's method with C99's treatment of infinities, as in Go. Negative has the sign bits
// of their four parts, since no arithmetic finds that of a NaN.
func Divide(x, y complex128, negative [4]bool) complex128 {
	a, b, c, d := real(x), imag(x), real(y), imag(y)
	var re, im float64
	if max(c, -c) >= max(d, -d) {
		t := d / c
		scale := c + float64(t*d)
		re, im = (a+float64(b*t))/scale, (b-float64(a*t))/scale
	} else {
		t := c / d
		scale := d + float64(t*c)
		re, im = (float64(a*t)+b)/scale, (float64(b*t)-a)/scale
	}
	if !isNaN(re) || !isNaN(im) {
		return complex(re, im)
	}
	zero := 0.0
	scale := 1 / zero
	switch {
	case y == 0 && (!isNaN(a) || !isNaN(b)):
		return complex(a/c, b/c)
	case (isInf(a) || isInf(b)) && isFinite(c) && isFinite(d):
		a, b = direction(a, negative[0]), direction(b, negative[1])
	case (isInf(c) || isInf(d)) && isFinite(a) && isFinite(b):
		c, d, scale = direction(c, negative[2]), direction(d, negative[3]), 0
	default:
		return complex(re, im)
	}
	return complex(scale*(float64(a*c)+float64(b*d)), scale*(float64(b*c)-float64(a*d)))
}

func isNaN(x float64) bool    { return !(x <= 0 || x > 0) }
func isFinite(x float64) bool { return !isNaN(x * 0) }
func isInf(x float64) bool    { return !isNaN(x) && !isFinite(x) }

// direction returns 1 for an infinity and 0 for anything else, with x's sign.
func direction(x float64, negative bool) (unit float64) {
	if isInf(x) {
		unit = 1
	}
	if negative {
		return -unit
	}
	return unit
}
