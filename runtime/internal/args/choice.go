package args

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
	"github.com/gokernel/gokernel/internal/format/hashmap"
)

// A choice is an interface or a function, for which a device has one of the kernel's tags: see [format.Tag].
type choice struct {
	format.Choice
	layout *Layout
	typ    reflect.Type
	nodes  []*Node
	types  map[reflect.Type]*option

	// Met has what has been found here so far, by an interface's first word or a function's code. It is copied to grow.
	met atomic.Pointer[map[uintptr]*option]
}

// An option is a dynamic type or a function.
type option struct {
	ref  uint64
	word reflect.Type // of the interface's second word
	node *Node        // that the word leads to, if the kernel follows it
	err  error
}

// newChoice resolves an interface or a function of type t in n's elements, with the types that the layout has so far.
func (l *Layout) newChoice(n *Node, described format.Choice, t reflect.Type) (*choice, error) {
	if t.Kind() != reflect.Interface && t.Kind() != reflect.Func {
		return nil, fmt.Errorf("%s is a %v in place of an interface or a function", described.Name, t)
	}
	c := &choice{Choice: described, layout: l, typ: t, types: map[reflect.Type]*option{}}
	c.met.Store(new(map[uintptr]*option))
	for _, tag := range c.Among {
		held := l.types[tag]
		if held == nil {
			continue
		}
		o := &option{ref: uint64(l.tags.described[tag].Ref), word: dynamic.Word(held)}
		c.types[held] = o
		links := l.described[n.Number].Links
		i := slices.IndexFunc(links, func(k format.Link) bool { return k.Holds == tag+1 && slices.Equal(k.Path, c.Path) })
		if i < 0 {
			continue
		}
		o.node = &l.Nodes[links[i].Node]
		c.nodes = append(c.nodes, o.node)
		var err error
		switch o.word.Kind() {
		case reflect.Pointer:
			err = l.resolve(o.node.Number, o.word.Elem())
		case reflect.Map:
			err = l.resolve(o.node.Number, hashmap.TypeOf(o.word))
		default:
			err = fmt.Errorf("a %v leads to no memory", held)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, nil
}

// Nodes implements [Form].
func (c *choice) Nodes() []*Node { return c.nodes }

// refBits is the room for each of the two tags in a Target's Tag.
const refBits = 64 - format.OffsetBits

// Follow implements [Form].
func (c *choice) Follow(at unsafe.Pointer, made *Made) (Target, error) {
	first := *(*unsafe.Pointer)(at)
	if first == nil {
		return Target{}, nil
	}
	if c.typ.Kind() == reflect.Func {
		o := c.function(first)
		return Target{Tag: o.ref}, o.err
	}
	o, second := c.dynamicType(at), unsafe.Add(at, wordSize)
	t, data := Target{Tag: o.ref}, *(*unsafe.Pointer)(second)
	switch {
	case o.err != nil || data == nil:
	case o.word.Kind() == reflect.Func:
		o = c.function(data)
		t.Tag |= o.ref << refBits
	case o.node != nil:
		if o.word.Kind() == reflect.Map {
			data = made.Table(o.word, second)
		}
		t = one(o.node, data)
		t.Tag = o.ref
	}
	return t, o.err
}

// Mirror implements [Form].
func (c *choice) Mirror(t Target, pointer uint64) Words {
	return Words{First: t.Tag << format.OffsetBits, Second: pointer | t.Tag>>refBits<<format.OffsetBits}
}

// dynamicType returns the option for the interface at that address, which is not nil.
func (c *choice) dynamicType(at unsafe.Pointer) *option {
	key := *(*uintptr)(at)
	if o := (*c.met.Load())[key]; o != nil {
		return o
	}
	held := dynamic.Held(c.typ, at)
	o := c.types[held]
	if o == nil {
		o = &option{err: c.layout.meetType(c.Choice, held)}
	}
	return c.remember(key, o)
}

func (c *choice) function(fn unsafe.Pointer) *option {
	key := dynamic.Code(fn)
	if o := (*c.met.Load())[key]; o != nil {
		return o
	}
	ref, err := c.layout.tags.function(c.Choice, key)
	if err == nil {
		c.layout.tags.catalogue.functions.Store(ref, fn)
	}
	return c.remember(key, &option{ref: uint64(ref), err: err})
}

// remember may lose to another goroutine's addition, which only costs a second search.
func (c *choice) remember(key uintptr, o *option) *option {
	met := map[uintptr]*option{key: o}
	maps.Copy(met, *c.met.Load())
	c.met.Store(&met)
	return o
}

// Word returns where the pointer or map lies that leads to the link's target, in the element at p, and its type.
// The link has a target.
func (l *Link) Word(p unsafe.Pointer) (offset uintptr, t reflect.Type) {
	if c, ok := l.Form.(*choice); ok {
		return l.Offset + wordSize, c.dynamicType(unsafe.Add(p, l.Offset)).word
	}
	return l.Offset, l.Type
}
