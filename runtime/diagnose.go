package runtime

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/runtime/internal/device"
	"github.com/gokernel/gokernel/runtime/internal/opencl"
)

// Diagnose explains why a GPU, or any OpenCL device, is missing from [Devices], and what to install.
// It returns one sentence for each finding, and none if there is a GPU and every driver works.
func Diagnose() []string {
	survey := opencl.Installed()
	problems := survey.AllProblems()
	var findings []string
	for _, err := range problems {
		findings = append(findings, err.Error())
	}
	switch {
	case !cl.Linked:
		return findings
	case errors.Is(errors.Join(problems...), cl.ErrNoLoader):
		findings = append(findings, advice("install the loader, as with: apt install ocl-icd-libopencl1"))
	case survey.Platforms == 0 && len(findings) == 0:
		findings = append(findings, "the OpenCL loader finds no driver"+vendorFiles(0))
	case errors.Is(errors.Join(problems...), opencl.ErrCache):
		return findings
	case slices.ContainsFunc(survey.Devices, func(d *opencl.Device) bool { return d.Kind == device.GPU }):
		return findings
	default:
		findings = append(findings, "no OpenCL driver offers a GPU"+vendorFiles(survey.Platforms))
	}
	install := "for a GPU, install its vendor's OpenCL driver, as with: apt install nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd"
	if !slices.ContainsFunc(findings, func(text string) bool { return strings.Contains(text, opencl.RusticlAdvice) }) {
		install += "; " + opencl.RusticlAdvice
	}
	if len(survey.Devices) == 0 {
		install += "; to run OpenCL on the CPU: apt install pocl-opencl-icd"
	}
	return append(findings, advice(install))
}

func advice(linux string) string {
	if goruntime.GOOS != "linux" {
		return "OpenCL comes with the graphics driver: install the newest from the GPU's vendor"
	}
	return linux
}

// vendorFiles says what the loader had to go on, given how many drivers it loaded.
func vendorFiles(loaded int) string {
	if goruntime.GOOS != "linux" {
		return ""
	}
	dir := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), "/etc/OpenCL/vendors")
	entries, err := os.ReadDir(dir)
	if err != nil {
		return fmt.Sprintf(" (looking for vendor files: %v)", err)
	}
	var files []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".icd" {
			files = append(files, e.Name())
		}
	}
	switch {
	case len(files) == 0:
		return ": there is no vendor file in " + dir
	case len(files) > loaded:
		return fmt.Sprintf(": %s has the vendor files %q, and %d of them name a driver that fails to load or finds no hardware",
			dir, files, len(files)-loaded)
	}
	return fmt.Sprintf(": %s has only the vendor files %q", dir, files)
}
