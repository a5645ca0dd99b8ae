package server

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestWorkIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const workers = 2
		s, release, started := newServer(nil, Options{Workers: workers, Timeout: time.Minute}), make(chan struct{}), make(chan struct{}, 1000)
		handler := s.get(func(url.Values) (reply, error) {
			started <- struct{}{}
			<-release
			return encoded("done"), nil
		})
		status := func() int {
			recorder := httptest.NewRecorder()
			handler.ServeHTTP(recorder, httptest.NewRequestWithContext(context.Background(), http.MethodGet, "/", nil))
			return recorder.Code
		}
		var clients sync.WaitGroup
		for range workers + MaxWaiting {
			clients.Go(func() {
				if got := status(); got != http.StatusOK {
					t.Errorf("a request that waited got %d", got)
				}
			})
		}
		synctest.Wait()
		if got := status(); got != http.StatusServiceUnavailable || len(started) != workers {
			t.Errorf("one request too many got %d, with %d at work", got, len(started))
		}
		close(release)
		clients.Wait()
	})
}
