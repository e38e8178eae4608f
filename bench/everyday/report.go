package main

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// A row is our time at a job.
type row struct {
	name     string
	variants []string
	ours     time.Duration
}

// table is in Markdown. A job without a peer has no ratio, and is left out of the mean.
func table(rows []row, peers map[string]peer) string {
	var text strings.Builder
	text.WriteString("| Kernel | Variant | Ours, ms | Peer, ms | Ratio | Peer |\n|---|---|--:|--:|--:|---|\n")
	var logs, worst float64
	var count int
	var worstName string
	for _, r := range rows {
		fmt.Fprintf(&text, "| %s | %s | %.3f |", r.name, strings.Join(r.variants, ", "), 1000*r.ours.Seconds())
		p, timed := peers[r.name]
		if !timed {
			text.WriteString(" | | not timed |\n")
			continue
		}
		ratio := float64(r.ours) / float64(p.time)
		fmt.Fprintf(&text, " %.3f | %.2f | %s |\n", 1000*p.time.Seconds(), ratio, p.form)
		logs += math.Log(ratio)
		count++
		if ratio > worst {
			worst, worstName = ratio, r.name
		}
	}
	if count > 0 {
		fmt.Fprintf(&text, "\nGeometric mean of %d: %.2f. Worst: %.2f (%s).\n", count, math.Exp(logs/float64(count)), worst, worstName)
	}
	return text.String()
}
