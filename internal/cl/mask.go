package cl

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

// MaskVariable names the environment variable by which tests give every device the limits of a GPU that is not there.
const MaskVariable = "GOKERNEL_TEST_MASK"

// A mask hides what a smaller device lacks, and fails the builds that use it.
type mask struct {
	lacks         []string // extensions
	exactDivision bool
	constants     int // variables and parameters in constant memory

	group, local, allocation, alignBits int64
	kernelGroup                         int64 // if it is less than the device's
}

const (
	float64Extension = "cl_khr_fp64"
	atomicsExtension = "cl_khr_int64_base_atomics"
)

// masks has what clinfo reports of an Apple M1, and of an Iris Xe under Intel's driver for Linux.
var masks = map[string]*mask{
	"m1": {
		lacks: []string{float64Extension, atomicsExtension, "cl_khr_int64_extended_atomics"}, exactDivision: true, constants: 31,
		group: 256, local: 32 << 10, allocation: 2 << 30, alignBits: 32768,
	},
	"irisxe": {lacks: []string{float64Extension}, constants: 8, group: 512, local: 64 << 10, allocation: 4294959104, alignBits: 1024},

	// Any GPU may allow a kernel with many registers fewer items.
	"narrow": {exactDivision: true, constants: 8, group: 256, kernelGroup: 48, local: 32 << 10, allocation: 2 << 30},
}

// masked is nil outside tests.
var masked = masks[os.Getenv(MaskVariable)]

func checkMask() error {
	if name := os.Getenv(MaskVariable); name != "" && masks[name] == nil {
		return fmt.Errorf("%s is %q; it takes m1, irisxe or narrow", MaskVariable, name)
	}
	return nil
}

// limit changes the value of a property to what the smaller device would report.
func limit[O Object, T Value](m *mask, param Param[O, T], value *T) {
	switch v := any(value).(type) {
	case *string:
		if any(param) == DeviceExtensions {
			*v = strings.Join(slices.DeleteFunc(strings.Fields(*v), func(e string) bool { return slices.Contains(m.lacks, e) }), " ")
		}
	case *[]int64:
		for i := range *v {
			if any(param) == DeviceMaxGroupSizes {
				(*v)[i] = min((*v)[i], m.group)
			}
		}
	case *int64:
		switch any(param) {
		case DeviceMaxGroup:
			*v = min(*v, m.group)
		case KernelMaxGroup:
			*v = min(*v, cmp.Or(m.kernelGroup, m.group))
		case DeviceLocalMemory:
			*v = min(*v, m.local)
		case DeviceMaxAllocation:
			*v = min(*v, m.allocation)
		case DeviceBaseAlignBits:
			*v = max(*v, m.alignBits)
		case DeviceFloatConfig:
			if !m.exactDivision {
				*v &^= FloatExactDivision
			}
		}
	}
}

var (
	comments  = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	constants = regexp.MustCompile(`(?m)^(__)?constant\b`)

	// What each extension brings: its names and, for float64, a literal without a suffix.
	brings = map[string]*regexp.Regexp{
		float64Extension: regexp.MustCompile(`\bcl_khr_fp64\b|\b(as_|convert_)?double(\d*|_rt.)\b|[^\w.](\d+\.\d*|\d+e[-+]?\d+|\d*\.\d+e[-+]?\d+)[^\w.]`),
		atomicsExtension: regexp.MustCompile(`\bcl_khr_int64_\w+|\batom_\w+`),
	}
)

// roughRoot makes a square root wrong in its last place, as OpenCL allows without [ExactDivision].
const roughRoot = `float __attribute__((overloadable)) mask_sqrt(float x) { float r = sqrt(x); return as_float(as_uint(r) ^ isnormal(r)); }
#undef sqrt
#define sqrt mask_sqrt
#line 1
`

// admit returns the source to build, or the error of a build that uses what is masked.
func (m *mask) admit(source, options string) (string, error) {
	refuse := func(what string) (string, error) {
		return "", fmt.Errorf("%w\nthe mask in %s has no %s", &Error{buildProgram.name, BuildFailure}, MaskVariable, what)
	}
	code := comments.ReplaceAllString(source, "")
	for _, extension := range m.lacks {
		if names := brings[extension]; names != nil && names.MatchString(code) {
			return refuse(fmt.Sprintf("%s, and the source has %q", extension, names.FindString(code)))
		}
	}
	switch n := len(constants.FindAllString(code, -1)); {
	case n > m.constants:
		return refuse(fmt.Sprintf("room for %d constant variables", n))
	case m.exactDivision:
		return source, nil
	case strings.Contains(options, ExactDivision):
		return refuse(ExactDivision)
	}
	return roughRoot + source, nil
}
