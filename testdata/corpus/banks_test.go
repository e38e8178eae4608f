package corpus

import (
	"slices"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestBanks(t *testing.T) {
	beside(t, func(q *runtime.Queue) []any {
		const n = 8 * 8 * 7
		sums, names, host := make([]int, n), make([]string, n), slices.Repeat([]bankedCell{{name: "host"}}, n)
		launchBanked(q, runtime.Range(n), sums, names, host)
		return []any{sums, names, host}
	})
}
