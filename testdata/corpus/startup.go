package corpus

import (
	"crypto"
	"crypto/md5"
	"hash/crc32"
	"net/netip"
	"sync"
	"sync/atomic"
	"unique"

	"corpus/computed"
	"corpus/other"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel frozen=corpus/computed.level
func startup(it kernel.Item, name string, a, b, out []uint64) {
	out[it.X()] = startupCase(name, a[it.X()], b[it.X()])
}

var (
	ownOnce  sync.Once
	ownTable [8]uint64
	ownPool  = sync.Pool{New: func() any { return new(uint64) }}
	ownValue = sync.OnceValue(func() *[2]uint64 { return &[2]uint64{8, 9} })
)

func fillOwnTable() {
	for i := range ownTable {
		ownTable[i] = uint64(i) * 77
	}
}

func startupCase(name string, a, b uint64) (r uint64) {
	switch name {
	case "expressions":
		return computed.Expression(a)
	case "sharedDefault":
		var amount other.Amount
		if a%2 == 0 {
			amount.Set(b)
		}
		return *amount.Shared().Pointer()
	case "initFunctions":
		return computed.Filled(a)
	case "tree":
		return computed.Nearest(a)
	case "closures":
		return computed.Step(a, b)
	case "rangeOverMap":
		return computed.FromMap(a)
	case "once":
		return computed.Once(a)
	case "sentinels":
		return mix(bit(computed.IsBase(computed.Fail(a))), bit(computed.Fail(a) == computed.Fail(b)), digest(computed.Fail(1+a%2).Error()))
	case "shared":
		return computed.Shared(a)
	case "appendToEmpty":
		return computed.Listed(a)
	case "frozen":
		return a * computed.Level()
	case "ownPackage":
		ownOnce.Do(fillOwnTable)
		p := ownPool.Get().(*uint64)
		defer ownPool.Put(p)
		*p = ownTable[a%8] + ownValue()[b%2]
		return *p
	case "processor":
		data := [20]byte{byte(a), byte(b), 19: byte(a >> 8)}
		return mix(uint64(crc32.ChecksumIEEE(data[:b%21])), uint64(md5.Sum(data[:a%21])[3]))
	case "registeredHash":
		h := crypto.MD5 * crypto.Hash(a&1)
		if !h.Available() {
			return 1
		}
		d := crypto.MD5.New()
		d.Write([]byte{byte(b)})
		return uint64(d.Sum(nil)[b%16])
	case "handles":
		ip := netip.AddrFrom16([16]byte{10: 0xff, 11: byte(a), 15: byte(b)}).Unmap()
		h := unique.Make(a % 3)
		return mix(bit(ip.Is4()), bit(ip == netip.AddrFrom4([4]byte{3: 1})), bit(h == unique.Make(b%3)), bit(h == unique.Handle[uint64]{}), h.Value())
	case "ownLocks":
		var m sync.Mutex
		var rw sync.RWMutex
		if a&1 != 0 {
			m.Lock()
			rw.RLock()
		} else if a&2 != 0 {
			rw.Lock()
			rw.Unlock()
		}
		r = mix(bit(m.TryLock()), bit(rw.TryLock()), bit(rw.TryRLock()))
		if m.Unlock(); a&1 != 0 {
			rw.RUnlock()
		}
		return r
	case "ownOnce":
		var once sync.Once
		add := sync.OnceFunc(func() { r += 100 })
		value := sync.OnceValue(func() uint64 { r++; return a })
		values := sync.OnceValues(func() (uint64, bool) { r++; return b, true })
		for range b % 4 {
			once.Do(func() { r += 1000 })
			add()
			v, _ := values()
			v += value()
			r ^= v << 16
		}
		return r
	case "ownAtomics":
		var p atomic.Pointer[uint64]
		var v atomic.Value
		p.Store(&a)
		if a&1 != 0 {
			v.Store(a)
		}
		swapped, old := p.CompareAndSwap([]*uint64{&a, &b}[b&1], &b), v.Swap(b)
		r = mix(bit(swapped), *p.Swap(&a), *p.Load(), bit(old == nil), bit(v.CompareAndSwap(a, a+1)), v.Load().(uint64))
		return r
	}
	panic(noSuchCase)
}

// The host's handles are not the kernel's.
//
//gokernel:kernel
func classifiesAddresses(it kernel.Item, ips []netip.Addr, out []uint64) {
	ip := ips[it.X()]
	out[it.X()] = mix(bit(ip.Is4()), bit(ip.Is6()), bit(ip == netip.IPv6Loopback()), bit(ip == ips[0]), digest(ip.Zone()))
}
