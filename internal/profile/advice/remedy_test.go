package advice_test

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/whet/whet/internal/gocode/facts"
	"github.com/whet/whet/internal/profile/advice"
	"github.com/whet/whet/internal/rewrite/rules"
)

const remedies = "testdata/remedies/remedies.go"

// symptomOf reads the name of a work, that of a callee, or both. A number is
// the size of its allocations.
func symptomOf(text string) advice.Symptom {
	works := map[string]advice.Work{
		"growing": advice.Growing, "allocating": advice.Allocating, "concatenating": advice.Concatenating,
		"map-growing": advice.MapGrowing, "map-writing": advice.MapWriting, "map-reading": advice.MapReading,
		"signalling": advice.Signalling, "loading": advice.Loading, "syscalling": advice.Syscalling,
		"buffering": advice.Buffering, "copying": advice.Copying, "boxing": advice.Boxing,
		"converting": advice.Converting,
	}
	s := advice.Symptom{Moved: []string{"first", "second"}, AllocSize: 4096}
	for word := range strings.FieldsSeq(text) {
		size, err := strconv.ParseFloat(word, 64)
		switch {
		case err == nil:
			s.AllocSize = size
		case word == "outlives":
			s.Outlives = true
		case token.IsExported(word):
			s.Callee = word
		default:
			s.Work = works[word]
		}
	}
	return s
}

func readRemedies(t *testing.T) (*packages.Package, *advice.Reading) {
	t.Helper()
	pkg := loadPackages(t, remedies)[0]
	index, err := facts.Index(pkg)
	if err != nil {
		t.Fatal(err)
	}
	var reading advice.Reading
	reading.Add(index)
	return pkg, &reading
}

func TestARemedyIsGivenOnlyWhereItFitsTheCode(t *testing.T) {
	pkg, reading := readRemedies(t)
	for number, comment := range comments(t, remedies, "symptom") {
		symptom, want, _ := strings.Cut(comment, ": ")
		got := reading.Remedy(advice.Line{File: pkg.GoFiles[0], Number: number}, symptomOf(symptom))
		if isRight := strings.HasPrefix(got, want) || want == "-" && got == ""; !isRight {
			t.Errorf("line %d: got %q, want %q", number, got, want)
		}
	}
}

func TestASiteCutsOnlyWhatItsEditIsAbout(t *testing.T) {
	pkg, reading := readRemedies(t)
	sites, err := rules.Find(pkg)
	if err != nil {
		t.Fatal(err)
	}
	for word, want := range map[string]bool{"cuts": true, "spares": false} {
		for number, comment := range comments(t, remedies, word) {
			rule, symptom, _ := strings.Cut(comment, " ")
			i := slices.IndexFunc(sites, func(s rules.Site) bool {
				return s.Rule.Name == rule && slices.Contains(s.Lines, number) && s.Refusal == ""
			})
			if i < 0 {
				t.Errorf("line %d: %s has no site", number, rule)
				continue
			}
			line := advice.Line{File: pkg.GoFiles[0], Number: number}
			if got := reading.Cuts(&sites[i], line, symptomOf(symptom)); got != want {
				t.Errorf("line %d: %s cuts %s: %v, want %v", number, rule, symptom, got, want)
			}
		}
	}
}

func TestRealCodeGetsWholeRemedies(t *testing.T) {
	for _, pkg := range load(t, strings.Fields(*sweep)...) {
		var reading advice.Reading
		reading.Add(pkg)
		for _, fn := range pkg.Funcs {
			for number, symptoms := range possibleSymptoms(fn) {
				for _, s := range symptoms {
					remedy := reading.Remedy(advice.Line{File: fn.File.Path, Number: number}, s)
					if strings.Contains(remedy, "  ") || strings.Contains(remedy, "\n") {
						t.Errorf("%s:%d: %q lacks a name, or is not one line", fn.File.Path, number, remedy)
					} else if remedy != "" {
						t.Logf("%s:%d: %s", fn.File.Path, number, remedy)
					}
				}
			}
		}
	}
}

// possibleSymptoms gives each line of a function those that its names and calls may have.
func possibleSymptoms(fn *facts.Func) map[int][]advice.Symptom {
	byLine := map[int][]advice.Symptom{}
	for stmt := range facts.All[ast.Stmt](fn.Body) {
		byLine[fn.File.Line(stmt.Pos())] = []advice.Symptom{
			{Work: advice.Growing}, {Work: advice.Allocating}, {Work: advice.Concatenating},
			{Work: advice.MapGrowing}, {Work: advice.MapReading}, {Work: advice.Signalling},
			{Work: advice.Copying},
		}
	}
	for name := range facts.All[*ast.Ident](fn.Body) {
		line := fn.File.Line(name.Pos())
		if fn.Declared(name) != nil {
			byLine[line] = append(byLine[line], advice.Symptom{Work: advice.Allocating, Moved: []string{name.Name}})
		} else if name.IsExported() {
			for _, work := range []advice.Work{advice.Other, advice.Buffering, advice.Loading, advice.Syscalling} {
				byLine[line] = append(byLine[line], advice.Symptom{Work: work, Callee: name.Name})
			}
		}
	}
	return byLine
}
