package main

// A bug is one small edit of the compiler.
type bug struct {
	where, what  string
	sound, wrong string
	named        string // the pass to blame; for an analysis, the first that acts on its answer
	tests        string // those of the corpus that catch it, as a pattern
}

var bugs = []bug{
	{
		where: "lowering", what: "copies overlapping slices in the wrong direction",
		sound: "l.address(src), l.address(dst))", wrong: "l.address(dst), l.address(src))",
		named: "lowering", tests: "Memory",
	},
	{
		where: "simplify", what: "takes !(x < y) for y <= x, in floats too",
		sound: "case cond.Op.IsCompare() && !cond.Args[0].Type.IsFloat():", wrong: "case cond.Op.IsCompare():",
		named: "simplifying", tests: "Floats",
	},
	{
		where: "dead", what: "removes an atomic operation whose result is not used",
		sound: "if v.Op.HasEffect() {\n\t\t\t\tneed(v)\n\t\t\t}\n\t\t}",
		wrong: "if v.Op.HasEffect() && v.Type == ir.Void {\n\t\t\t\tneed(v)\n\t\t\t}\n\t\t}",
		named: "removing dead code", tests: "Atomic",
	},
	{
		where: "straighten", what: "merges two edges that give a phi different values",
		sound: "return phi.Args[direct] != phi.Args[through]", wrong: "return phi.Args[direct].Op != phi.Args[through].Op",
		named: "straightening", tests: "Integers",
	},
	{
		where: "promote", what: "overlooks accesses at computed offsets",
		sound: "if !direct {", wrong: "if !direct && v.Op == ir.Store {",
		named: "promoting", tests: "SHA256",
	},
	{
		where: "alias", what: "loses the pointers in a copy",
		sound: "s.shared(m.copies.objects, anywhere, header)", wrong: "s.shared(m.copies.objects, ir.Offsets{}, header)",
		named: "promoting", tests: "PointerInCopy",
	},
	{
		where: "snapshot", what: "forgets that other items write at a barrier",
		sound: "writers[o] = append(writers[o], barriers...)", wrong: "writers[o] = append(writers[o], barriers[:0]...)",
		named: "forwarding copies", tests: "CopyBeforeBarrier",
	},
	{
		where: "lifetime", what: "misses a pointer that outlives its iteration in memory",
		sound: "return t.copied[holder] || slices.ContainsFunc(seenFrom(", wrong: "return t.copied[holder] && slices.ContainsFunc(seenFrom(",
		named: "checking lifetimes", tests: "AsCompiled",
	},
	{
		where: "framed", what: "misses a variable that only an object on the stack leads to",
		sound: "(!isClaimed(v) || t.homes[v.Obj] != code)", wrong: "(!isClaimed(v) || t.homes[v.Obj] != nil)",
		named: "checking lifetimes", tests: "Frames/heldByStack",
	},
	{
		where: "link", what: "takes a call for a tail call, whatever becomes of its results",
		sound: "if results[a] != i+1 && (", wrong: "if results[a] != i+1 && results[a] == 0 && (",
		named: "linking", tests: "Frames/swappedResults",
	},
	{
		where: "size", what: "gives a growing allocation one element too few",
		sound: "o.Count = n\n", wrong: "o.Count = max(n-1, min(n, 1))\n",
		named: "sizing", tests: "Memory",
	},
	{
		where: "ranges", what: "takes x <= y for x < y",
		sound: "ir.Le: guard.AtMost}", wrong: "ir.Le: guard.Below}",
		named: "proving", tests: "Guard/idle",
	},
	{
		where: "prune", what: "lets a shift by the whole width pass as not wrapping",
		sound: "Hi: v.Type.Bits() - 1})", wrong: "Hi: v.Type.Bits()})",
		named: "pruning", tests: "Integers",
	},
	{
		where: "prove", what: "asks the guard for one too little",
		sound: "ranges.Natural, p.Before(v))\n\t\tproved[v]", wrong: "struct{ Lo, Hi int64 }{-1, ranges.Natural.Hi}, p.Before(v))\n\t\tproved[v]",
		named: "proving", tests: "Guard/strided",
	},
	{
		where: "narrow", what: "lets an unsigned 32-bit number pass as a signed one",
		sound: "Hi: math.MaxInt32}\n\tnaturals32", wrong: "Hi: math.MaxUint32}\n\tnaturals32",
		named: "narrowing", tests: "Guard/offsets",
	},
	{
		where: "hoist", what: "moves a load out of a loop that writes it",
		sound: "(!writes || v.Accessed() != nil && unwritten(v.Accessed()))", wrong: "(!writes || v.Accessed() != nil)",
		named: "hoisting", tests: "MovingLimit",
	},
	{
		where: "postpone", what: "remembers the last index of a loop, and not the first bad one",
		sound: "b.Select(inRange(first), loaded, first)", wrong: "b.Select(inRange(loaded), first, loaded)",
		named: "versioning loops", tests: "FirstBadPick",
	},
	{
		where: "partial", what: "leaves no iteration for a loop that tests at its end",
		sound: "if c.Test == l.Head && c.Tested() == c.Phi {", wrong: "if c.Test == l.Head || c.Tested() == c.Phi {",
		named: "partial unrolling", tests: "Guard/strided",
	},
	{
		where: "coarsen", what: "tests the range's edge along X alone",
		sound: "if n > 1 {\n\t\t\tlast :=", wrong: "if n > 1 && dim == 0 {\n\t\t\tlast :=",
		named: "coarsening", tests: "Guard/strided",
	},
	{
		where: "widen", what: "tests for half the alignment that it needs",
		sound: "b.Const(ir.U64, of-1)", wrong: "b.Const(ir.U64, of/2-1)",
		named: "widening", tests: "AddedVectors",
	},
	{
		where: "fill", what: "takes a store to one field for the whole element",
		sound: "bytes == t.obj.Elem", wrong: "bytes > 0",
		named: "annotating", tests: "OneField",
	},
	{
		where: "uniform", what: "misses that a phi varies with the way that an item came",
		sound: "v.Op == ir.Phi && joins ||", wrong: "v.Op == ir.Phi && joins && len(v.Args) > 2 ||",
		named: "guarding barriers", tests: "RoundsByPath",
	},
	{
		where: "barrier", what: "notes every round's stops in the same words",
		sound: "m.Binary(ir.And, round, m.number(1))", wrong: "m.Binary(ir.And, round, m.number(0))",
		named: "guarding barriers", tests: "^TestBarriers$",
	},
}
