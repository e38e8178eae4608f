package args

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/format/dynamic"
)

// Tags are a kernel's dynamic types and functions.
//
// Reflection cannot look up a type that the launcher could not name, so that is known only once a launch brings it.
// A layout does not change, and the kernel then gets a new one.
type tags struct {
	described []format.Tag
	own       string // the path of the kernel's package
	catalogue *catalogue

	mu     sync.Mutex // held to replace latest
	latest atomic.Pointer[Layout]
}

// errNewLayout ends a walk that has met a type that only a later layout has.
var errNewLayout = errors.New("the kernel has a new layout")

// An Unknown is a dynamic type or a function that a kernel has no code for. Only the Go device can run its launch.
type Unknown struct{ message string }

func (u *Unknown) Error() string { return u.message }

// Types returns the dynamic types that the layout has, by their number among the tags.
func (l *Layout) Types() map[int]reflect.Type { return l.types }

// find returns the number of a tag that a choice may have, or -1. Failing that, why says why one is left out.
func (t *tags) find(c format.Choice, name string, isFunc bool) (number int, why string) {
	for i, tag := range t.described {
		if tag.Name != name || tag.Func != isFunc {
			continue
		}
		if slices.Contains(c.Among, i) {
			return i, ""
		}
		why = tag.Why
	}
	return -1, why
}

// meetType returns the error for a type that l does not have at c.
func (l *Layout) meetType(c format.Choice, held reflect.Type) error {
	name := dynamic.TypeName(held, l.tags.own)
	tag, why := l.tags.find(c, name, false)
	if tag < 0 || l.types[tag] != nil {
		return unknown(c, fmt.Sprintf("a value of type %v", held), name, why)
	}
	l.tags.mu.Lock()
	defer l.tags.mu.Unlock()
	if latest := l.tags.latest.Load(); latest.types[tag] == nil {
		types := map[int]reflect.Type{tag: held}
		maps.Copy(types, latest.types)
		next, err := newLayout(l.described, l.Nodes[0].Type, l.tags, types)
		if err != nil {
			return &Unknown{err.Error()}
		}
		l.tags.latest.Store(next)
	}
	return errNewLayout
}

// closure matches the name of a function literal, a method value or an instance of a generic function.
var closure = regexp.MustCompile(`\.func\d+(\.\d+)*$|-fm$|-range\d+$|\[\.\.\.\]|^reflect\.`)

// function returns the Ref of the function whose code is at that address.
func (t *tags) function(c format.Choice, code uintptr) (int, error) {
	name := dynamic.FuncName(code, t.own)
	for _, tag := range t.described {
		switch literal, ok := format.ParseLiteral(tag.Name); {
		case !ok || !strings.HasPrefix(name, literal.Package+".init."):
		case !dynamic.IsOfVersion(code, literal.Module):
			return 0, &Unknown{fmt.Sprintf("argument %s holds a function literal of %s, which the generated files know only in %s; run go generate",
				c.Name, literal.Package, literal.Module)}
		case dynamic.IsLiteral(code, literal):
			name = tag.Name
		}
	}
	tag, why := t.find(c, name, true)
	if tag >= 0 {
		return t.described[tag].Ref, nil
	}
	whole := name
	if strings.HasPrefix(name, ".") {
		whole = t.own + name
	}
	if closure.MatchString(name) {
		return 0, &Unknown{fmt.Sprintf("argument %s holds the closure %s, which cannot go to a device; "+
			"pass a named, top-level function, and its data in another argument; "+
			"or, for a package-level variable that never changes, add frozen=import/path.name to the kernel's directive", c.Name, whole)}
	}
	return 0, unknown(c, "the function "+whole, name, why)
}

// ownPath matches the empty path of the kernel's own package, in a tag's name.
var ownPath = regexp.MustCompile(`(^|[*\[\],])\.`)

func unknown(c format.Choice, what, name, why string) error {
	if why != "" {
		return &Unknown{fmt.Sprintf("argument %s holds %s, which is left out of the kernel: %s", c.Name, what, why)}
	}
	remedy := "add with=" + ownPath.ReplaceAllString(name, "$1") + " to the kernel's directive"
	if strings.HasPrefix(strings.TrimLeft(name, "*"), "main.") {
		remedy = "move it out of package main, name it by with= in the kernel's directive"
	}
	return &Unknown{fmt.Sprintf("argument %s holds %s, which the generated files do not know; %s, and run go generate", c.Name, what, remedy)}
}

// note keeps in first an error of Follow's that is an Unknown, unless it has one, and returns any other.
func note(first **Unknown, err error) error {
	u, ok := errors.AsType[*Unknown](err)
	if !ok {
		return err
	}
	if *first == nil {
		*first = u
	}
	return nil
}
