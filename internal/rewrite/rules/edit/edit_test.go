package edit_test

import (
	"strings"
	"testing"

	"github.com/whet/whet/internal/rewrite/rules/edit"
)

func TestImportsFollowTheCode(t *testing.T) {
	imports := []edit.Import{{Name: "fmt", Path: "fmt"}, {Name: "io", Path: "io"}}
	for name, test := range map[string]struct{ before, code, after string }{
		"first import":        {"", "io.EOF", "import \"io\"\n\n"},
		"one becomes two":     {"import \"os\" // files\n\n", "io.EOF", "import (\n\t\"io\"\n\t\"os\" // files\n)\n\n"},
		"before other hosts":  {"import \"x.io/y\"\n\n", "io.EOF", "import (\n\t\"io\"\n\n\t\"x.io/y\"\n)\n\n"},
		"end of the standard": {"import (\n\t\"bytes\"\n\n\t\"x.io/y\"\n)\n\n", "io.EOF", "import (\n\t\"bytes\"\n\t\"io\"\n\n\t\"x.io/y\"\n)\n\n"},
		"above a comment":     {"import (\n\t// files\n\t\"os\"\n)\n\n", "io.EOF", "import (\n\t\"io\"\n\t// files\n\t\"os\"\n)\n\n"},
		"last one goes":       {"import \"fmt\" // text\n\n", "0", ""},
		"blank one stays":     {"import _ \"fmt\"\n\n", "0", "import _ \"fmt\"\n\n"},
		"a shadow is no use":  {"import \"fmt\"\n\n", "func(fmt T) { fmt.M() }", ""},
	} {
		source := "package p\n\n" + test.before + "var _ = OLD\n"
		at := strings.Index(source, "OLD")
		got, err := edit.File([]byte(source), []edit.Edit{{Start: at, End: at + len("OLD"), Text: test.code}}, imports)
		if want := "package p\n\n" + test.after + "var _ = " + test.code + "\n"; err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, want)
		}
	}
}

func TestAnImportFromAModuleWithNoHostStays(t *testing.T) {
	const source = "package p\n\nimport \"shop/db\"\n\nvar _ = db.C\n"
	at := strings.Index(source, "db.C")
	imports := []edit.Import{{Name: "db", Path: "shop/db", InModule: true}}
	got, err := edit.File([]byte(source), []edit.Edit{{Start: at, End: at + len("db.C"), Text: "0"}}, imports)
	if want := "package p\n\nimport _ \"shop/db\"\n\nvar _ = 0\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestAnImportFromElsewhereStaysForItsInitialisation(t *testing.T) {
	const source = "package p\n\nimport z \"x.io/y\"\n\nvar _ = z.C\n"
	at := strings.Index(source, "z.C")
	imports := []edit.Import{{Name: "z", Path: "x.io/y", Renamed: true}}
	got, err := edit.File([]byte(source), []edit.Edit{{Start: at, End: at + len("z.C"), Text: "0"}}, imports)
	if want := "package p\n\nimport _ \"x.io/y\"\n\nvar _ = 0\n"; err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestInsertionsKeepTheirOrderAheadOfAReplacement(t *testing.T) {
	got, err := edit.Splice("abc", []edit.Edit{{Start: 1, End: 2, Text: "B"}, {Start: 1, End: 1, Text: "1"}, {Start: 1, End: 1, Text: "2"}})
	if err != nil || got != "a12Bc" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOverlappingEditsFail(t *testing.T) {
	if got, err := edit.Splice("abc", []edit.Edit{{Start: 0, End: 2}, {Start: 1, End: 3}}); err == nil {
		t.Errorf("got %q and no error", got)
	}
}
