package main

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
	"time"
)

// A row is our time at some work, beside another's.
type row struct {
	name, against string
	ours, theirs  time.Duration // theirs is 0 while its peer has not run
	variant       string
	inSuite       bool
	peer          *peer
}

func (r *row) ratio() float64 { return float64(r.ours) / float64(r.theirs) }

func suiteOf(rows []*row) []*row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !r.inSuite })
}

func geometricMean(rows []*row) float64 {
	var logs float64
	for _, r := range rows {
		logs += math.Log(r.ratio())
	}
	return math.Exp(logs / float64(len(rows)))
}

func printTable(w io.Writer, title string, rows []*row) error {
	var text strings.Builder
	fmt.Fprintf(&text, "%s\n\n%-13s %-8s %10s %10s %6s  %s\n", title, "", "variant", "ours, ms", "theirs, ms", "ratio", "against")
	for _, r := range rows {
		fmt.Fprintf(&text, "%-13s %-8s %10.3f ", r.name, r.variant, 1000*r.ours.Seconds())
		if r.theirs == 0 {
			fmt.Fprintf(&text, "%10s %6s  %s (needs -peers)\n", "", "", r.against)
		} else {
			fmt.Fprintf(&text, "%10.3f %6.2f  %s\n", 1000*r.theirs.Seconds(), r.ratio(), r.against)
		}
	}
	if suite := suiteOf(rows); len(suite) > 1 {
		fmt.Fprintf(&text, "\ngeometric mean of %d kernels over hand-written: %.2f\n", len(suite), geometricMean(suite))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// chart draws a bar for each ratio of the suite.
func chart(device string, rows []*row) []byte {
	const left, top, pitch, longest = 110, 50, 24, 460
	rows = suiteOf(rows)
	largest, bottom := 1.0, top+pitch*len(rows)
	for _, r := range rows {
		largest = max(largest, r.ratio())
	}
	unit := longest / largest
	svg := fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="26" font-size="15">Time of checked Go over hand-written OpenCL, on %s</text>
<path d="M%.0f %dV%d" stroke="#888" stroke-dasharray="4"/>
<text x="%[3].0f" y="%[6]d" text-anchor="middle">hand-written</text>
`, bottom+30, html.EscapeString(device), left+unit, top-6, bottom+2, bottom+18)
	for i, r := range rows {
		y, width := top+pitch*i, r.ratio()*unit
		svg = fmt.Appendf(svg, `<text x="%d" y="%d" text-anchor="end">%s</text>
<rect x="%d" y="%d" width="%.0f" height="18" fill="#007d9c"/>
<text x="%.0f" y="%[2]d" text-anchor="end" fill="white">%.2[8]f</text>
`, left-8, y+14, r.name, left, y, width, left+width-4, r.ratio())
	}
	return append(svg, "</svg>\n"...)
}
