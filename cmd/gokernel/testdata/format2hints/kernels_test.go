package format2hints

import (
	"slices"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/runtime"
)

func TestKernels(t *testing.T) {
	q, err := runtime.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer q.Close()
	sums, counts := make([]int32, 2), make([]int, 2)
	launchChurn(q, sums, []int32{0, 3})
	launchKeys(q, counts, []string{"a=1&b=2&a=3", ""})
	if err := q.Wait(t.Context()); err != nil || !slices.Equal(sums, []int32{1000, churn(3)}) || !slices.Equal(counts, []int{2, 0}) {
		t.Errorf("got %v, %v and %v", sums, counts, err)
	}

	t.Setenv("GODEBUG", "urlmaxqueryparams=1")
	launchKeys(q, counts, []string{"a=1&b=2", ""})
	if err := q.Wait(t.Context()); q.Device().Kind() != runtime.Go && (err == nil || !strings.Contains(err.Error(), "GODEBUG")) {
		t.Errorf("got %v and %v", counts, err)
	}
}
