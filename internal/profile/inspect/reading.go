package inspect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/whet/whet/internal/profile/explain"
	"github.com/whet/whet/internal/profile/prof"
)

// ReadEach returns a profile for each of the request's sources, none of which may
// be a package. The files of a folder or a pattern are added up.
func ReadEach(ctx context.Context, r Request) (profiles []explain.Profile, err error) {
	if err := r.checkInputs(r.Sources); err != nil {
		return nil, err
	}
	for _, src := range r.Sources {
		args, err := sortArguments(ctx, []string{src})
		switch {
		case errors.Is(err, errMissing):
			return nil, fmt.Errorf("%s: no such file; give a profile, a folder of them, or the address of a program",
				prof.Name(src))
		case err != nil:
			return nil, err
		case len(args.profiles) == 0:
			return nil, fmt.Errorf("%s is a package or a program; give a profile of it", src)
		}
		var g reading
		if err := g.open(ctx, r, args.profiles); err != nil {
			return nil, err
		}
		if g.profile.IsComparison() {
			return nil, fmt.Errorf("%s is an exported comparison, whose figures are changes; "+
				"give one of the profiles that it was made from", g.name)
		}
		profiles = append(profiles, explain.Profile{Name: g.name, Profile: g.profile})
	}
	return profiles, nil
}

// SplitProfiles parts the arguments that name files, URLs and folders of profiles
// from the others, which are left for the go command to judge.
func SplitProfiles(ctx context.Context, args []string) (profiles, others []string) {
	for _, arg := range args {
		var a arguments
		err := a.add(ctx, arg)
		// A folder of other files is more likely a package that has no Go in it.
		isProfile := func(src string) bool { return src == arg || prof.IsURL(src) || hasProfileName(src) }
		namesProfile := err == nil && slices.ContainsFunc(a.profiles, isProfile)
		isMissingProfile := err != nil && hasProfileName(arg)
		if namesProfile || isMissingProfile {
			profiles = append(profiles, arg)
		} else {
			others = append(others, arg)
		}
	}
	return profiles, others
}

func (r Request) checkInputs(inputs []string) error {
	switch {
	case slices.Contains(inputs[slices.Index(inputs, "-")+1:], "-"):
		return errors.New("standard input can be read only once; give - once")
	case r.Length > 0 && !slices.ContainsFunc(inputs, prof.IsURL):
		return errors.New("--seconds is for a URL or a package, and a file's length is settled; leave it out")
	}
	return nil
}

// A reading is the sum of some files and URLs.
type reading struct {
	name    string
	profile *prof.Profile
	notes   []string
	filters []string // the names of those that a server applied
}

func (g *reading) open(ctx context.Context, r Request, sources []string) (err error) {
	shown, sources := slices.Clone(sources), slices.Clone(sources)
	var longest endpoint
	var stored url.Values
	recordings := 0
	for i, src := range sources {
		if !prof.IsURL(src) {
			continue
		}
		e, err := r.endpoint(src)
		if err != nil {
			return err
		}
		shown[i], sources[i] = e.url, cmp.Or(e.fetch, e.url)
		if e.wait > longest.wait {
			longest = e
		}
		if e.wait > 0 {
			recordings++
		}
		if e.params != nil {
			stored, g.filters = e.params, append(g.filters, filterNames(prof.ParseQuery(e.params))...)
		}
	}
	g.name = nameOf(shown)
	if longest.wait == 0 {
		r.Bench.Status("reading %s", g.name)
	} else {
		r.Recording(g.name, longest.wait)
	}
	if longest.kind == Heap || longest.kind == Goroutine {
		g.notes = append(g.notes, fmt.Sprintf("These figures are the change over %v; "+
			"without seconds they would be the state now.", longest.wait))
	}
	if g.profile, err = prof.OpenAll(ctx, sources, r.Stdin); err != nil {
		return err
	}
	if recordings == len(sources) {
		g.profile = g.profile.AsWindow()
	}
	if longest.kind == Block || longest.kind == Mutex { // The handler that records waits all the while.
		g.profile = g.profile.WithoutProfiler()
	}
	g.notes = append(g.notes, meanOfAllTime(stored, g.profile)...)
	return nil
}

func nameOf(sources []string) string {
	if len(sources) > 2 {
		return fmt.Sprintf("%s + %d more", prof.Name(sources[0]), len(sources)-1)
	}
	names := make([]string, len(sources))
	for i, src := range sources {
		names[i] = prof.Name(src)
	}
	return strings.Join(names, " + ")
}
