package ir

import "reflect"

// A Stage is how far a function has come. Each operation belongs to a run of stages.
type Stage uint8

// The stages, in order.
const (
	Inlining Stage = iota // some code may be pending
	Whole                 // every call is inlined, or goes to a routine
	Placed                // nothing is refused, and each allocation is one place, so code may be duplicated
	Frozen                // the host's memory is described, and the description does not change
	Final                 // each Ref has its Targets, for the printer
)

func (s Stage) String() string {
	return [...]string{"inlining", "whole", "placed", "frozen", "final"}[s]
}

// An opInfo is the rules for one operation.
type opInfo struct {
	name string

	// A letter stands for a set of types: see [fits]. Args has one for each argument, and a last one that is followed
	// by a star stands for any number.
	args   string
	result byte

	is          properties
	aux         reflect.Type // of Aux; nil if there is none
	first, last Stage
}

type properties uint8

const (
	isLeaf properties = 1 << iota
	isPure
	hasEffect
	accesses
	canWrap
	hasInt
	hasObj
	mayLackAux
)

var (
	anyAux  = reflect.TypeFor[Aux]()
	site    = reflect.TypeFor[*Site]()
	routine = reflect.TypeFor[*Routine]()
)

var ops = [numOps]opInfo{
	Const:    {"const", "", 'x', isLeaf | hasInt, nil, Inlining, Final},
	Static:   {"static", "", 'r', isLeaf | hasObj, nil, Inlining, Final},
	Input:    {"input", "", 'v', isLeaf | hasInt, nil, Inlining, Final},
	Computed: {"computed", "", 'i', isLeaf | hasInt, nil, Frozen, Final},
	GlobalID: {"globalid", "", 'i', isLeaf | hasInt, nil, Inlining, Final},
	LocalID:  {"localid", "", 'i', isLeaf | hasInt, nil, Inlining, Final},
	GroupID:  {"groupid", "", 'i', isLeaf | hasInt, nil, Inlining, Final},
	Phi:      {"phi", "T*", 'x', 0, nil, Inlining, Final},

	Add:      {"add", "TT", 'n', isPure | canWrap, nil, Inlining, Final},
	Sub:      {"sub", "TT", 'n', isPure | canWrap, nil, Inlining, Final},
	Mul:      {"mul", "TT", 'n', isPure | canWrap, nil, Inlining, Final},
	Div:      {"div", "TT", 'n', isPure | canWrap, nil, Inlining, Final},
	Rem:      {"rem", "TT", 'i', isPure | canWrap, nil, Inlining, Final},
	And:      {"and", "TT", 'l', isPure, nil, Inlining, Final},
	Or:       {"or", "TT", 'l', isPure, nil, Inlining, Final},
	Xor:      {"xor", "TT", 'l', isPure, nil, Inlining, Final},
	Shl:      {"shl", "Ti", 'i', isPure | canWrap, nil, Inlining, Final},
	Shr:      {"shr", "Ti", 'i', isPure | canWrap, nil, Inlining, Final},
	Min:      {"min", "TT", 'n', isPure, nil, Inlining, Final},
	Max:      {"max", "TT", 'n', isPure, nil, Inlining, Final},
	Neg:      {"neg", "T", 'n', isPure, nil, Inlining, Final},
	Not:      {"not", "T", 'l', isPure, nil, Inlining, Final},
	Eq:       {"eq", "x=", 'b', isPure, nil, Inlining, Final},
	Ne:       {"ne", "x=", 'b', isPure, nil, Inlining, Final},
	Lt:       {"lt", "n=", 'b', isPure, nil, Inlining, Final},
	Le:       {"le", "n=", 'b', isPure, nil, Inlining, Final},
	Select:   {"select", "bTT", 'x', isPure, nil, Inlining, Final},
	Convert:  {"convert", "n", 'n', isPure, nil, Inlining, Final},
	Bitcast:  {"bitcast", "w", 'n', isPure, nil, Inlining, Final},
	Builtin:  {"builtin", "v*", 'v', isPure, reflect.TypeFor[*Function](), Inlining, Final},
	Unknown:  {"unknown", "", 'x', isPure | hasInt, nil, Inlining, Whole},
	Question: {"question", "", 'b', isPure, anyAux, Inlining, Whole},

	Elem:     {"elem", "oi", 'o', isPure | hasInt, nil, Inlining, Final},
	Pack:     {"pack", "ro", 'p', isPure, nil, Inlining, Final},
	RefOf:    {"refof", "p", 'r', isPure, nil, Inlining, Final},
	OffsetOf: {"offsetof", "p", 'o', isPure, nil, Inlining, Final},
	Address:  {"address", "ro", 'i', isPure | mayLackAux, anyAux, Inlining, Final},
	Only:     {"only", "r", 'r', isPure, reflect.TypeFor[*Filter](), Inlining, Final},
	Capacity: {"capacity", "r", 'o', isPure, nil, Inlining, Placed},
	Start:    {"start", "r", 'o', isPure, nil, Inlining, Whole},
	Result:   {"result", "-", 'x', isPure | hasInt, nil, Inlining, Final},
	Param:    {"param", "-", 'x', isPure | hasInt, nil, Inlining, Final},
	Starts:   {"starts", "", 'b', isPure, routine, Inlining, Final},
	Lane:     {"lane", "T", 'n', isPure | hasInt, nil, Frozen, Final},

	Load:        {"load", "ro", 'x', accesses, nil, Inlining, Final},
	LoadHeader:  {"loadheader", "ro", 'x', accesses, reflect.TypeFor[*Header](), Inlining, Final},
	Alloc:       {"alloc", "o", 'r', hasObj, nil, Inlining, Whole},
	Snapshot:    {"snapshot", "roo", 'r', accesses | hasObj, nil, Inlining, Whole},
	Claim:       {"claim", "o", 'o', hasInt, nil, Inlining, Final},
	Faulted:     {"faulted", "", 'b', 0, nil, Final, Final},
	WideLoad:    {"wideload", "ro", 'n', accesses | hasInt, nil, Frozen, Final},
	PartialLoad: {"partialload", "roi", 'n', accesses | hasInt, nil, Frozen, Final},

	Store:        {"store", "rox", '-', hasEffect | accesses | mayLackAux, reflect.TypeFor[*Header](), Inlining, Final},
	WideStore:    {"widestore", "ron=*", '-', hasEffect | accesses, nil, Frozen, Final},
	PartialStore: {"partialstore", "roin=*", '-', hasEffect | accesses, nil, Frozen, Final},
	WideAdd:      {"wideadd", "ron===", '-', hasEffect | accesses, nil, Frozen, Final},
	TileProduct:  {"tileproduct", "rori", '-', hasEffect | accesses, reflect.TypeFor[Factors](), Frozen, Final},
	Atomic:       {"atomic", "ron*", 'v', hasEffect | accesses | hasInt, nil, Inlining, Final},
	Barrier:      {"barrier", "", '-', hasEffect | hasInt, nil, Inlining, Final},
	Rejoin:       {"rejoin", "", '-', hasEffect, nil, Final, Final},
	Fence:        {"fence", "", '-', hasEffect | hasInt, nil, Final, Final},
	Reserve:      {"reserve", "o", '-', hasEffect | hasObj, nil, Inlining, Frozen},
	Check:        {"check", "bx*", '-', hasEffect | hasInt, site, Inlining, Final},
	Report:       {"report", "bx*", '-', hasEffect | hasInt, site, Frozen, Final},
	Print:        {"print", "x*", '-', hasEffect, site, Inlining, Final},
	StackTop:     {"stacktop", "", 'o', 0, nil, Inlining, Final},
	Unwind:       {"unwind", "o", '-', hasEffect, nil, Inlining, Final},
	Enter:        {"enter", "", '-', hasEffect, routine, Inlining, Final},
	Call:         {"call", "x*", '-', hasEffect, routine, Inlining, Final},
	Exit:         {"exit", "x*", '-', hasEffect, routine, Inlining, Final},
	Pending:      {"pending", "x*", '-', hasEffect, anyAux, Inlining, Inlining},
	Expose:       {"expose", "ro", '-', hasEffect | hasInt, nil, Inlining, Whole},
	Append:       {"append", "r", '-', hasEffect | hasInt, nil, Inlining, Whole},
	Refuse:       {"refuse", "", '-', hasEffect, reflect.TypeFor[Reason](), Inlining, Whole},
}

// fits reports whether t is among the types of a letter, given the value's own type and the previous argument's.
func fits(letter byte, t, own, previous Type) bool {
	switch letter {
	case 'T':
		return t == own
	case '=':
		return t == previous
	case 'w': // a number as wide as the result
		return (t.IsInt() || t.IsFloat()) && t.Size() == own.Size()
	case '-':
		return t == Void
	case 'x':
		return t != Void
	case 'v': // a plain value
		return t == Bool || t.IsInt() || t.IsFloat()
	case 'n':
		return t.IsInt() || t.IsFloat()
	case 'l': // logical
		return t == Bool || t.IsInt()
	case 'i':
		return t.IsInt()
	case 'b':
		return t == Bool
	case 'o': // an offset or a count
		return t == I64
	case 'r':
		return t == Ref
	default:
		return letter == 'p' && t == Ptr
	}
}
