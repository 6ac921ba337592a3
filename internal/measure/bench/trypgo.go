package bench

// This file finds or takes the profile for a trial of profile-guided optimisation.

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/whet/whet/internal/gocode/driver"
	"github.com/whet/whet/internal/gocode/workspace"
	"github.com/whet/whet/internal/profile/prof"
)

// Profiling for PGO takes this long in all, and at least the second for each workload.
// The compiler looks at the hottest calls, which some hundreds of samples show.
const (
	pgoProfileTime      = 4 * time.Second
	leastPGOProfileTime = 500 * time.Millisecond
)

// asksWhetherPGOHelps reports whether a setting has a bare -pgo.
func asksWhetherPGOHelps(setting workspace.Setting) bool {
	value, ok := setting.PGO()
	return ok && value == ""
}

// findProfile checks a profile that the user named, and gives a bare -pgo the project's
// own, if it has one.
func (t *trial) findProfile(ctx context.Context, s *Suite) error {
	switch named, ok := t.setting.PGO(); {
	case !ok, named == "auto", named == "off":
		return nil
	case named != "":
		return checkCPUProfile(named)
	}
	paths, err := s.ownProfiles(ctx)
	if err != nil || len(paths) == 0 {
		return err
	}
	for i, path := range paths {
		if rel, err := filepath.Rel(s.Tree.Workspace().Dir, path); err == nil {
			paths[i] = rel
		}
	}
	if len(paths) > 1 {
		return fmt.Errorf("there are several profiles, %s; choose one with -pgo=FILE", strings.Join(paths, " and "))
	}
	t.setting = t.setting.WithPGO(paths[0])
	message := "The profile is " + paths[0]
	if len(s.Tree.ProfilesInForce(s.Packages)) > 0 {
		t.baseSetting, t.Base = t.baseSetting.WithPGO("off"), t.Base+" with -pgo=off"
		message += ". It is in force already, so the base was built with -pgo=off"
	} else {
		message += ". The go command takes a default.pgo unasked only from the folder of the main package that it builds"
	}
	t.note(Benchmark{}, message)
	return checkCPUProfile(paths[0])
}

// ownProfiles returns the nearest that there are: those in force, those beside the
// workloads, or those of any package of the user's.
func (s *Suite) ownProfiles(ctx context.Context) ([]string, error) {
	if paths := s.Tree.ProfilesInForce(s.Packages); len(paths) > 0 {
		return paths, nil
	}
	if paths := s.Tree.DefaultProfiles(s.Packages); len(paths) > 0 || s.Exec != "" {
		return paths, nil // another command's profile says nothing of this one
	}
	own, err := s.Tree.Own(ctx)
	return s.Tree.DefaultProfiles(own), err
}

func checkCPUProfile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return fmt.Errorf("%w; give the path of a CPU profile, or a bare -pgo to have one taken", err)
	}
	if bytes.HasPrefix(data, []byte("GO PREPROFILE")) {
		return nil // as go tool preprofile writes it
	}
	if p, err := prof.Parse(data); err != nil || p.Kind() != prof.CPU {
		return fmt.Errorf("%s is no CPU profile; give one, or a bare -pgo to have one taken", path)
	}
	return nil
}

// takeProfile gives a bare -pgo a profile of the suite's workloads.
func (t *trial) takeProfile(ctx context.Context, s *Suite) error {
	path, err := s.saveProfile(ctx)
	t.setting = t.setting.WithPGO(path)
	t.note(Benchmark{}, "There is no default.pgo, so whet took a profile of the very work that it then measured, "+
		"which flatters PGO. For a fair answer, give a profile from production: --try -pgo=FILE")
	return err
}

// saveProfile writes one CPU profile of all the workloads to the scratch folder.
func (s *Suite) saveProfile(ctx context.Context) (path string, _ error) {
	defer s.Close()
	length := max(pgoProfileTime/time.Duration(len(s.Benchmarks)), leastPGOProfileTime)
	var profiles []*prof.Profile
	for _, b := range s.Benchmarks {
		s.Status("profiling %s for PGO", b)
		p, _, err := s.Profile(ctx, b, driver.CPUProfile, length)
		if err != nil {
			return "", err
		}
		profiles = append(profiles, p.Where(func(s prof.Sample) bool { return s.Label(driver.UntimedLabel) == "" }))
	}
	merged, err := prof.Merge(profiles...)
	if err != nil {
		return "", err
	}
	view, err := prof.NewView(merged, nil, prof.Query{})
	if err != nil {
		return "", err
	}
	if samples, _ := merged.Sizes(0); samples == 0 {
		return "", errors.New("the workloads use too little CPU to give a profile; name one with -pgo=FILE")
	}
	var data bytes.Buffer
	if err := view.WritePprof(&data); err != nil {
		return "", err
	}
	path = s.Tree.Workspace().TempFile("workloads.pgo")
	return path, os.WriteFile(path, data.Bytes(), 0o600)
}
