package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func unreadTexts(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = unreadCase(name, a[it.X()], b[it.X()])
}

type callCounter struct{ calls *uint64 }

func (t callCounter) String() string { *t.calls++; return "callCounter" }

type weekday uint8

func (d weekday) String() string { return [...]string{"Mon", "Tuë", "Wed"}[d%3] }

type badByte struct{ at int }

func (e *badByte) Error() string { return fmt.Sprintf("bad byte at %d", e.at) }

var errShort = errors.New("too short")

func failf(format string, operands ...any) error { return fmt.Errorf("text: "+format, operands...) }

// None of these makes text on the device, so they may hold what it cannot print.
func unreadCase(name string, a, b uint64) uint64 {
	switch name {
	case "comparedWithNil":
		var err error
		if a%3 == 0 {
			err = fmt.Errorf("%p is %v", &b, map[int]int(nil))
		}
		return bit(err != nil)
	case "wrapped":
		err := [...]error{nil, errShort, errSentinel}[a%3]
		one, two := failf("%p: %w", &b, err), fmt.Errorf("%[2]w %[1]w %[1]w %[3]p", err, errShort, &b)
		list := two.(interface{ Unwrap() []error }).Unwrap()
		return mix(bit(errors.Is(one, errShort)), bit(errors.Unwrap(one) == err), uint64(len(list)), bit(list[0] == errShort),
			bit(errors.Unwrap(fmt.Errorf("%v", err)) == nil))
	case "panicNumbers":
		if a%4 == 0 {
			panic(fmt.Sprintf("%d%% {%6.2f} %#x %t %c %v %+q", int8(a), math.Float64frombits(b), b, a < b, 'a'+a%8, float32(b), "tuë"[:a&4]))
		}
		return a
	case "panicError":
		if err := [...]error{nil, errShort, errSentinel}[b%3]; a%4 == 0 {
			panic(fmt.Errorf("on %v: % x: %w", weekday(b), []byte{1, byte(b)}, err))
		}
		return a
	case "panicSprint":
		if a%4 == 0 {
			panic(fmt.Sprint("a", a, b, "b", meters(b%8), errShort))
		}
		return a
	}
	panic(noSuchCase)
}

// The texts that are read have several kernels, since PoCL's time grows faster than a kernel's length.
//
//gokernel:kernel
func verbTexts(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = verbCase(name, a[it.X()], b[it.X()])
}

//gokernel:kernel
func operandTexts(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = operandCase(name, a[it.X()], b[it.X()])
}

//gokernel:kernel
func printerTexts(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = printerCase(name, a[it.X()], b[it.X()])
}

//gokernel:kernel
func splicedTexts(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = splicedCase(name, a[it.X()], b[it.X()])
}

func splicedCase(name string, a, b uint64) uint64 {
	width, precision := int(a%9)-4, int8(b%4)
	switch name {
	case "joined":
		return digest(fmt.Sprintf("%"+strconv.Itoa(width)+"."+strconv.Itoa(int(precision))+"s|", awkwardText))
	case "printed":
		return digest(fmt.Sprintf(fmt.Sprintf("%%%%%%0%dd %%.%[2]vd", width, precision), int16(b), a%3))
	}
	panic(noSuchCase)
}

const awkwardText = "a\"ü\n\xffz"

type hidden struct{ Day weekday }

type logEntry struct {
	hidden
	Day, day weekday
	Err      error
	Pair     [2]int8
}

type selfPrinted int

func (p selfPrinted) Format(s fmt.State, verb rune) {
	width, _ := s.Width()
	fmt.Fprintf(s, "%c%d%t", verb, width+int(p), s.Flag('+'))
}

func verbCase(name string, a, b uint64) uint64 {
	s, f := awkwardText[:a%8], math.Float64frombits(b)
	switch name {
	case "integers":
		return digest(fmt.Sprintf("%+06d,%-#8x", int16(b), a))
	case "runes":
		return digest(fmt.Sprintf("%c %t", rune(a%0x3000), a < b))
	case "floats":
		return digest(fmt.Sprintf("%9v", float32(f)))
	case "strings":
		return digest(fmt.Sprintf("%5.2s|%q|% X", s, s, []byte(s)))
	case "stars":
		return digest(fmt.Sprintf("%*.*d", int(a%9)-4, int(b%5)-1, b%100))
	}
	panic(noSuchCase)
}

func operandCase(name string, a, b uint64) uint64 {
	switch name {
	case "methods":
		err := [...]error{nil, errShort, &badByte{int(b % 99)}, (*badByte)(nil)}[a%4]
		return digest(fmt.Errorf("%4s %w %+3v", weekday(b), err, selfPrinted(a%7)).Error())
	case "composite":
		return digest(fmt.Sprintf("%+v %#v", &logEntry{hidden{weekday(a)}, 1, 2, [...]error{nil, errShort}[b&1], [2]int8{int8(a), 1}}, []bool{true, a < b}[:b%3]))
	}
	panic(noSuchCase)
}

func printerCase(name string, a, b uint64) uint64 {
	s := awkwardText[:a%8]
	switch name {
	case "mistakes":
		return digest(fmt.Sprintf("%T %d %s", weekday(a), a < b, nil, s) + fmt.Sprintf("%s %d", s))
	case "methodWithEffect":
		_ = fmt.Errorf("%v %s", callCounter{&a}, callCounter{&a})
		return a
	case "chosenFormat":
		format := "%t!"
		if a > 9 {
			format = "<%v>"
		}
		return digest(fmt.Errorf(format, a < b).Error())
	case "changedLater":
		word := []byte{'a', byte(a)}
		err := fmt.Errorf("%s", word)
		word[0] = 'b'
		return digest(err.Error())
	case "kin":
		var buffer bytes.Buffer
		v := [...]any{s, a < b, nil}[b%3]
		n, _ := fmt.Fprint(&buffer, v, v, s)
		fmt.Fprintln(&buffer, v, s)
		text := fmt.Appendln(fmt.Append(fmt.Appendf(buffer.Bytes(), "<%s>", s), s), s)
		return mix(uint64(n), digest(text), digest(fmt.Sprintln(s, s)))
	}
	panic(noSuchCase)
}
