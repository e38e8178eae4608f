package clc

import (
	"fmt"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/ir"
	"github.com/gokernel/gokernel/translate/internal/tuning"
)

// An access has a case for each object that it may touch. Where those are many, they are laid side by side in a bank,
// and each takes a number for every unit of its size. A Ref then gives the address, and the bank needs one case.
//
//	r == 7 ? a[i] : r == 8 ? b[i] : ...     =>     r - 7u <= 40u ? (bank + (r - 7u) * 16)[i] : ...

const bankUnit = 16 // bytes, which is also how private arrays are aligned

// A bank is private arrays, or else constants.
type bank struct {
	objects      []*ir.Object
	first, units int
}

func bankUnits(o *ir.Object) int {
	if o.Space == ir.Constant {
		return len(o.Data)/bankUnit + 1 // with the padding of Kernel.Data
	}
	return max(1, int(o.Size()+bankUnit-1)/bankUnit)
}

// crowded returns the objects that belong in a bank. Without routines, a driver may keep a private array in registers.
func crowded(f *ir.Func) map[*ir.Object]bool {
	found, routines := map[*ir.Object]bool{}, f.HasRoutines()
	for v := range f.Values() {
		if !v.Op.Accesses() || len(v.Args[0].Targets) < tuning.BankedTargets {
			continue
		}
		bySpace := map[ir.Space][]*ir.Object{}
		for _, o := range v.Args[0].Targets {
			if o.Space == ir.Private && routines || o.Space == ir.Constant && len(o.Data) <= maxInlineBytes {
				bySpace[o.Space] = append(bySpace[o.Space], o)
			}
		}
		for _, objects := range bySpace {
			for _, o := range objects {
				found[o] = found[o] || len(objects) >= tuning.BankedTargets
			}
		}
	}
	return found
}

// bankOf returns the bank that holds o, or nil.
func (k *Kernel) bankOf(o *ir.Object) *bank {
	if b := k.banks[o.Space]; b != nil && b.first <= k.Numbers[o] && k.Numbers[o] < b.first+b.units {
		return b
	}
	return nil
}

// bankRange returns the least and the greatest number that ref may have in o's bank, and whether those differ.
func (p *printer) bankRange(ref *ir.Value, o *ir.Object) (least, most int, several bool) {
	b := p.bankOf(o)
	if b == nil {
		return 0, 0, false
	}
	least, most = p.Numbers[o], p.Numbers[o]
	for _, other := range ref.Targets {
		if p.bankOf(other) == b {
			least, most = min(least, p.Numbers[other]), max(most, p.Numbers[other])
		}
	}
	return least, most, least < most
}

// memoryAt returns the memory that ref names, if that is o or one that [printer.distinct] lets o stand for.
func (p *printer) memoryAt(ref *ir.Value, o *ir.Object) *memory {
	if least, _, several := p.bankRange(ref, o); several {
		return p.inBank(o, least, fmt.Sprintf(" + (%s - %du) * %d", p.operand(ref), least, bankUnit))
	}
	return p.memory(o)
}

// inBank returns the memory at a number of o's bank, and then at a further offset, which is C.
func (p *printer) inBank(o *ir.Object, number int, further string) *memory {
	b := p.bankOf(o)
	at, m := int64(number-b.first)*bankUnit, &memory{name: "bank", elem: ir.U8, view: o.Space == ir.Private}
	if o.Space == ir.Constant {
		m.name, m.space = p.buffer(format.Param{Kind: format.Table}, "table", false, true), "global const "
		at += p.constantBank(b)
	} else if !p.places[m.name] {
		p.places[m.name] = true
		p.declareArray("", "uchar", m.name, int64(b.units)*bankUnit)
		p.v.Private += int64(b.units) * bankUnit
	}
	m.name = fmt.Sprintf("(%s + %d%s)", m.name, at, further)
	return m
}

// constantBank returns the offset of a bank in the kernel's Table.
func (k *Kernel) constantBank(b *bank) int64 {
	if _, placed := k.tables[b.objects[0]]; !placed {
		k.tables[b.objects[0]] = int64(len(k.Table))
		for _, o := range b.objects {
			data := k.Data(o)
			k.Table = append(append(k.Table, data...), make([]byte, bankUnits(o)*bankUnit-len(data))...)
		}
	}
	return k.tables[b.objects[0]]
}
