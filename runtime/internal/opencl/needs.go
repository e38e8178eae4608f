package opencl

import (
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/runtime/internal/device"
)

const otherWays = "choose another device, or open the queue with runtime.Fallback"

// has reports whether the device's own hardware meets a need, and whether this version knows it.
func (d *Device) has(n format.Need) (has, known bool) {
	switch n {
	case format.Float64:
		return d.Info.Float64, true
	case format.Atomics64:
		return d.Info.Atomics64, true
	case format.ExactDivision:
		return d.Info.ExactDivision, true
	}
	return false, false
}

func (d *Device) lacks(n format.Need) bool {
	has, _ := d.has(n)
	return !has
}

// missing returns what software must do for k.
func (d *Device) missing(k *device.Kernel) []format.Need {
	return slices.DeleteFunc(slices.Clone(k.Needs), func(n format.Need) bool { return !d.lacks(n) })
}

// inSoftware returns the lines of k that software runs, with their files' paths.
func (d *Device) inSoftware(k *device.Kernel) (lines []string) {
	for _, u := range k.Software {
		if d.lacks(u.Need) && u.Lines != nil {
			lines = append(lines, u.Describe(k.Path(&format.Site{File: u.File})))
		}
	}
	return lines
}

// checkNeeds returns an error if k needs something that neither the device nor software has.
func (d *Device) checkNeeds(k *device.Kernel) error {
	for _, need := range k.Needs {
		switch has, known := d.has(need); {
		case has || need == format.ExactDivision && k.FastMath:
		case !known:
			return device.Unfitf("it needs %s, which %s lacks; upgrade gokernel, since this version does not know that need, %s", need, d.Name, otherWays)
		case !k.InSoftware(need):
			return device.Unfitf("it needs %s, which %s lacks, and its generated files are too old to do that in software; run go generate, %s",
				need, d.Name, otherWays)
		}
	}
	return nil
}

// beyond returns a use for which the device cannot run v, or nil. If sure, that includes one for which software may fault.
func (d *Device) beyond(v *format.Variant, sure bool) *format.Use {
	for i, u := range v.Hardware {
		if d.lacks(u.Need) && (sure || !u.Checked) {
			return &v.Hardware[i]
		}
	}
	return nil
}

// refuse returns the error of a kernel with a use that is beyond the device.
func (d *Device) refuse(k *device.Kernel, u *format.Use) error {
	return device.Unfitf("it needs %s, which %s lacks, at %s, %s", u.Need, d.Name, u.Describe(k.Path(&format.Site{File: u.File})), otherWays)
}
