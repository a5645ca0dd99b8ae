package server

import (
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/bko/bko/bko"
	"github.com/bko/bko/reasoner"
)

const (
	usualMatches = 50
	maxMatches   = 10_000
)

// A kind is what the API calls some names.
type kind struct {
	name   string
	entity bko.Entity
}

func kinds() []kind {
	return []kind{{"individual", bko.Individual}, {"variable", bko.NamedVariable}, {"class", bko.Class}, {"role", bko.Role}}
}

type match struct {
	// Name can be put into a question as it is.
	Name   string   `json:"name"`
	ID     string   `json:"id"`
	Label  string   `json:"label,omitempty"`
	Kinds  []string `json:"kinds"`
	States []string `json:"states,omitempty"`
}

func (s *server) search(parameters url.Values) (reply, error) {
	wanted, limit := reasoner.AnyName, usualMatches
	if name := parameters.Get("kind"); name != "" {
		at := slices.IndexFunc(kinds(), func(k kind) bool { return k.name == name })
		if at < 0 {
			return reply{}, refuse(http.StatusBadRequest, "kind is individual, variable, class or role")
		}
		wanted = kinds()[at].entity
	}
	if text := parameters.Get("limit"); text != "" {
		var err error
		if limit, err = strconv.Atoi(text); err != nil || limit < 0 || limit > maxMatches {
			return reply{}, refuse(http.StatusBadRequest, "limit is a number from 0 to %d", maxMatches)
		}
	}
	names, total := s.model.Search(parameters.Get("q"), wanted, limit)
	matches := make([]match, len(names))
	for i, name := range names {
		matches[i] = match{Name: name.String(), ID: name.ID, Label: name.Label, States: name.States()}
		for _, k := range kinds() {
			if name.Kind&k.entity != 0 {
				matches[i].Kinds = append(matches[i].Kinds, k.name)
			}
		}
	}
	return encoded(struct {
		Matches []match `json:"matches"`
		Total   int     `json:"total"`
	}{matches, total}), nil
}

func (s *server) describe(url.Values) (reply, error) {
	description := struct {
		Files   []string       `json:"files"`
		Counts  map[string]int `json:"counts"`
		Notices []string       `json:"notices"`
	}{[]string{}, map[string]int{}, append([]string{}, s.model.Notices()...)}
	for _, path := range s.model.Ontology().Files {
		description.Files = append(description.Files, filepath.Base(path))
	}
	for _, k := range kinds() {
		_, description.Counts[k.name] = s.model.Search("", k.entity, 0)
	}
	return encoded(description), nil
}
