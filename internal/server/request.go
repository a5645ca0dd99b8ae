package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/bko/bko/internal/render"
)

const jsonType = "application/json; charset=utf-8"

// A reply is a finished result, yet to be written.
type reply struct {
	contentType string
	write       func(io.Writer) error
}

// rendered is a reply that the command line would write with --format json.
func rendered[T any](write func(render.Output, T) error, result T) reply {
	return reply{jsonType, func(w io.Writer) error { return write(jsonOutput(w), result) }}
}

func jsonOutput(w io.Writer) render.Output {
	return render.Output{Results: w, Messages: io.Discard, Format: render.JSON}
}

func encoded[T any](value T) reply {
	return reply{jsonType, func(w io.Writer) error { return render.WriteJSON(w, value) }}
}

// A refusal is an error with a status of its own. Any other is a problem in the question or the evidence.
type refusal struct {
	error
	status int
}

func refuse(status int, format string, args ...any) error {
	return refusal{fmt.Errorf(format, args...), status}
}

// unexplained is a failure to explain, which also tells what clashes.
type unexplained struct{ error }

func fail(w http.ResponseWriter, err error) {
	status := http.StatusUnprocessableEntity
	if refused, ok := errors.AsType[refusal](err); ok {
		status = refused.status
	}
	w.Header().Set("Content-Type", jsonType)
	w.WriteHeader(status)
	if failure, ok := errors.AsType[unexplained](err); !ok || !jsonOutput(w).Refusal(failure.error, true) {
		jsonOutput(w).Error(err)
	}
}

// post makes an endpoint that takes a JSON object.
func post[Request any](s *server, work func(context.Context, Request) (reply, error)) http.Handler {
	return s.endpoint(http.MethodPost, func(w http.ResponseWriter, r *http.Request) (reply, error) {
		var request Request
		if err := decode(http.MaxBytesReader(w, r.Body, MaxBodyBytes), &request); err != nil {
			return reply{}, err
		}
		return s.takeTurn(r.Context(), func(ctx context.Context) (reply, error) { return work(ctx, request) })
	})
}

func (s *server) get(work func(url.Values) (reply, error)) http.Handler {
	return s.endpoint(http.MethodGet, func(_ http.ResponseWriter, r *http.Request) (reply, error) {
		return s.takeTurn(r.Context(), func(context.Context) (reply, error) { return work(r.URL.Query()) })
	})
}

func (s *server) endpoint(method string, answer func(http.ResponseWriter, *http.Request) (reply, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != method {
			w.Header().Set("Allow", method)
			fail(w, refuse(http.StatusMethodNotAllowed, "%s takes %s", r.URL.Path, method))
			return
		}
		select {
		case s.admitted <- struct{}{}:
			defer func() { <-s.admitted }()
		default:
			w.Header().Set("Retry-After", "1")
			fail(w, refuse(http.StatusServiceUnavailable, "%d requests are waiting already; try again soon", MaxWaiting))
			return
		}
		result, err := answer(w, r)
		if err != nil {
			fail(w, err)
			return
		}
		w.Header().Set("Content-Type", result.contentType)
		_ = result.write(w) // it fails when the client has gone
	})
}

// takeTurn runs work once a worker is free. A slow client holds none while it sends or reads.
func (s *server) takeTurn(ctx context.Context, work func(context.Context) (reply, error)) (result reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()
	select {
	case s.working <- struct{}{}:
		defer func() { <-s.working }()
		if result, err = work(ctx); err == nil || ctx.Err() == nil {
			return result, err
		}
	case <-ctx.Done():
	}
	return reply{}, refuse(http.StatusGatewayTimeout, "no result within the server's --timeout of %s", s.Timeout)
}

func decode[Request any](body io.Reader, request *Request) error {
	text, err := io.ReadAll(body)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return refuse(http.StatusRequestEntityTooLarge, "the request is larger than %d MB", MaxBodyBytes>>20)
	}
	// Windows tools start UTF-8 with a byte-order mark.
	decoder := json.NewDecoder(strings.NewReader(strings.TrimPrefix(string(text), "\uFEFF")))
	decoder.DisallowUnknownFields()
	if err == nil {
		err = decoder.Decode(request)
	}
	switch mismatch, isMismatch := errors.AsType[*json.UnmarshalTypeError](err); {
	case isMismatch && mismatch.Field != "":
		return refuse(http.StatusBadRequest, "%q cannot be this %s", mismatch.Field[strings.LastIndex(mismatch.Field, ".")+1:], mismatch.Value)
	case isMismatch, errors.Is(err, io.EOF), err == nil && decoder.More():
		return refuse(http.StatusBadRequest, `send one JSON object, such as {"question": "?x in ?c"}`)
	case err != nil:
		return refuse(http.StatusBadRequest, "cannot read the request: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}

// texts is a list of strings in JSON, or one alone.
type texts []string

func (t *texts) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(t))
	}
	*t = texts{""}
	return json.Unmarshal(data, &(*t)[0])
}
