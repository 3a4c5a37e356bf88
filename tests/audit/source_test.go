package audit

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/salvo-sim/salvo"

// goTool runs the go command at the module's root, with some more environment.
func goTool(t *testing.T, env string, args ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = "../..", append(os.Environ(), strings.Fields(env)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return downloadNotice.ReplaceAllString(string(out), "")
}

// downloadNotice matches what the go command says when a module is not yet in its cache.
var downloadNotice = regexp.MustCompile(`(?m)^go: downloading .*\n`)

// imports returns what each package of the module imports, tests aside.
func imports(t *testing.T) map[string][]string {
	all := map[string][]string{}
	for line := range strings.Lines(goTool(t, "", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...")) {
		if paths := strings.Fields(line); strings.HasPrefix(paths[0], module) {
			all[paths[0]] = paths[1:]
		}
	}
	return all
}

// layerOf returns the row of the architecture page's table that a package is in,
// from 1, and whether it is in a tree of them that may import each other.
func layerOf(t *testing.T, pkg string) (row int, tree bool) {
	page, err := os.ReadFile("../../docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Package | Its job |\n|---|---|\n")
	table, _, _ = strings.Cut(table, "\n\n")
	name := cmp.Or(strings.TrimPrefix(strings.TrimPrefix(pkg, module), "/"), "salvo")
	for i, line := range strings.Split(table, "\n") {
		for _, listed := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(strings.Split(line, "|")[1], -1) {
			if folder, tree := strings.CutSuffix(listed[1], "..."); name == folder || tree && strings.HasPrefix(name, folder) {
				return i + 1, tree
			}
		}
	}
	return 0, false
}

func TestPackagesImportOnlyFromAbove(t *testing.T) {
	// The last two stand for games that use the bridge, which takes a game's own arche world.
	archeUsers := []string{"/ecs", "/ecs/bridge", "/internal/tools/scene", "/bench/soak"}
	programs := regexp.MustCompile("^" + module + "/(cmd|examples|bench|tests|internal/load/genbuiltin)")
	for pkg, uses := range imports(t) {
		own, tree := layerOf(t, pkg)
		library := !programs.MatchString(pkg)
		if library && own == 0 {
			t.Errorf("docs/architecture.md does not list %s", pkg)
		}
		for _, used := range uses {
			if library && strings.HasPrefix(used, module) {
				if row, usedTree := layerOf(t, used); row > own || row == own && (!tree || !usedTree) {
					t.Errorf("%s imports %s", pkg, used)
				}
			}
			if strings.Contains(used, "/arche") && !slices.Contains(archeUsers, strings.TrimPrefix(pkg, module)) {
				t.Errorf("%s imports arche", pkg)
			}
			if strings.HasPrefix(pkg, module+"/examples") && strings.HasPrefix(used, module+"/internal") {
				t.Errorf("%s cannot be copied: it imports %s", pkg, used)
			}
		}
	}
}

func TestTheRootLinksOnlyArcheAndCpuid(t *testing.T) {
	modules := map[string]bool{}
	for path := range strings.FieldsSeq(goTool(t, "GOARCH=amd64", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".")) {
		modules[path] = true
	}
	delete(modules, "golang.org/x/sys") // cpuid needs it on some systems
	want := []string{"github.com/klauspost/cpuid/v2", "github.com/mlange-42/arche", module}
	if got := slices.Sorted(maps.Keys(modules)); !slices.Equal(got, want) {
		t.Errorf("it links %v", got)
	}
}

func TestTheRootLinksNoTableReader(t *testing.T) {
	if slices.Contains(strings.Fields(goTool(t, "", "list", "-deps", ".")), module+"/internal/load/table") {
		t.Error("every game would carry it, even one that reads no table")
	}
}

// simulation lists the packages whose arithmetic must be the same everywhere.
func simulation() []string {
	return []string{
		".", "./spatial", "./systems", "./level", "./ecs/bridge", "./internal/collision/...", "./internal/geom", "./internal/detmath",
		"./internal/tools/scene", "./internal/load/tiled", "./internal/gunnery", "./netcode", "./netcode/internal/...", "./netcode/lag",
	}
}

func TestSimulationHasNoFusedArithmetic(t *testing.T) {
	fused := regexp.MustCompile(`\((\S+\.go:\d+)\)\s+V?FN?M(ADD|SUB)`)
	varying := regexp.MustCompile(`\((\S+\.go:\d+)\)\s+CALL\s+math\.(?i:(arch)?(exp|log|pow|a?sin|a?cos|a?tan|hypot|cbrt))`)
	for _, target := range []string{"GOARCH=arm64", "GOARCH=amd64 GOAMD64=v3"} {
		listing := goTool(t, "GOOS=linux "+target, append([]string{"build", "-gcflags=-S"}, simulation()...)...)
		if !strings.Contains(listing, "detmath.Sincos") {
			t.Fatalf("%s: the compiler gave no listing", target)
		}
		for _, match := range fused.FindAllStringSubmatch(listing, -1) {
			t.Errorf("%s: %s fuses a product and a sum: convert the product", target, match[1])
		}
		for _, match := range varying.FindAllStringSubmatch(listing, -1) {
			t.Errorf("%s: %s calls a function that differs between CPUs: use package detmath", target, match[1])
		}
	}
}

// The generator's register allocator would take AVX-512's registers without a word.
func TestAVX2KernelsUseOnlyAVX2Registers(t *testing.T) {
	source, err := os.ReadFile("../../internal/collision/kernel/passes_amd64.s")
	if err != nil {
		t.Fatal(err)
	}
	functions := regexp.MustCompile(`(?s)// Requires: ([^\n]*)\nTEXT ·(\w+AVX2)\(.*?RET`).FindAllStringSubmatch(string(source), -1)
	if len(functions) == 0 {
		t.Fatal("no AVX2 function found")
	}
	foreign := regexp.MustCompile(`AVX512|\b([XY](1[6-9]|[23]\d)|[ZK]\d+)\b`)
	for _, f := range functions {
		if found := foreign.FindString(f[0]); found != "" {
			t.Errorf("%s uses %s", f[2], found)
		}
	}
}
