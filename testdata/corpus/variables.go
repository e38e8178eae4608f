package corpus

import (
	"errors"
	"time"

	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func variables(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = variableCase(name, a[it.X()], b[it.X()])
}

type chain struct {
	next  *chain
	value uint64
}

var (
	chainEnd  chain
	chainHead = &chain{&chain{&chainEnd, 2}, 1}

	quartet  = [4]uint64{1, 2, 3, 4}
	lastOf   = quartet[1:]
	secondOf = &quartet[1]
)

type figure interface{ surface() uint64 }

type (
	tile  struct{ side uint64 }
	plank struct{ width, height uint64 }
)

func (t *tile) surface() uint64 { return t.side * t.side }
func (p plank) surface() uint64 { return p.width * p.height }

type codedError struct{ code uint64 }

func (*codedError) Error() string { return "coded" }

var (
	operators = []func(a, b uint64) uint64{func(a, b uint64) uint64 { return a + b }, nil, func(a, b uint64) uint64 { return a * b }}
	commands  = []struct {
		name string
		run  func(a uint64) uint64
	}{{"area", func(a uint64) uint64 { return figures[a%2].surface() }}, {"negate", func(a uint64) uint64 { return -a }}}

	figures          = []figure{&tile{2}, plank{2, 3}}
	favourite figure = &tile{3}
	errCoded  error  = &codedError{3}
)

func variableCase(name string, a, b uint64) (r uint64) {
	switch name {
	case "chain":
		for n := chainHead; n != &chainEnd; n = n.next {
			r = r*a + n.value
		}
		return r
	case "addresses":
		p := &quartet[a%4]
		if b&4 != 0 {
			p = &lastOf[a%3]
		}
		return mix(bit(secondOf == p), bit(&lastOf[b%3] == p), bit(p != &quartet[b%4]), bit(any(p) == any(secondOf)), *p)
	case "functionTable":
		return operators[a%3](a, b)
	case "structTable":
		c := commands[a%2]
		return c.run(b) + digest(c.name) + favourite.surface()
	case "errors":
		err := other.Check(a)
		if b&1 == 1 {
			err = errCoded
		}
		return mix(bit(err == errCoded), bit(errors.Is(err, other.ErrCoded)), bit(err == nil))
	case "otherPackage":
		return other.Apply(a, b)
	}
	panic(noSuchCase)
}

// settings has a function, but this kernel needs only its number.
var settings = &struct {
	scale uint64
	hook  func() uint64
}{2, func() uint64 { return 1 }}

func callHook() uint64 { return settings.hook() }

var fixed = struct {
	limit uint64
	hook  func() uint64
}{5, func() uint64 { return 1 }}

//gokernel:kernel
func findsVariables(it kernel.Item, p *uint64, out []uint64) {
	out[it.X()] = mix(bit(p == &quartet[it.X()]), bit(p == &chainEnd.value), quartet[it.X()], settings.scale)
}

// Fixed's address goes nowhere but into the comparison, so its value is built in.
//
//gokernel:kernel
func findsBuiltIn(it kernel.Item, p *uint64, out []uint64) {
	out[it.X()] = bit(p == &fixed.limit) + 2*fixed.hook()
}

// Package time compares a location with two variables of its own.
//
//gokernel:kernel
func midnights(it kernel.Item, out []int64) {
	out[it.X()] = time.Date(2000, 1, 1+it.X(), 0, 0, 0, 0, time.Local).Unix() - time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC).Unix()
}
