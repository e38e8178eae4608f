package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"github.com/gokernel/gokernel/examples/internal/exampletest"
)

func TestRequests(t *testing.T) {
	s, err := newService(t.Context(), exampletest.Queue(t), 5001)
	exampletest.Must(t, err)
	get := func(query string) *httptest.ResponseRecorder {
		response := httptest.NewRecorder()
		s.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/nearest?"+query, nil))
		return response
	}
	var requests sync.WaitGroup
	for i := range 16 {
		requests.Go(func() {
			from, want := point{float32(i) / 16, 0.5}, match{-1, 9}
			for i, p := range s.points.Slice() {
				if d := distance(p, from); d < want.Distance {
					want = match{int32(i), d}
				}
			}
			var got match
			body := get(fmt.Sprint("x=", from.X, "&y=", from.Y)).Body
			if err := json.Unmarshal(body.Bytes(), &got); err != nil || got != want {
				t.Errorf("from %v: got %s, want %v", from, body, want)
			}
		})
	}
	requests.Wait()
	for _, query := range []string{"", "x=1&y=up", "x=NaN&y=0"} {
		if code := get(query).Code; code != http.StatusBadRequest {
			t.Errorf("%q: got status %d, want 400", query, code)
		}
	}
	exampletest.Must(t, s.points.Close())
}
