package libraries

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/detvet/detvet/internal/testtool"
)

func TestSARIFIsValid(t *testing.T) {
	// gosec's module ships the schema that OASIS has published.
	var module struct{ Dir string }
	download := testtool.Run(t, t.TempDir(), "go", "mod", "download", "-json", "github.com/securego/gosec/v2@v2.30.0").Expect(t, 0)
	if err := json.Unmarshal([]byte(download.Stdout), &module); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(module.Dir, "report", "sarif", "testdata", "sarif-schema-2.1.0.json"))
	if err != nil {
		t.Fatal(err)
	}
	for code, dir := range []string{
		testtool.Module(t, "-- a.go --\npackage a\n"),
		testtool.Copy(t, "testdata/cases"),
		testtool.Module(t, "-- a.go --\npackage a\nvar broken int = \"\"\n"),
	} {
		document, err := jsonschema.UnmarshalJSON(strings.NewReader(testtool.Run(t, dir, detvet, "report", "-format=sarif").Expect(t, code).Stdout))
		if err == nil {
			err = schema.Validate(document)
		}
		if err != nil {
			t.Errorf("with exit code %d: %v", code, err)
		}
	}
}
