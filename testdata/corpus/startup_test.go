package corpus

import (
	"net/netip"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestStartup(t *testing.T) { cases{inGo: startupCase, launch: launchStartup}.run(t) }

func TestHandlesFromTheHost(t *testing.T) {
	ips := []netip.Addr{netip.MustParseAddr("::1%eth0"), netip.MustParseAddr("::1"), netip.MustParseAddr("10.0.0.1"), {}}
	beside(t, func(q *runtime.Queue) []uint64 {
		out := make([]uint64, len(ips))
		launchClassifiesAddresses(q, runtime.Range(len(out)), ips, out)
		return out
	})
}
