// Package server answers questions about one model over HTTP: a JSON API that
// mirrors the commands, and a page for exploring the model in a browser.
//
// The model never changes and no request names a file, so a client can learn
// what the model says and nothing more. There is no login: whoever can connect may ask.
package server

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"net"
	"net/http"
	"time"

	"github.com/bko/bko/reasoner"
)

// Limits on a request.
const (
	MaxBodyBytes   = 1 << 20
	maxHeaderBytes = 64 << 10
	// MaxWaiting is how many requests may wait for a turn; more are turned away.
	MaxWaiting = 256
	// MaxWorlds and MaxDraws bound what one request may ask to have kept in memory.
	MaxWorlds = 10_000
	MaxDraws  = 100_000

	readTimeout  = 30 * time.Second
	writeTimeout = 2 * time.Minute
	// shutdownGrace is how long requests may take to finish once the server is told to stop.
	shutdownGrace = 3 * time.Second
)

//go:embed page
var embedded embed.FS

// Options set up a server. Timeout and Workers must be positive.
type Options struct {
	// Reasoning holds unless a request asks for exactness or gives a seed.
	Reasoning reasoner.Options
	// Timeout bounds a request, its wait for a turn included.
	Timeout time.Duration
	// Workers is how many requests are worked on at once.
	Workers int
	// Hosts are the names that the server goes by, besides localhost and its address.
	Hosts []string
}

type server struct {
	Options
	model *reasoner.Model
	// admitted and working each hold a token for a request.
	admitted, working chan struct{}
}

func newServer(model *reasoner.Model, options Options) *server {
	return &server{options, model, make(chan struct{}, options.Workers+MaxWaiting), make(chan struct{}, options.Workers)}
}

// Serve answers requests until ctx is done, gives those under way a moment to finish, and closes the listener.
func Serve(ctx context.Context, listener net.Listener, model *reasoner.Model, options Options) error {
	s := newServer(model, options)
	httpServer := &http.Server{
		Handler: s.guard(s.routes()), MaxHeaderBytes: maxHeaderBytes,
		ReadTimeout: readTimeout, WriteTimeout: readTimeout + options.Timeout + writeTimeout,
	}
	failed := make(chan error, 1)
	go func() { failed <- httpServer.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	if err := httpServer.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return httpServer.Close()
}

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/api/query", post(s, s.query))
	mux.Handle("/api/revise", post(s, s.revise))
	mux.Handle("/api/explain", post(s, s.explain))
	mux.Handle("/api/draw", post(s, s.draw))
	mux.Handle("/api/search", s.get(s.search))
	mux.Handle("/api/model", s.get(s.describe))
	mux.HandleFunc("/api/", func(w http.ResponseWriter, _ *http.Request) {
		fail(w, refuse(http.StatusNotFound, "the API has /api/query, /api/revise, /api/explain, /api/draw, /api/search and /api/model"))
	})
	page, _ := fs.Sub(embedded, "page") // fails only for an invalid name
	mux.Handle("/", http.FileServerFS(page))
	return mux
}
