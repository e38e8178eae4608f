package other

import "errors"

// A path is digits between dots. One with a ! does what no device can, so only a constant path translates.

type step struct {
	child      uint64
	rest       string
	more, bang bool
}

var separator = byte('.')

func parseStep(path string) (s step) {
	for i := range len(path) {
		switch path[i] {
		case separator:
			s.rest, s.more = path[i+1:], true
			return s
		case '!':
			s.bang = true
		default:
			s.child = 10*s.child + uint64(path[i]-'0')
		}
	}
	return s
}

type search struct {
	sum   uint64
	again bool
	path  string
}

// Follow mixes a seed with a path.
func Follow(seed uint64, path string) uint64 {
	s := &search{sum: seed}
	if descend(s, path); s.again {
		return Follow(s.sum, s.path)
	}
	return s.sum
}

func descend(c *search, path string) {
	s := parseStep(path)
	shout := func() {
		go shorten(&s)
		c.again, c.path = true, s.rest
	}
	if s.bang {
		shout()
	}
	if c.sum = 31*c.sum + s.child; c.sum%7 == 0 {
		c.sum = c.sum/7 | 1
		descend(c, path)
	} else if s.more {
		descend(c, s.rest)
	}
}

func shorten(s *step) { s.rest = "" }

// Fields has a part of each kind that a call at generation can give.
type Fields struct {
	Small int8
	Flag  bool
	Pair  [2]uint16
	Ratio float32
	Tail  string
	Made  string
	None  []int
}

var errEmpty = errors.New("empty")

// Take takes a string apart.
func Take(s string, skip int8) (Fields, int32, error) {
	if s == "" {
		return Fields{}, 0, errEmpty
	}
	return Fields{skip, true, [2]uint16{uint16(s[0]), 65535}, 1 / float32(len(s)), s[-skip:], s + "!", nil}, -int32(len(s)), nil
}
