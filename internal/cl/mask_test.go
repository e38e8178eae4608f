package cl

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestMaskFailsBuilds(t *testing.T) {
	for _, c := range []struct{ source, options, refusedBy string }{
		{"float x = 1.5f + 2e-3f + 0x1p-100f + 1.0e+10f; // a double, 1.0 and atom_add\nv.s0 = atomic_add(p, 1);", "", ""},
		{"double x;", "", "m1 irisxe"},
		{"x = as_double2(y).s0;", "", "m1 irisxe"},
		{"x = y * 0.1;", "", "m1 irisxe"},
		{"x = y * 1e-3;", "", "m1 irisxe"},
		{"atom_add(p, 1);", "", "m1"},
		{"", ExactDivision, "irisxe"},
		{strings.Repeat("constant int t[] = {1};\n", 9), "", "irisxe narrow"},
	} {
		for name, m := range masks {
			if _, err := m.admit(c.source, c.options); errors.Is(err, BuildFailure) != strings.Contains(c.refusedBy, name) {
				t.Errorf("%s: %q with options %q: got %v", name, c.source, c.options, err)
			}
		}
	}
}

func TestMaskLimitsProperties(t *testing.T) {
	m, extensions, local, units, sizes := masks["m1"], "cl_khr_fp64 cl_khr_icd cl_khr_int64_base_atomics", int64(1<<20), int64(1<<20), []int64{4096, 64}
	limit(m, DeviceExtensions, &extensions)
	limit(m, DeviceLocalMemory, &local)
	limit(m, DeviceComputeUnits, &units)
	limit(m, DeviceMaxGroupSizes, &sizes)
	if extensions != "cl_khr_icd" || local != 32<<10 || units != 1<<20 || !slices.Equal(sizes, []int64{256, 64}) {
		t.Errorf("got %q, %d, %d and %v", extensions, local, units, sizes)
	}
}
