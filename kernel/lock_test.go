package kernel_test

import (
	"sync/atomic"
	"testing"

	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func TestLocksGuardPlainMemory(t *testing.T) {
	const locks, items = 67, 128 // on each
	for name, launch := range map[string]func(*runtime.Queue, runtime.Grid, []account){
		"compare and swap": launchDepositWithCompareAndSwap,
		"swap":             launchDepositWithSwap,
		"ticket":           launchDepositWithTicket,
		"local":            launchDepositInGroup,
	} {
		t.Run(name, func(t *testing.T) {
			everywhere(t, func(t *testing.T, q *runtime.Queue) {
				accounts := make([]account, locks)
				launch(q, runtime.Range(locks*items).Group(items), accounts)
				rig.Wait(t, q)
				for i := range accounts {
					const n = 2 * items
					if a := &accounts[i]; a.deposits != n || a.balance != n*(n+1)/2 {
						t.Fatalf("account %d has %d deposits and %v, want %d and %d", i, a.deposits, a.balance, n, n*(n+1)/2)
					}
				}
			})
		})
	}
}

func TestLastGroupSeesAllOthers(t *testing.T) {
	everywhere(t, func(t *testing.T, q *runtime.Queue) {
		const n = 5 * 600
		var done atomic.Int32
		var total atomic.Int64
		launchSumInLastGroup(q, runtime.Range(n).Group(5), make([]int, n), &done, &total)
		if rig.Wait(t, q); total.Load() != n*(n-1)/2 {
			t.Errorf("got %d, want %d", total.Load(), n*(n-1)/2)
		}
	})
}
