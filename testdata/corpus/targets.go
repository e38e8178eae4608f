package corpus

import "github.com/gokernel/gokernel/kernel"

// These kernels make the alias analysis wait for calls, or lose exactness after it has been relied on.

type mailbox struct {
	slot *uint64
	then func(uint64) uint64
}

type postman interface{ open() *mailbox }

type (
	earlyPost struct{}
	latePost  struct{ box *mailbox }
)

func (earlyPost) open() *mailbox  { return new(mailbox) }
func (p latePost) open() *mailbox { return p.box }

func emptyMailbox() *mailbox { return new(mailbox) }
func spareMailbox() *mailbox { return &mailbox{then: halved} }
func halved(v uint64) uint64 { return v / 2 }

func churn1(v uint64) uint64 { return (v*v + v>>3) ^ 5 }
func churn2(v uint64) uint64 { return churn1(churn1(churn1(churn1(churn1(churn1(v)))))) }
func churn3(v uint64) uint64 { return churn2(churn2(churn2(churn2(churn2(churn2(v)))))) }
func churn4(v uint64) uint64 { return churn3(churn3(churn3(churn3(churn3(churn3(v)))))) }

// spendBudget lowers to enough dead code that the calls after it are inlined in a later round.
func spendBudget(v uint64) { churn4(churn4(churn4(churn4(churn4(churn4(v)))))) }

func aim(m *mailbox, p *uint64) { m.slot = p }

//gokernel:kernel
func lateCalls(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = lateCallCase(name, a[it.X()], b[it.X()])
}

func lateCallCase(name string, a, b uint64) uint64 {
	x, y := a, b
	switch name {
	case "functionValue":
		fetch := emptyMailbox
		if a&1 == 0 {
			fetch = spareMailbox
		}
		m := fetch()
		m.slot = &x
		*m.slot += b
		return x
	case "method":
		var p postman = earlyPost{}
		own := mailbox{slot: &y}
		if b&1 == 0 {
			p = latePost{&own}
		}
		p.open().slot = &x
		*own.slot += 7
		return mix(x, y)
	case "staticPastTheBudget":
		spendBudget(a)
		m := emptyMailbox()
		m.slot, m.then = &x, func(v uint64) uint64 { y++; return v + 3 }
		*m.slot = m.then(b)
		return mix(x, y)
	case "pointerSetByTheCall":
		spendBudget(a)
		var m mailbox
		aim(&m, &x)
		var holder struct{ to *mailbox }
		holder.to = &m
		*holder.to.slot = b + 1
		return x
	}
	panic(noSuchCase)
}

type chute struct {
	label    string
	from, to []int32
	weights  *[3]int32
}

var chuteWeights = [3]int32{2, 3, 5}

// firstOpenChute leaves its loop with a pointer to any chute, which unrolling turns into a phi of offsets.
//
//gokernel:kernel
func firstOpenChute(it kernel.Item, short, long, in []int32) {
	chutes := [3]chute{{"none", in, nil, &chuteWeights}, {"short", in, short, &chuteWeights}, {"longest", in, long, &chuteWeights}}
	var open *chute
	for i := range chutes {
		if open = &chutes[i]; it.X() < len(open.to) {
			break
		}
	}
	open.to[it.X()] = open.from[it.X()]*open.weights[it.X()%3] + int32(open.label[1])
}

type shelf struct{ books []int32 }

// nearerShelf chooses by a clamp, which only the fast variant folds.
//
//gokernel:kernel
func nearerShelf(it kernel.Item, out []int32, near, far *shelf, last int) {
	s := near
	if min(it.X(), last) > last {
		s = far
	}
	out[it.X()] = s.books[it.X()] + int32(len(s.books))
}

//gokernel:kernel
func roomLeft(it kernel.Item, out []int, s []int, nested *shelf) {
	out[0], out[1] = cap(s)-len(s), cap(nested.books)-len(nested.books)
}
