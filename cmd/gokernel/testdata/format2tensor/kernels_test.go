package format2tensor

import (
	"testing"

	"github.com/gokernel/gokernel/kernel"
	"github.com/gokernel/gokernel/runtime"
)

func TestTensorVariantRuns(t *testing.T) {
	t.Setenv("GOKERNEL_VARIANT", "tensor")
	var ran string
	q, err := runtime.Open(runtime.Observe(func(e runtime.Event) {
		if e.Kind == runtime.LaunchEvent {
			ran = e.Variant
		}
	}))
	if err != nil {
		t.Fatal(err)
	}
	const side, n = 19, 70
	out, rows := make([]float32, side*side), make([]kernel.Float16, 2*side*n)
	for i := range rows {
		rows[i] = kernel.ToFloat16(float32(i*i%23 - 11))
	}
	launchGram(q, runtime.Range(side, side), out, rows, n)
	if err := q.Close(); err != nil {
		t.Fatal(err)
	}
	if d := q.Device(); ran != "tensor" && d.Kind() != runtime.Go && d.Info().LocalMemory >= 40<<10 {
		t.Errorf("the %q variant ran", ran)
	}
	for i, got := range out {
		var want float32
		for k := range n {
			want += rows[2*(i/side*n+k)].Float32() * rows[2*(i%side*n+k)].Float32()
		}
		if got != want {
			t.Fatalf("element %d is %v, want %v", i, got, want)
		}
	}
}
