package web

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/whet/whet/internal/profile/inspect"
)

// Subjects are a fixed list of profiles, which the parameter "subject" chooses
// from. The first is the default.
type Subjects []*inspect.Subject

// Handler serves the page and the API.
func (all Subjects) Handler() http.Handler {
	mux := newMux(viewApp, all.choose)
	mux.HandleFunc("GET /api/v1/subjects", func(w http.ResponseWriter, r *http.Request) {
		body, err := json.Marshal(all.catalog())
		respond(w, r, jsonType, body, err)
	})
	return mux
}

func (all Subjects) choose(_ context.Context, params url.Values) (*inspect.Subject, error) {
	if !params.Has("subject") {
		return all[0], nil
	}
	if i := slices.Index(all.catalog().Subjects, params.Get("subject")); i >= 0 {
		return all[i], nil
	}
	return nil, &StatusError{http.StatusNotFound,
		fmt.Errorf("there is no profile named %q here", params.Get("subject"))}
}

type catalog struct {
	Subjects []string `json:"subjects"`
}

// catalog names each subject, with its package if there are several.
func (all Subjects) catalog() (c catalog) {
	several := slices.ContainsFunc(all, func(s *inspect.Subject) bool { return s.Package != all[0].Package })
	for _, s := range all {
		name := s.Name
		if several {
			name += " in " + s.Package
		}
		c.Subjects = append(c.Subjects, name)
	}
	return c
}
