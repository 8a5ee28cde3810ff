package libraries

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

var detvet string

func TestMain(m *testing.M) { testtool.Main(m, "cmd/detvet", &detvet) }

func TestFindings(t *testing.T) {
	want := slices.DeleteFunc(testtool.Wanted(t, "."), func(place string) bool { return strings.HasPrefix(place, "ecosystems/") }) // it has its own test
	testtool.Run(t, ".", "go", "vet", "-vettool="+detvet, "./...").ExpectPlaces(t, ".", want...)
}

func TestLoggersAreLogs(t *testing.T) {
	out := testtool.Run(t, ".", "go", "vet", "-vettool="+detvet, "-mapiter.sinks=log", "./quiet")
	if got, want := len(out.Places(".")), strings.Count(testtool.Read(t, "quiet/loggers.go"), "range m"); got != want {
		t.Errorf("%d findings for %d loggers:\n%s", got, want, out)
	}
}

func TestLabelsAreTrue(t *testing.T) {
	source := testtool.Read(t, "cases.go")
	for method, f := range reflect.ValueOf(Cases{}).Methods() {
		_, body, _ := strings.Cut(source, "func (Cases) "+method.Name+"(")
		body, _, _ = strings.Cut(body, "\n}\n")
		results := map[Digest]bool{}
		for range 200 {
			results[f.Interface().(func() Digest)()] = true
		}
		if (len(results) > 1) != strings.Contains(body, "// want") {
			t.Errorf("%s gives %d distinct results, against its label", method.Name, len(results))
		}
	}
}
