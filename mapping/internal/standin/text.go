package standin

import "unsafe"

// view returns b as a string, without a copy.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// MakeBytes stands in for an allocation that the runtime need not zero.
func MakeBytes(n int) []byte { return make([]byte, n) }

// GrowBytes stands in for the growth of a bytes.Buffer, which recovers from running out of memory.
func GrowBytes(b []byte, n int) []byte {
	grown := make([]byte, len(b), max(len(b)+n, 2*cap(b)))
	copy(grown, b)
	return grown
}

// Equal stands in for bytes.Equal.
func Equal(a, b []byte) bool { return view(a) == view(b) }

// Compare stands in for bytes.Compare.
func Compare(a, b []byte) int { return CompareString(view(a), view(b)) }

// CompareString stands in for strings.Compare.
func CompareString(a, b string) int {
	x, y := len(a), len(b)
	for i := range min(x, y) {
		if a[i] != b[i] {
			x, y = int(a[i]), int(b[i])
			break
		}
	}
	return max(-1, min(x-y, 1))
}

// Count returns how often c occurs in b.
func Count(b []byte, c byte) int { return CountString(view(b), c) }

// CountString returns how often c occurs in s.
func CountString(s string, c byte) (n int) {
	for i := range len(s) {
		if s[i] == c {
			n++
		}
	}
	return n
}

// IndexByte stands in for bytes.IndexByte.
func IndexByte(b []byte, c byte) int { return IndexByteString(view(b), c) }

// IndexByteString stands in for strings.IndexByte.
func IndexByteString(s string, c byte) int {
	for i := range len(s) {
		if s[i] == c {
			return i
		}
	}
	return -1
}

// Index stands in for bytes.Index.
func Index(b, part []byte) int { return IndexString(view(b), view(part)) }

// IndexString stands in for strings.Index.
func IndexString(s, part string) int {
	for i := range len(s) - len(part) + 1 {
		if s[i:i+len(part)] == part {
			return i
		}
	}
	return -1
}

// IndexAny stands in for bytes.IndexAny.
func IndexAny(b []byte, chars string) int {
	for i, r := range view(b) {
		if holds(chars, r) {
			return i
		}
	}
	return -1
}

// LastIndexAny stands in for bytes.LastIndexAny.
func LastIndexAny(b []byte, chars string) int {
	last := -1
	for i, r := range view(b) {
		if holds(chars, r) {
			last = i
		}
	}
	return last
}

func holds(chars string, r rune) bool {
	for _, c := range chars {
		if c == r {
			return true
		}
	}
	return false
}
