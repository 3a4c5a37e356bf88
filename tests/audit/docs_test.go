package audit

import (
	"errors"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// prelude is what a snippet in the docs may take for granted.
const prelude = `package snippet
import (
	"context"; "errors"; "fmt"; "log"; "net/http"; "os"; "runtime/pprof"; "runtime/trace"; "slices"; "time"
	"github.com/salvo-sim/salvo"
	"github.com/salvo-sim/salvo/arsenal"
	"github.com/salvo-sim/salvo/ecs/bridge"; arche "github.com/mlange-42/arche/ecs"; "github.com/mlange-42/arche/generic"
	"github.com/salvo-sim/salvo/layers"
	"github.com/salvo-sim/salvo/level"
	"github.com/salvo-sim/salvo/netcode"
	"github.com/salvo-sim/salvo/netcode/lag"
	"github.com/salvo-sim/salvo/netcode/quic"
	"github.com/salvo-sim/salvo/spatial"
)
var (
	err                   error
	ctx                   context.Context
	world                 *salvo.World
	clock                 salvo.Clock
	frameTime             time.Duration
	position, aim, stride salvo.Vec
	floor                 layers.Floor
	player                spatial.Handle
	conn                  *quic.Conn
	server                *netcode.Server
	client                *netcode.Client
	peer                  *netcode.Peer
	mouseDown             bool
	draw                  func(salvo.Vec, layers.Floor)
)
`

func markdownFiles(t *testing.T) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".md" {
			return err
		}
		text, err := os.ReadFile(path)
		files[path] = string(text)
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("%d pages: %v", len(files), err)
	}
	return files
}

func TestSnippetsCompile(t *testing.T) {
	fset := token.NewFileSet()
	packages := importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(goTool(t, "", "list", "-export", "-f", "{{.Export}}", path)))
	})
	for page, text := range markdownFiles(t) {
		for _, snippet := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(text, -1) {
			file, err := parser.ParseFile(fset, page, prelude+"func _() error {\n"+snippet[1]+"return nil\n}", 0)
			if err != nil {
				t.Errorf("%v in\n%s", err, snippet[1])
				continue
			}
			config := types.Config{Importer: packages, Error: func(err error) {
				// A snippet need not use all that it declares.
				if e, _ := errors.AsType[types.Error](err); !e.Soft || !strings.Contains(e.Msg, "not used") {
					t.Errorf("%s: %s in\n%s", page, e.Msg, snippet[1])
				}
			}}
			_, _ = config.Check("snippet", fset, []*ast.File{file}, nil) // Error has seen them
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for page, text := range markdownFiles(t) {
		text = regexp.MustCompile("(?s)```.*?```").ReplaceAllString(text, "") // a generic call looks like a link
		for _, link := range regexp.MustCompile(`\]\(([^)#: ]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}
