package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/bko/bko/internal/server"
	"github.com/bko/bko/reasoner"
)

const clinic = `P(?x in Flu | ?x in Patient) = 0.1
P(?x in Fever | ?x in Flu) = 0.9
P(?x in Fever | ?x in Patient) = 0.05
label Flu "seasonal influenza"
bob in Patient
P(Sky = blue) = 0.6
P(Sky = 'dark grey') = 0.3
`

// serve runs a server on a loopback port until the test ends, and returns its URL.
func serve(t *testing.T, text string, options server.Options) string {
	t.Helper()
	model, err := reasoner.Parse(t.Context(), "model.bko", text, reasoner.Options{})
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	if options.Workers = 2; options.Timeout == 0 {
		options.Timeout = time.Minute
	}
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- server.Serve(ctx, listener, model, options) }()
	t.Cleanup(func() {
		if stop(); <-stopped != nil {
			t.Error("the server did not stop cleanly")
		}
	})
	return "http://" + listener.Addr().String()
}

// call sends a request such as "POST /api/query", with a header such as "Host: name" or none.
func call(t *testing.T, url, request, body, header string) (*http.Response, string) {
	t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, err := http.NewRequestWithContext(t.Context(), method, url+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	if name, value, ok := strings.Cut(header, ": "); name == "Host" {
		r.Host = value
	} else if ok {
		r.Header.Set(name, value)
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return response, string(text)
}

func TestRequests(t *testing.T) {
	url := serve(t, clinic, server.Options{Hosts: []string{"clinic.test"}})
	const query, question = "POST /api/query", `{"question": "bob in Flu"}`
	for _, test := range []struct {
		request, body, header string
		status                int
		want                  string
	}{
		{query, question, "", 200, `"true": 0.1,`},
		{query, "\uFEFF" + `{"questions": ["bob in Fever"], "assume": "bob in Flu", "top": 1, "exact": true, "seed": 3}`, "", 200, `"true": 0.905,`},
		{"POST /api/revise", `{"over": "Sky", "top": 2}`, "", 200, `"Sky = 'dark grey'"`},
		{"POST /api/explain", question, "", 200, `"derivations"`},
		{"POST /api/draw", question, "", 200, "<svg"},
		{"GET /api/search?q=INFLU", "", "", 200, `"name": "Flu"`},
		{"GET /api/search?kind=variable", "", "", 200, `"'dark grey'"`},
		{"GET /api/search?q=f&limit=1", "", "", 200, `"total": 2`},
		{"GET /api/model", "", "", 200, `"class": 3`},
		{"GET /", "", "", 200, "<title>"},

		{query, `{"question": "bob in Flue"}`, "", 422, "did you mean"},
		{query, `{"question": "bob in )"}`, "", 422, `"column": 8`},
		{query, `{"question": "bob in Flu", "given": ["Sky = blue", "Sky = 'dark grey'"]}`, "", 422, "impossible"},
		{"POST /api/explain", `{"question": "bob in Flu", "given": ["Sky = blue", "Sky = 'dark grey'"]}`, "", 422, `"clashing"`},
		{"POST /api/explain", `{"question": "?x in Flu"}`, "", 422, "pattern"},
		{"POST /api/explain", `{}`, "", 400, "one statement"},
		{"POST /api/explain", `{"question": "bob in Flu", "top": 1000000}`, "", 400, "at most"},
		{query, `{}`, "", 400, "ask a question"},
		{query, ``, "", 400, "one JSON object"},
		{query, `[]`, "", 400, "one JSON object"},
		{query, question + question, "", 400, "one JSON object"},
		{query, `{"question": `, "", 400, "cannot read"},
		{query, `{"question": "bob in Flu", "gven": []}`, "", 400, "unknown field"},
		{query, `{"question": "bob in Flu", "given": 3}`, "", 400, "given"},
		{query, `{"question": "bob in Flu", "top": -1}`, "", 400, "top"},
		{query, `{"question": "bob in Flu", "interval": 1000000}`, "", 400, "at most"},
		{"POST /api/draw", `{"limit": 1000000}`, "", 400, "at most"},
		{"POST /api/draw", `{"question": "bob in Flue"}`, "", 422, "did you mean"},
		{"POST /api/revise", `{"top": 1000000}`, "", 400, "at most"},
		{query, `{"question": "` + strings.Repeat(" ", server.MaxBodyBytes) + `"}`, "", 413, "larger than"},
		{"GET /api/query", "", "", 405, "takes POST"},
		{"GET /api/search?kind=thing", "", "", 400, "kind is"},
		{"GET /api/search?limit=-1", "", "", 400, "limit is"},
		{"GET /api/nothing", "", "", 404, "/api/query"},

		// Nothing reads a file.
		{query, `{"question": "bob in Flu", "cases": "server.go"}`, "", 400, "unknown field"},
		{query, `{"question": "bob in Flu", "assume": "import \"server.go\""}`, "", 422, "error"},
		{"GET /server.go", "", "", 404, "not found"},
		{"GET /%2e%2e/server.go", "", "", 404, "not found"},

		// These only name other hosts in headers; every request goes to the test's own server.
		{query, question, "Host: localhost:9", 200, "answers"},
		{query, question, "Host: [::1]:9", 200, "answers"},
		{query, question, "Host: Clinic.test", 200, "answers"},
		{query, question, "Host: other.test", 403, "--allow-host"},
		{query, question, "Host: localhost.other.test", 403, "--allow-host"},
		{query, question, "Host: 192.0.2.1", 403, "--allow-host"},
		{"GET /", "", "Host: other.test", 403, "--allow-host"},
		{query, question, "Origin: " + url, 200, "answers"},
		{query, question, "Origin: http://other.test", 403, "other sites"},
		{query, question, "Origin: http://127.0.0.1:9", 403, "other sites"},
		{query, question, "Origin: null", 403, "other sites"},
		{"GET /api/model", "", "Sec-Fetch-Site: cross-site", 403, "other sites"},
		{"GET /", "", "Sec-Fetch-Site: cross-site", 200, "<title>"},
	} {
		response, text := call(t, url, test.request, test.body, test.header)
		name := fmt.Sprintf("%s %.80s %s", test.request, test.body, test.header)
		if response.StatusCode != test.status || !strings.Contains(text, test.want) {
			t.Errorf("%s gave %d %.300s, want %d with %s", name, response.StatusCode, text, test.status, test.want)
		}
		if !strings.HasPrefix(response.Header.Get("Content-Security-Policy"), "default-src 'none'") {
			t.Errorf("%s gave no content security policy", name)
		}
		if strings.Contains(response.Header.Get("Content-Type"), "json") && !json.Valid([]byte(text)) {
			t.Errorf("%s gave invalid JSON: %s", name, text)
		}
	}
}

func TestTimeout(t *testing.T) {
	url := serve(t, clinic, server.Options{Timeout: time.Nanosecond})
	if response, text := call(t, url, "POST /api/query", `{"question": "bob in Flu"}`, ""); response.StatusCode != 504 || !strings.Contains(text, "--timeout") {
		t.Errorf("got %d %s", response.StatusCode, text)
	}
}
