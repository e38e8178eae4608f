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
	set           set
	peer          *peer
}

func (r *row) ratio() float64 { return float64(r.ours) / float64(r.theirs) }

func (s set) of(rows []*row) []*row {
	return slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return r.set != s })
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
			fmt.Fprintf(&text, "%10s %6s  %s (not timed; see -peers)\n", "", "", r.against)
		} else {
			fmt.Fprintf(&text, "%10.3f %6.2f  %s\n", 1000*r.theirs.Seconds(), r.ratio(), r.against)
		}
	}
	text.WriteString("\n")
	for _, s := range []set{tuned, untuned} {
		all := s.of(rows)
		if len(all) < 2 {
			continue
		}
		fmt.Fprintf(&text, "geometric mean of %d %s kernels: %.2f", len(all), s, geometricMean(all))
		// The product's lead is so large that it carries the mean.
		if rest := slices.DeleteFunc(slices.Clone(all), func(r *row) bool { return r.name == "product" }); len(rest) < len(all) {
			fmt.Fprintf(&text, ", and %.2f without the product", geometricMean(rest))
		}
		text.WriteString("\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// chart draws a bar for each ratio, under the name of its set.
func chart(device string, rows []*row) []byte {
	const left, pitch, longest = 110, 22, 480
	largest := 1.0
	for _, r := range slices.Concat(tuned.of(rows), untuned.of(rows)) {
		largest = max(largest, r.ratio())
	}
	unit, y := longest/largest, 40
	var bars []byte
	for i, s := range []set{untuned, tuned} {
		if len(s.of(rows)) == 0 {
			continue
		}
		bars = fmt.Appendf(bars, `<text x="10" y="%d" font-weight="bold">%s: mean %.2f</text>`+"\n", y+18, s, geometricMean(s.of(rows)))
		y += pitch + 4
		for _, r := range s.of(rows) {
			width := r.ratio() * unit
			bars = fmt.Appendf(bars, `<text x="%d" y="%d" text-anchor="end">%s</text>
<rect x="%d" y="%d" width="%.0f" height="18" fill="%s"/>
<text x="%.0f" y="%[2]d" text-anchor="end" fill="white">%.2[9]f</text>
`, left-8, y+14, r.name, left, y, width, [...]string{"#a8501e", "#007d9c"}[i], left+width-4, r.ratio())
			y += pitch
		}
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="640" height="%d" font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="26" font-size="15">Time of checked Go over naive OpenCL, on %s</text>
<path d="M%.0f 44V%d" stroke="#888" stroke-dasharray="4"/>
<text x="%[3].0f" y="%[5]d" text-anchor="middle">naive OpenCL</text>
%s</svg>
`, y+30, html.EscapeString(device), left+unit, y+2, y+18, bars)
}
