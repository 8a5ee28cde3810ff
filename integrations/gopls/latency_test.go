package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/gopls/internal/protocol"
)

// BenchmarkEdit measures the time from an edit to its diagnostic in a large package, in this gopls and in the
// stock one of the same version. They take turns, so that a change in the machine's load falls on both.
//
//	go test -run '^$' -bench Edit -benchtime 30x
func BenchmarkEdit(b *testing.B) {
	stock := filepath.Join(b.TempDir(), "stock.exe")
	goCommand(b, "build", "-buildvcs=false", "-o", stock, "golang.org/x/tools/gopls")

	for _, path := range []string{"golang.org/x/tools/gopls/internal/golang", "golang.org/x/tools/go/ssa"} {
		dir, lines := copyPackage(b, path)
		for _, c := range []struct {
			name    string
			options options
			mark    string
		}{
			{"defaults", options{}, ""},
			// By default gopls waits for a second before it analyses, which hides much of the difference.
			{"nodelay", options{Delay: "0s"}, ""},
			{"nodelay-marked", options{Delay: "0s"}, "//detvet:deterministic"},
			{"nodelay-doubtful", options{Delay: "0s", Analyses: map[string]bool{"doubtful": true}}, ""},
		} {
			b.Run(filepath.Base(path)+"/"+c.name, func(b *testing.B) {
				o := c.options
				o.program, o.env = stock, []string{"GO_TELEMETRY_CHILD=2"} // with this, it starts no telemetry either
				compare(b, newTypist(start(b, dir, c.options), c.mark, true), newTypist(start(b, dir, o), c.mark, false))
				b.ReportMetric(float64(lines), "lines")
			})
		}
	}
}

func compare(b *testing.B, ours, stock *typist) {
	for range 3 { // the first edit waits for the analysis of all dependencies
		ours.edit()
		stock.edit()
	}
	times, turns := map[*typist][]time.Duration{}, []*typist{ours, stock}
	for b.Loop() {
		for _, t := range turns {
			times[t] = append(times[t], t.edit())
		}
		slices.Reverse(turns)
	}
	median := func(t *typist) float64 {
		slices.Sort(times[t])
		return times[t][len(times[t])/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ours), "detvet-ms")
	b.ReportMetric(median(stock), "stock-ms")
	b.ReportMetric(median(ours)/median(stock), "ratio")
}

const editedFile = "edited.go"

// A typist changes one function again and again.
type typist struct {
	*editor
	header    string
	hasDetvet bool
}

func newTypist(e *editor, mark string, hasDetvet bool) *typist {
	e.open(editedFile)
	return &typist{e, read(e.t, e.dir, editedFile) + "\n" + mark, hasDetvet}
}

// edit gives the function a leak and a mistake that the stock gopls reports, and waits for the diagnostics.
func (t *typist) edit() time.Duration {
	time.Sleep(100 * time.Millisecond)             // for the other server to write its cache
	name := fmt.Sprint("m", time.Now().UnixNano()) // no cache has seen this text
	mentions := func(list []protocol.Diagnostic, source string) bool {
		return slices.ContainsFunc(list, func(d protocol.Diagnostic) bool { return d.Source == source && strings.Contains(d.Message, name) })
	}
	began := time.Now()
	t.change(editedFile, t.header+fmt.Sprintf(`
func Edited(%[1]s map[string]int) (text string) {
	%[1]s = %[1]s
	for k := range %[1]s {
		text += k
	}
	return text
}
`, name))
	t.await(editedFile, func(list []protocol.Diagnostic) bool {
		return mentions(list, "assign") && mentions(list, "mapiter") == t.hasDetvet
	})
	return time.Since(began)
}

// copyPackage makes a module of one of gopls's packages, without its tests. Nothing imports the copy,
// so the time that gopls would spend on importers does not thin out the difference.
func copyPackage(b *testing.B, path string) (dir string, lines int) {
	here, err := os.Getwd()
	must(b, err)
	list := strings.Split(goCommand(b, "list", "-f", `{{.Name}}{{"\n"}}{{.Dir}}{{range .GoFiles}}{{"\n"}}{{.}}{{end}}`, path), "\n")
	files := map[string]string{
		"go.mod":   strings.ReplaceAll(read(b, "go.mod"), "=> .", "=> "+here+"/."),
		"go.sum":   read(b, "go.sum"),
		editedFile: "package " + list[0] + "\n",
	}
	for _, name := range list[2:] {
		files[name] = read(b, list[1], name)
		lines += strings.Count(files[name], "\n")
	}
	dir = module(b, files)
	goCommand(b, "build", "-C", dir, "-buildvcs=false") // gopls analyses no package that has errors
	return dir, lines
}

func goCommand(t testing.TB, args ...string) string {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	must(t, err)
	return strings.TrimSpace(string(out))
}
