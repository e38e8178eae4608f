package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
	"github.com/gokernel/gokernel/runtime"
)

// The park has a pond, which is a zone of its own, and the isles are two triangles.
const testZones = `{"type": "FeatureCollection", "features": [
	{"properties": {"name": "Park, North"}, "geometry": {"type": "Polygon", "coordinates": [
		[[0, 0], [4, 0], [4, 4], [0, 4], [0, 0]], [[1, 1], [2, 1], [2, 2], [1, 2], [1, 1]]]}},
	{"properties": {"name": "=Pond"}, "geometry": {"type": "Polygon", "coordinates": [[[1, 1], [2, 1], [2, 2], [1, 2], [1, 1]]]}},
	{"properties": {"name": "Isles"}, "geometry": {"type": "MultiPolygon", "coordinates": [
		[[[5, 0], [7, 0], [5, 2], [5, 0]]], [[[-3, -3], [-1, -3], [-1, -1], [-3, -3]]]]}}]}`

const cleanTrips = `vendor,time,note,longitude,latitude,fare
Metro,2024-03-01 08:15:00,,3,3,10.10
Metro,2024-03-09 08:59:59,,0.5,3.5,0.29
Yellow,2024-02-29 23:00:00,,1.5,1.5,7
Green Line,2024-03-01 00:00:00,,5.5,0.5,-0.05
Green Line,2024-03-01 00:30:00,,-1.5,-2.5,-1
Metro,2024-03-01 08:00:00,,6.5,1.5,1e2
`

const cleanTotals = `zone,vendor,hour,trips,fares
(outside),Metro,8,1,100.00
"Park, North",Metro,8,2,10.39
'=Pond,Yellow,23,1,7.00
Isles,Green Line,0,2,-1.05
`

// An outcome is the totals and the reports, or the error.
func outcome(t *testing.T, zones string, read func(*job) error) string {
	t.Helper()
	var text strings.Builder
	j, err := newJob(zones, sampleVendors, time.DateTime, func(line int, problem string) { fmt.Fprintf(&text, "%d: %s\n", line, problem) })
	if err == nil {
		err = read(j)
	}
	if err != nil {
		return err.Error()
	}
	exampletest.Must(t, j.write(&text))
	return text.String()
}

// totalsOf returns the serial version's outcome, which every other way must give too.
func totalsOf(t *testing.T, trips, zones string, window int, memory int64) string {
	t.Helper()
	pool, err := runtime.NewPool([]*runtime.Device{exampletest.Queue(t).Device()})
	exampletest.Must(t, err)
	want := outcome(t, zones, func(j *job) error { return j.serially(trips) })
	for name, s := range map[string]surveyor{"the device": onDevice(pool, memory), "all cores": onHost(3)} {
		got := outcome(t, zones, func(j *job) error {
			return j.readFile(t.Context(), strings.NewReader(trips), window, s, func(int64) {})
		})
		if got != want {
			t.Errorf("on %s, got\n%.2000s\nand serially\n%.2000s", name, got, want)
		}
	}
	exampletest.Must(t, pool.Close())
	return want
}

