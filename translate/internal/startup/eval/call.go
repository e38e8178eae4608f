package eval

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A call that takes more steps than this is left to the device.
const maxCallSteps = 200_000

// A Scope is what a call at generation may use.
type Scope struct {
	Function func(*ssa.Function) bool
	Variable func(*ssa.Global) error // in place of [Config.Admit]
}

// Call runs a function on behalf of a kernel. It also fails if it prints, or leaves the scope.
func (m *Machine) Call(fn *ssa.Function, args []Value, scope *Scope, record *Record) (result Value, _ *Failure) {
	failure := m.start(record, func() {
		m.scope, m.steps = scope, maxSteps-maxCallSteps
		result = append(result, m.call(m.routine(fn), nil, args)...)
	})
	return result, failure
}

func (m *Machine) admit(g *ssa.Global) error {
	if m.scope != nil {
		return m.scope.Variable(g)
	}
	return m.config.Admit(g)
}

// Bytes returns memory that holds these bytes, and that no run may write.
func Bytes(s string) *Object {
	o := &Object{Kind: Text, Type: types.Typ[types.Byte], Size: int64(len(s)), Words: make(Value, wordsFor(int64(len(s)))), Sealed: true}
	o.setBytes(s)
	return o
}

func (o *Object) setBytes(s string) {
	for i := range len(s) {
		o.Words[i/8].N |= uint64(s[i]) << (i % 8 * 8)
	}
}
