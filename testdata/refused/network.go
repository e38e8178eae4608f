package refused

import (
	"net"

	"github.com/gokernel/gokernel/kernel"
)

//gokernel:kernel
func resolvesAName(it kernel.Item, name string, out []bool) {
	_, err := net.LookupIP(name) // want `net.LookupIP needs the operating system`
	out[0] = err == nil
}
