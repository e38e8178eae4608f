package main

import (
	"io"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/internal/test/random"
)

// TestRandomKernels is a short run. make fuzz is a long one.
func TestRandomKernels(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	p := plan{seed: 1, language: 20, packed: 10, single: 5, linked: 8, grouped: 3, forked: 4, dynamic: 4, idioms: 5, pack: 10, size: 50, jobs: 2}
	if sum := mustAgree(t, p); sum("launches: fast") == 0 {
		t.Error("no launch took the fast variant")
	}
}

// TestRandomKernelsAfterEveryPass needs no driver.
func TestRandomKernelsAfterEveryPass(t *testing.T) {
	sum := mustAgree(t, plan{seed: 100, language: 10, packed: 10, single: 8, linked: 2, grouped: 4, dynamic: 6, pack: 10, size: 50, jobs: 2, interpret: true})
	for _, variant := range []string{"general", "fast", "fused"} {
		if sum("interpreter: agreed in the end: "+variant) == 0 {
			t.Errorf("no launch took the %s variant", variant)
		}
	}
	if unchecked := sum("interpreter: left out"); 20*unchecked > sum("interpreter: launches checked") {
		t.Errorf("%d launches went unchecked", unchecked)
	}
}

func TestEverydayKernelsReachEverySchedule(t *testing.T) {
	t.Setenv("GOKERNEL_DEVICE", "opencl")
	if sum := mustAgree(t, plan{seed: 1, scheduled: 8, pack: 1, size: 50, jobs: 1}); sum("kernels that ran in teams") == 0 {
		t.Error("no kernel ran in teams on the driver")
	}
	sum := mustAgree(t, plan{seed: 9, scheduled: 36, pack: 1, size: 50, jobs: 1, interpret: true})
	for _, variant := range format.VariantNames {
		if sum("interpreter: kernels that ran: "+variant) == 0 {
			t.Errorf("no kernel ran in the %s variant", variant)
		}
	}
	if unchecked := sum("interpreter: left out") + sum("interpreter: inconclusive at the end"); unchecked > 0 {
		t.Errorf("%d launches went unchecked", unchecked)
	}
}

// Most kernels without a loop are fused, so the count of all says nothing of those with a branch at a border.
func TestStencilsWithABorderAreFused(t *testing.T) {
	for _, construct := range []string{"return at the edge", "branch to the inside"} {
		var packs program
		for seed := uint64(1); len(packs) < 4; seed++ {
			if k := random.Scheduled(seed); k.Constructs[construct] > 0 {
				packs = append(packs, []random.Kernel{k})
			} else if seed > 1000 {
				t.Fatalf("too few kernels have a %s", construct)
			}
		}
		report, err := plan{interpret: true}.try(t.Context(), packs)
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(report, "interpreter: kernels that ran: fused") {
			t.Errorf("no kernel with a %s ran in the fused variant:\n%s", construct, report)
		}
	}
}

// mustAgree runs a plan, and returns a function that adds up the counts whose names have a prefix.
func mustAgree(t *testing.T, p plan) (sum func(prefix string) int) {
	t.Helper()
	total, err := p.run(t.Context(), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("counts:\n%s", total)
	sum = func(prefix string) (n int) {
		for name, count := range total {
			if strings.HasPrefix(name, prefix) {
				n += count
			}
		}
		return n
	}
	if sum("kernels that agree")+sum("kernels left out") != p.language+p.packed+p.single+p.linked+p.grouped+p.forked+p.scheduled+p.dynamic+p.idioms || sum("fault: ") == 0 {
		t.Error("too little was tried")
	}
	return sum
}
