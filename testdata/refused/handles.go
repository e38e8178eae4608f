package refused

import (
	"net/netip"
	"unique"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func storesHandle(it kernel.Item, out []unique.Handle[int]) {
	out[it.X()] = unique.Make(it.X()) // want `cannot leave a unique.Handle of its own`
}

//gokernel:kernel
func storesBuiltInHandle(it kernel.Item, out []netip.Addr) {
	out[it.X()] = netip.AddrFrom4([4]byte{1, 2, 3, 4}) // want `cannot leave a unique.Handle of its own`
}
