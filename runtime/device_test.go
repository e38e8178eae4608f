package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gokernel/gokernel/internal/cl"
	"github.com/gokernel/gokernel/internal/test/rig"
	"github.com/gokernel/gokernel/runtime"
)

func TestDevicesAreBestFirstAndAlwaysTheSame(t *testing.T) {
	devices := rig.Devices(t)
	rig.Equal(t, rig.Devices(t), devices)
	if !slices.IsSortedFunc(devices, func(a, b *runtime.Device) int { return int(a.Kind() - b.Kind()) }) ||
		devices[len(devices)-1].Kind() != runtime.Go {
		t.Errorf("got %v", devices)
	}
	for _, d := range devices {
		if in := d.Info(); in.ComputeUnits < 1 || in.MaxGroup < 1 || in.MaxGroupSize[2] < 1 || in.MaxAllocation < 1<<20 || in.Platform.Name == "" {
			t.Errorf("%v: %+v", d, in)
		}
	}
}

func TestChoosingADevice(t *testing.T) {
	devices := rig.Devices(t)
	first, last := devices[0], devices[len(devices)-1]
	for i, c := range []struct {
		env  string
		opts []runtime.Option
		want *runtime.Device
	}{
		{"", nil, first},
		{"opencl", nil, first},
		{"GO", nil, last},
		{"1", nil, devices[1]},
		{strings.ToUpper(first.Name()[1:]), nil, first},
		{"go", []runtime.Option{runtime.On(first)}, first},
		{"", []runtime.Option{runtime.Require(runtime.Go)}, last},
		{"", []runtime.Option{runtime.Named(first.Name())}, first},
		{"", []runtime.Option{runtime.Where(func(d *runtime.Device) bool { return d != first })}, devices[1]},
		{strconv.Itoa(len(devices)), nil, nil},
		{"-1", nil, nil},
		{"go", []runtime.Option{runtime.Require(runtime.GPU, runtime.CPU)}, nil},
		{"", []runtime.Option{runtime.On(last), runtime.Require(runtime.GPU)}, nil},
		{"", []runtime.Option{runtime.Named("no such thing")}, nil},
	} {
		t.Setenv("GOKERNEL_DEVICE", c.env)
		got, err := runtime.Pick(c.opts...)
		if got != c.want {
			t.Errorf("case %d: got %v, %v; want %v", i, got, err, c.want)
		}
		if c.want == nil {
			rig.WantError(t, err, "no device matches", "Go (Go)")
		}
	}
}

func TestCompileLeavesNoBuildForALaunch(t *testing.T) {
	for _, d := range rig.Devices(t) {
		s := count(3)
		infos, err := d.Compile(t.Context(), func(q *runtime.Queue) {
			launchAssign(q, runtime.Grid{}, nil, nil)
			launchAdd(q, runtime.Range(3), runtime.Keep(q, s).Slice(), 1)
			launchAdd(q, runtime.Range(3), s, 1)
		})
		if err != nil || len(infos) < 2 || infos[0].Name != "assign" || infos[0].MaxGroup < 1 || infos[len(infos)-1].Variant != "general" {
			t.Fatalf("%v: got %+v, %v", d, infos, err)
		}
		rig.Equal(t, s, count(3))

		q := rig.Open(t, d)
		cl.Inject(failing("clBuildProgram"))
		launchAssign(q, runtime.Range(1), s[:1], s[1:])
		launchAssign(q, runtime.Range(9), s, s)
		_, fault := errors.AsType[*runtime.Fault](q.Wait(t.Context()))
		if cl.Inject(nil); !fault {
			t.Errorf("%v: the launches did not run", d)
		}
	}
}

func TestObserverSeesEachStep(t *testing.T) {
	for _, d := range rig.Devices(t) {
		var steps []string
		q := rig.Open(t, d, runtime.Observe(func(e runtime.Event) {
			if e.Device != d || e.Start.IsZero() || e.Duration < 0 || e.Kind == runtime.LaunchEvent && e.Duration == 0 {
				t.Errorf("got %+v", e)
			}
			if e.Kind != runtime.BuildEvent {
				steps = append(steps, e.Kind.String()+" "+e.Kernel+strconv.FormatInt(e.Bytes, 10))
			}
		}))
		s := runtime.Keep(q, count(1000)).Slice()
		launchAdd(q, runtime.Range(1000), s, 1)
		runtime.Get(q, s[:2])
		rig.Wait(t, q)
		rig.Equal(t, steps, []string{"upload 4000", "launch add0", "download 8"})
	}
}

func init() {
	children["profile"] = func() error {
		q, err := runtime.Open()
		if err != nil {
			return err
		}
		for range 2 {
			launchAdd(q, runtime.Range(1), count(1), 1)
			err = errors.Join(err, q.Wait(context.Background()))
		}
		return errors.Join(err, q.Close())
	}
}

func TestProfileTable(t *testing.T) {
	rows := map[string][]string{}
	for line := range strings.Lines(runChild(t, "profile", "GOKERNEL_PROFILE=1")) {
		fields := strings.Fields(line)
		rows[fields[0]] = []string{fields[1], fields[3], fields[7]}
	}
	rig.Equal(t, rows["event"], []string{"kernel", "count", "bytes"})
	rig.Equal(t, rows["build"], []string{"add", "1", "0"})
	rig.Equal(t, rows["launch"], []string{"add", "2", "0"})
	rig.Equal(t, rows["download"], []string{"-", "2", "8"})
}

func TestProfileTrace(t *testing.T) {
	name := filepath.Join(t.TempDir(), "trace.json")
	t.Setenv("GOKERNEL_PROFILE", name)
	devices := rig.Devices(t)
	for _, d := range devices {
		q := rig.Open(t, d)
		launchAdd(q, runtime.Range(1), count(1), 1)
		rig.Wait(t, q)
	}
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var events []struct {
		Name, Ph string
		Tid      int
	}
	if err := json.Unmarshal(text, &events); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	var tracks []int
	for _, e := range events {
		if e.Name == "launch add" && e.Ph == "X" {
			tracks = append(tracks, e.Tid)
		}
	}
	rig.Equal(t, tracks, rig.Fill(len(devices), func(i int) int { return i + 1 }))
}
