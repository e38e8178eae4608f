package opencl

import (
	"testing"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

func gpu() *Device {
	d := new(Device)
	d.Name, d.Kind = "card", device.GPU
	d.Info = device.Info{ComputeUnits: 100, MaxGroup: 1024, MaxGroupSize: [3]int{1024, 1024, 64}}
	return d
}

func TestGroupAdaptsToTheRange(t *testing.T) {
	all, origins := [3]bool{true, true, true}, []format.Param{{Kind: format.Origin}, {Kind: format.Origin, Index: 1}}
	for _, c := range []struct {
		size  []int
		dims  [3]bool
		per   [3]int
		limit int
		want  [3][3]int // group, groups, step
	}{
		{[]int{100, 100}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{32, 8, 1}, {4, 13, 1}, {4, 13, 1}}},
		{[]int{100, 100}, all, [3]int{4, 4, 1}, 64, [3][3]int{{32, 2, 1}, {1, 13, 1}, {1, 13, 1}}},
		{[]int{1000}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{256, 1, 1}, {4, 1, 1}, {4, 1, 1}}},
		{[]int{3, 1000}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{4, 64, 1}, {1, 16, 1}, {1, 16, 1}}},
		{[]int{1, 1, 1000}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{1, 1, 64}, {1, 1, 16}, {1, 1, 16}}},
		{[]int{100, 100}, [3]bool{true}, [3]int{1, 1, 1}, 1024, [3][3]int{{128, 1, 1}, {1, 100, 1}, {1, 100, 1}}},
		{[]int{32, 1 << 20}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{32, 8, 1}, {1, 1 << 17, 1}, {1, 65535, 1}}},
		{[]int{1<<31 - 1}, all, [3]int{1, 1, 1}, 1024, [3][3]int{{256, 1, 1}, {1 << 23, 1, 1}, {1<<23 - 1, 1, 1}}},
	} {
		l := &device.Launch{Kernel: &device.Kernel{Kernel: new(format.Kernel)}, Grid: device.Range(c.size).Box()}
		got, err := gpu().shape(l, &format.Variant{Dims: c.dims, Per: c.per, Group: [3]int{32, 8, 1}, Params: origins}, format.Division{}, c.limit)
		if [...][3]int{got.group, got.groups, got.step} != c.want || err != nil {
			t.Errorf("%v: got %v, %v; want %v", c.size, got, err, c.want)
		}
	}
}

func TestSizeClassWastesAtMostAnEighth(t *testing.T) {
	d := gpu()
	d.Info.MaxAllocation = 1<<30 - 5
	for size := 256; size <= int(d.Info.MaxAllocation); size += 1 + size/37 {
		if class := d.sizeClass(size); class < size || class > size+size/8 || int64(class) > d.Info.MaxAllocation || d.sizeClass(class) != class {
			t.Fatalf("%d bytes become %d", size, class)
		}
	}
}

func TestCPUGroupsAreRuns(t *testing.T) {
	all := [3]bool{true, true, true}
	for _, c := range []struct{ size, onGPU, want [3]int }{
		{[3]int{1 << 20, 1, 1}, [3]int{256, 1, 1}, [3]int{4096, 1, 1}},
		{[3]int{5000, 1, 1}, [3]int{256, 1, 1}, [3]int{256, 1, 1}}, // longer runs would leave cores idle
		{[3]int{100, 100, 1}, [3]int{32, 8, 1}, [3]int{16, 1, 1}},
		{[3]int{2, 1 << 20, 1}, [3]int{32, 8, 1}, [3]int{1, 4096, 1}},
		{[3]int{4096, 4096, 1}, [3]int{8, 32, 1}, [3]int{8, 32, 1}},
	} {
		if got := cpuGroup(c.size, &format.Variant{Dims: all, Group: c.onGPU}, 4); got != c.want {
			t.Errorf("%v: got %v, want %v", c.size, got, c.want)
		}
	}
}
