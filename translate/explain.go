package translate

import (
	"go/token"
	"path/filepath"
	"slices"

	"github.com/gokernel/gokernel/internal/format"
	"github.com/gokernel/gokernel/translate/internal/compile"
	"github.com/gokernel/gokernel/translate/internal/front/directive"
	"github.com/gokernel/gokernel/translate/internal/front/load"
)

// A Kernel describes one translated kernel. A generic function has one for each type, and a scan or a sort may have two.
type Kernel struct {
	Name     string // such as "blur", "amplify[float32]" or "add (reduce pass)"
	Launcher string
	Pos      token.Position

	Reads     []string // memory behind the arguments, such as "m.Pix"
	Writes    []string
	Variables []string // package-level ones, copied at each launch
	Expected  []string // package-level ones that are built in, and checked at each launch
	Needs     []string // of a device: those that software cannot meet
	Barriers  bool
	Variants  []Variant // in order of preference

	Proved int     // run-time checks that the fast variant drops
	Checks []Check // and those that it keeps

	Obstacles []Obstacle // to a better schedule

	Software []Use // lines that run in software on a device that lacks what they need
	Hardware []Use // lines that do not run there
}

// A Use is the lines of one file that need what not every device has, and that have the same way to do without it.
type Use struct {
	File    string
	Lines   []int
	Need    string // such as "float64"
	What    string // the operation, where the need does not say enough
	Instead string // such as "kernel.Exp on float32"
}

// A Variant is one OpenCL form of a kernel. A launch takes the first whose conditions hold, and that pays at its size.
type Variant struct {
	Name           string // such as "general" or "tiled"; package runtime lists them
	Guarded        bool   // it needs the launch's numbers to be in range
	Disjoint       bool   // it needs written memory to overlap no other
	Only           string // "gpu" or "cpu", if it pays only there
	ItemsPerThread int
	Team           int   // threads that share their items, or 0
	Local, Private int64 // bytes for each group and for each thread
}

// A Check is one of Go's run-time checks that could not be proved needless.
type Check struct {
	Pos  token.Position
	What string
	Why  string
}

// An Obstacle is a line that keeps a kernel from a better schedule on a GPU.
type Obstacle struct {
	Pos token.Position
	Why string
}

func describe(u *load.Unit, k *load.Kernel, pass int, r *compile.Result) Kernel {
	d := Kernel{
		Name: k.FullName(), Launcher: k.Launcher(), Pos: u.Program().SSA.Fset.Position(k.Decl.Name.Pos()),
		Barriers: r.Kernel.Barriers, Proved: r.Proved,
	}
	if k.Types != nil {
		d.Name += "[" + k.Types[k.Passes[pass].Type] + "]"
	}
	if k.Kind == directive.Scan || k.Passes[pass].Kind != k.Kind {
		d.Name += " (" + string(k.Passes[pass].Kind) + " pass)"
	}
	for _, node := range r.Kernel.Nodes {
		if node.Read && !node.Copied {
			d.Reads = append(d.Reads, node.Name)
		}
		if node.Written {
			d.Writes = append(d.Writes, node.Name)
		}
	}
	for _, v := range r.Variables {
		d.Variables = append(d.Variables, v.Pkg().Name()+"."+v.Name())
	}
	for _, e := range r.Expected {
		d.Expected = append(d.Expected, e.Variable.Pkg().Name()+"."+e.Variable.Name())
	}
	d.describeNeeds(r.Kernel, k.Specs[pass].Dir)
	for i, v := range r.Kernel.Variants {
		d.Variants = append(d.Variants, Variant{
			Name: v.Name, Guarded: i < len(r.Kernel.Variants)-1, Disjoint: v.Disjoint, Only: v.Only, Team: v.Team,
			ItemsPerThread: max(v.Per[0], 1) * max(v.Per[1], 1) * max(v.Per[2], 1), Local: v.Local, Private: v.Private,
		})
	}
	for _, c := range r.Checks {
		d.Checks = append(d.Checks, Check(c))
	}
	for _, o := range r.Obstacles {
		d.Obstacles = append(d.Obstacles, Obstacle(o))
	}
	return d
}

func (d *Kernel) describeNeeds(k *format.Kernel, dir string) {
	export := func(u format.Use) Use {
		if u.File = filepath.FromSlash(u.File); !filepath.IsAbs(u.File) {
			u.File = filepath.Join(dir, u.File)
		}
		return Use{File: u.File, Lines: u.Lines, Need: string(u.Need), What: u.What, Instead: u.Instead}
	}
	for _, u := range k.Software {
		if u.Lines != nil {
			d.Software = append(d.Software, export(u))
		}
	}
	for _, u := range k.Variants[len(k.Variants)-1].Hardware {
		if u.Checked {
			u.What += ", which faults there if it changes the upper half"
			d.Software = append(d.Software, export(u))
			continue
		}
		if d.Hardware = append(d.Hardware, export(u)); !slices.Contains(d.Needs, string(u.Need)) {
			d.Needs = append(d.Needs, string(u.Need))
		}
	}
}
