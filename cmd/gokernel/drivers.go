package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Drivers run in the process that loads them, where a crash or a hang cannot be caught. So the devices command loads
// none itself, and runs itself again for that.

// childVariable is set in those processes.
const childVariable = "GOKERNEL_DEVICES_CHILD"

// loadLimit is how long drivers may take to load.
const loadLimit = 15 * time.Second

// A listing is the outcome of the devices command, from a process that survived.
type listing struct {
	Stdout, Stderr, Err string

	Devices  []device
	Findings []string
}

// serve is a child's work.
func serve(ctx context.Context, c *call, file string) error {
	if which := os.Getenv(checkVariable); which != "" {
		r, err := runCheck(ctx, which)
		if err != nil {
			return err
		}
		return answer(file, r)
	}
	var stdout, stderr strings.Builder
	l, err := listDevices(&call{stdout: &stdout, stderr: &stderr, json: c.json})
	if err != nil {
		l.Err = err.Error()
	}
	l.Stdout, l.Stderr = stdout.String(), stderr.String()
	return answer(file, l)
}

// answer writes a child's answer to the file that childVariable names. Drivers may write anything to standard output.
func answer[T listing | result](file string, value T) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o600)
}

// A survey runs the devices command in child processes.
type survey struct {
	self    string // the executable
	scratch string // a folder
	json    bool

	limit, checkLimit time.Duration // for a listing, and for a check

	sound []string // the variables that hide the drivers that do not load, once run has found any
}

// ask returns a child's answer, and what it wrote to standard error. If it hangs, the error is the context's.
func ask[T listing | result](ctx context.Context, s *survey, limit time.Duration, env ...string) (value T, output string, err error) {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		return value, "", err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	file := filepath.Join(dir, "answer")
	child := exec.CommandContext(ctx, s.self, "devices", fmt.Sprint("-json=", s.json))
	child.Env = slices.Concat(os.Environ(), env, []string{childVariable + "=" + file})
	var stderr strings.Builder
	child.Stderr, child.WaitDelay = &stderr, time.Second
	failure := child.Run()
	data, err := os.ReadFile(file)
	if err != nil {
		return value, stderr.String(), cmp.Or(ctx.Err(), failure, err)
	}
	err = json.Unmarshal(data, &value)
	return value, stderr.String(), err
}

// list returns a child's listing, or an error that says what became of the child, such as "crashes".
func (s *survey) list(ctx context.Context, env ...string) (listing, error) {
	l, output, err := ask[listing](ctx, s, s.limit, env...)
	switch {
	case err == nil:
		l.Stderr = output + l.Stderr
		return l, nil
	case errors.Is(err, context.DeadlineExceeded):
		return l, fmt.Errorf("hangs while loading (no answer in %v)", s.limit)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return l, fmt.Errorf("crashes while loading (%s)", cmp.Or(first, err.Error()))
}

// only returns the variables that leave the loader just those vendor files.
func (s *survey) only(files ...string) ([]string, error) {
	dir, err := os.MkdirTemp(s.scratch, "vendors")
	for _, file := range files {
		err = errors.Join(err, os.Symlink(file, filepath.Join(dir, filepath.Base(file))))
	}
	// Some loaders add a file's name to the folder's without a separator.
	return []string{"OCL_ICD_VENDORS=" + dir + "/", "OCL_ICD_FILENAMES="}, err
}

// vendorFiles returns the files that name drivers to the loader. Only Linux has any.
func vendorFiles() ([]string, error) {
	if runtime.GOOS != "linux" {
		return nil, nil
	}
	dir := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors")
	place := cmp.Or(os.Getenv("OCL_ICD_VENDORS"), dir)
	if filepath.Ext(place) == ".icd" && !strings.Contains(place, "/") && exists(filepath.Join(dir, place)) {
		place = filepath.Join(dir, place)
	}
	place, err := filepath.Abs(place)
	if err != nil || filepath.Ext(place) == ".icd" {
		return []string{place}, err
	}
	entries, _ := os.ReadDir(place) // runtime.Diagnose explains a missing folder
	var files []string
	for _, e := range entries {
		if filepath.Ext(e.Name()) == ".icd" {
			files = append(files, filepath.Join(place, e.Name()))
		}
	}
	return files, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// run returns the listing of the drivers that load, and a sentence for each of the others.
func (s *survey) run(ctx context.Context) (l listing, findings []string, err error) {
	files, err := vendorFiles()
	if err != nil {
		return l, nil, err
	}
	// Each file is tried while all are, so that a hang is waited for only once.
	alone, cancel := context.WithCancel(ctx)
	var probes sync.WaitGroup
	defer probes.Wait()
	defer cancel()
	failures := make([]error, len(files))
	for i, file := range files {
		env, err := s.only(file)
		if err != nil {
			return l, nil, err
		}
		probes.Go(func() { _, failures[i] = s.list(alone, env...) })
	}
	l, failure := s.list(ctx)
	if failure == nil {
		return l, nil, nil
	}
	probes.Wait()
	const harm = "and so will any program that looks for an OpenCL device"
	var sound []string
	for i, file := range files {
		if failures[i] == nil {
			sound = append(sound, file)
			continue
		}
		findings = append(findings, fmt.Sprintf("the driver of the vendor file %s %v, %s; mend the driver, remove that file, "+
			"or set OCL_ICD_VENDORS to a folder without it", file, failures[i], harm))
	}
	if len(findings) == 0 {
		sound = nil
		findings = append(findings, fmt.Sprintf("OpenCL %v, %s; no one vendor file is the cause. GOKERNEL_DEVICE=go loads no driver", failure, harm))
	}
	if len(sound) > 0 {
		env, err := s.only(sound...)
		if err != nil {
			return l, nil, err
		}
		if l, err = s.list(ctx, env...); err == nil {
			// The advice names the folder that the loader saw.
			names := strings.NewReplacer(strings.TrimPrefix(env[0], "OCL_ICD_VENDORS="), filepath.Dir(sound[0])+", apart from those below,")
			l.Stdout, l.Stderr, l.Err, s.sound = names.Replace(l.Stdout), names.Replace(l.Stderr), names.Replace(l.Err), env
			for i, text := range l.Findings {
				l.Findings[i] = names.Replace(text)
			}
			return l, findings, nil
		}
		findings = append(findings, fmt.Sprintf("the rest of OpenCL %v", err))
	}
	return listing{}, findings, nil
}
