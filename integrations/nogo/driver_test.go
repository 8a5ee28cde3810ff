package nogo

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/detvet/detvet/analyzers"
	"github.com/detvet/detvet/internal/testtool"
)

const detvetModule = "github.com/detvet/detvet"

// A driver is nogo with detvet's analyzers and one configuration compiled in.
type driver struct {
	builder string // the program of rules_go through which Bazel runs each action
	nogo    string
}

// buildDriver does what the nogo rule does. config is the JSON of the rule's attribute of that name.
func buildDriver(t *testing.T, config string) driver {
	t.Helper()
	dir := t.TempDir()
	d := driver{builder: filepath.Join(dir, "builder.exe"), nogo: filepath.Join(dir, "nogo.exe")}

	// The driver imports an internal package of x/tools, which the go command allows only below that path.
	// The requirements are detvet's own, since Bazel takes the highest version that any module asks for.
	testtool.Write(t, dir, "-- go.mod --\n"+testtool.Read(t, testtool.Root(), "go.mod")+
		"-- go.sum --\n"+testtool.Read(t, testtool.Root(), "go.sum")+"-- config.json --\n"+config)
	testtool.Run(t, dir, "go", "mod", "edit", "-module=golang.org/x/tools/nogo",
		"-require="+detvetModule+"@v0.0.0", "-replace="+detvetModule+"="+testtool.Root()).Expect(t, 0)

	copySources(t, "builder_srcs", filepath.Join(dir, "builder"))
	testtool.Run(t, dir, "go", "build", "-buildvcs=false", "-ldflags=-X main.rulesGoStdlibPrefix=@rules_go//stdlib:", "-o", d.builder, "./builder").Expect(t, 0)

	copySources(t, "nogo_srcs", filepath.Join(dir, "nogo"))
	generate := []string{d.builder, "gennogomain", "-config", "config.json", "-output", filepath.Join("nogo", "generated.go")}
	for _, a := range analyzers.All {
		generate = append(generate, "-analyzer_importpath", detvetModule+"/analyzers/"+a.Name)
	}
	testtool.Run(t, dir, generate...).Expect(t, 0)
	testtool.Run(t, dir, "go", "build", "-buildvcs=false", "-o", d.nogo, "./nogo").Expect(t, 0)
	return d
}

var goFile = regexp.MustCompile(`"(\w+\.go)"`)

// copySources copies to dir the Go files of a target in rules_go's //go/tools/builders.
func copySources(t *testing.T, target, dir string) {
	t.Helper()
	rulesGo := testtool.Run(t, ".", "go", "list", "-m", "-f", "{{.Dir}}", "github.com/bazelbuild/rules_go").Expect(t, 0).Stdout
	builders := filepath.Join(strings.TrimSpace(rulesGo), "go", "tools", "builders")
	_, rest, found := strings.Cut(testtool.Read(t, builders, "BUILD.bazel"), `name = "`+target+`"`)
	if !found {
		t.Fatalf("%s has no target %s", builders, target)
	}
	rule, _, _ := strings.Cut(rest, "\n)")
	for _, match := range goFile.FindAllStringSubmatch(rule, -1) {
		copyFile(t, filepath.Join(builders, match[1]), filepath.Join(dir, match[1]))
	}
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(to, []byte(testtool.Read(t, from)), 0o666); err != nil {
		t.Fatal(err)
	}
}
