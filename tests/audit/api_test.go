package audit

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The files in api list, between them, every exported thing: v1.txt those of
// the first release, and others what came later. Systems and ecs make no new promises.
func TestTheAPIIsAsListed(t *testing.T) {
	files, err := filepath.Glob("../../api/*.txt")
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			listed = append(listed, strings.TrimSpace(line))
		}
	}
	exported := features(t)
	if gone := missing(listed, exported); gone != "" {
		t.Errorf("these were promised, and have changed or gone:\n%s", gone)
	}
	promised := slices.DeleteFunc(exported, func(line string) bool {
		return strings.HasPrefix(line, "systems: ") || strings.HasPrefix(line, "ecs: ")
	})
	if added := missing(promised, listed); added != "" {
		t.Errorf("these are new; if they are to be kept for good, add them to api/next.txt:\n%s", added)
	}
}

// resultName matches what the compiler calls the results of a function that returns from a loop over an iterator.
var resultName = regexp.MustCompile(`#rv\d+ `)

// missing returns the lines that are not among others.
func missing(lines, others []string) string {
	known := map[string]bool{}
	for _, line := range others {
		known[resultName.ReplaceAllString(line, "")] = true
	}
	isKnown := func(line string) bool { return known[resultName.ReplaceAllString(line, "")] }
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), isKnown), "\n")
}

// features returns a line for each exported constant, variable, function, type, field and method.
func features(t *testing.T) (lines []string) {
	var public []string
	for path := range strings.FieldsSeq(goTool(t, "", "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")) {
		if !strings.Contains(path, "/internal/") {
			public = append(public, path)
		}
	}
	compiled := map[string]string{}
	for line := range strings.Lines(goTool(t, "", append([]string{"list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...)) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	for _, path := range public {
		pkg, err := packages.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		l := lister{pkg: pkg}
		for _, name := range pkg.Scope().Names() {
			l.list("", pkg.Scope().Lookup(name))
		}
		lines = append(lines, l.lines...)
	}
	return lines
}

type lister struct {
	pkg   *types.Package
	lines []string
}

func (l *lister) list(owner string, o types.Object) {
	if !o.Exported() {
		return
	}
	add := func(kind, rest string) {
		l.lines = append(l.lines, fmt.Sprintf("%s: %s %s%s%s", l.pkg.Name(), kind, owner, o.Name(), rest))
	}
	switch o := o.(type) {
	case *types.Const:
		add("const", fmt.Sprintf(" %s = %s", l.spell(o.Type()), o.Val().ExactString()))
	case *types.Var:
		add(map[bool]string{false: "var", true: "field"}[o.IsField()], " "+l.spell(o.Type()))
	case *types.Func:
		add("func", strings.TrimPrefix(l.spell(o.Type()), "func"))
	case *types.TypeName:
		named, ok := o.Type().(*types.Named)
		if !ok {
			add("type", " = "+l.spell(types.Unalias(o.Type())))
			return
		}
		if fields, ok := named.Underlying().(*types.Struct); ok {
			add("type", " struct")
			for field := range fields.Fields() {
				l.list(o.Name()+".", field)
			}
		} else {
			add("type", " "+l.spell(named.Underlying()))
		}
		for method := range named.Methods() {
			l.list("("+l.spell(method.Signature().Recv().Type())+").", method)
		}
	}
}

func (l *lister) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p == l.pkg {
			return ""
		}
		return p.Name()
	})
}