func TestTripsAsPeopleSaveThem(t *testing.T) {
	replaced := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTrips) }
	for name, trips := range map[string]string{
		"clean":           cleanTrips,
		"CRLF":            replaced("\n", "\r\n"),
		"CR":              replaced("\n", "\r"),
		"byte-order mark": byteOrderMark + cleanTrips,
		"quoted":          `"` + strings.TrimSuffix(replaced(",", `","`, "\n", "\"\r\n\""), `"`),
		"empty rows":      replaced("\n", "\n\n,,,,,\n \r\n"),
		"no last newline": strings.TrimSpace(cleanTrips),
		"semicolons":      replaced(",", ";"),
		"tabs":            replaced(",", "\t"),
		"spaces":          replaced(",", " , "),
		"ISO times":       replaced(" 08:", "T08:"),
		"title":           "Trips, March\n\n" + replaced("vendor", "VENDOR"),
		"notes":           replaced(",,", `,"a, ""b""",`),
		"notes in lines":  replaced(",,", ",\"a\n\nMetro,2024-03-01 08:15:00,,3,3,99\n\"\"b\"\"\","),
	} {
		if got := totalsOf(t, trips, byteOrderMark+testZones, 1<<20, 3000); got != cleanTotals {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestTripsWithBadRows(t *testing.T) {
	lines, want := strings.SplitAfter(cleanTrips, "\n"), ""
	for i, c := range [][2]string{
		{`Metro,2024-03-01 08:15:00,"open,3,3,1`, "a quote is not closed"},
		{`"Metro"x,2024-03-01 08:15:00,,3,3,1`, "text follows a closing quote"},
		{`Metro,2024-03-01 08:15:00,3,3,1`, "it does not have the header's 6 fields"},
		{`Tram,2024-03-01 08:15:00,,3,3,1`, `the vendor "Tram" is not one of Checker, Green Line, Metro, Yellow (see -vendors)`},
		{`Metro,2023-02-29 08:15:00,,3,3,1`, `the time "2023-02-29 08:15:00" is not written like 2006-01-02 15:04:05 (see -layout)`},
		{`Metro,2024-03-01 08:15:00,,3,NaN,1`, `the latitude "NaN" is not a number from -90 to 90, like 40.75`},
		{`Metro,2024-03-01 08:15:00,,3,3,"1,50"`, `the fare "1,50" is not a number within a million, like 1234.50`},
	} {
		lines[i] += c[0] + "\n"
		want += fmt.Sprintf("%d: %s\n", 2*i+2, c[1])
	}
	if got := totalsOf(t, strings.Join(lines, ""), testZones, 1<<20, 3000); got != want+cleanTotals {
		t.Errorf("got\n%s", got)
	}
}

// Rows of several lines, and bad ones, lie across the ends of windows and batches.
func TestTripsInBatches(t *testing.T) {
	zones, err := sampleZones()
	exampletest.Must(t, err)
	lines := strings.SplitAfter(sampleTrips(3000), "\n")
	for i := 3; i < len(lines)-1; i += 3 {
		_, rest, _ := strings.Cut(lines[i], ",")
		lines[i] = "\"\n" + lines[i] + `",` + rest
	}
	lines[2998] = "bad\n"
	got := totalsOf(t, strings.Join(lines, ""), zones, 20_011, 100_000)
	if want := "4997: it does not have the header's 7 fields\nzone,"; !strings.HasPrefix(got, want) {
		t.Errorf("got\n%.200s", got)
	}
}

func TestBadFiles(t *testing.T) {
	for _, c := range [][3]string{
		{"", testZones, "none of the first 20 lines names the columns"},
		{strings.Replace(cleanTrips, "fare", "price", 1), testZones, "names the columns vendor, time, longitude, latitude, fare"},
		{strings.Replace(cleanTrips, "note", "Fare", 1), testZones, "line 1 names two columns fare"},
		{cleanTrips, testZones[:200], "it is not GeoJSON"},
		{cleanTrips, "{}", "not a FeatureCollection"},
		{cleanTrips, strings.Replace(testZones, "MultiPolygon", "Point", 1), `feature 3: its geometry is "Point"`},
		{cleanTrips, strings.Replace(testZones, "[4, 4]", "[987654, 4]", 1), "feature 1: point 3 of a ring is not a longitude and a latitude"},
		{cleanTrips, strings.Replace(testZones, "[7, 0]", "[7, null]", 1), "feature 3: point 2 of a ring"},
	} {
		if got := totalsOf(t, c[0], c[1], 1<<20, 0); !strings.Contains(got, c[2]) {
			t.Errorf("got %q, want an error with %q", got, c[2])
		}
	}
}
