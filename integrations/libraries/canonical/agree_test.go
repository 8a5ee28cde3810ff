package canonical

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gowebpki/jcs"

	"github.com/detvet/detvet/detkey"
)

func viaJCS(v any) ([]byte, error) {
	text, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return jcs.Transform(text)
}

// compareGenerated checks the value that seed stands for, with and without an
// address. It reports false if two fields clash, which only detkey refuses.
func compareGenerated(t *testing.T, seed uint64) (compared bool) {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	v := g.value(g.structType(3), 2)
	for _, input := range []any{v.Interface(), v.Addr().Interface()} {
		got, err := detkey.Marshal(input)
		if err != nil && strings.HasSuffix(err.Error(), "has the same name") {
			return false
		}
		want, wantErr := viaJCS(input)
		if err != nil || wantErr != nil || !bytes.Equal(got, want) {
			t.Fatalf("seed %d, %T:\ndetkey %s, %v\n   jcs %s, %v", seed, input, got, err, want, wantErr)
		}
	}
	return true
}

func TestGeneratedValues(t *testing.T) {
	const seeds = 5000
	compared := 0
	for seed := range uint64(seeds) {
		if compareGenerated(t, seed) {
			compared++
		}
	}
	t.Logf("compared %d of %d values", compared, seeds)
	if compared < seeds*2/3 {
		t.Error("too many values are refused for clashing fields")
	}
}

func FuzzGeneratedValues(f *testing.F) {
	f.Add(uint64(1 << 32))
	f.Fuzz(func(t *testing.T, seed uint64) { compareGenerated(t, seed) })
}

func TestGoldenFilesAreCanonical(t *testing.T) {
	files, _ := filepath.Glob("../../../detkey/testdata/*.golden")
	if len(files) == 0 {
		t.Fatal("no golden files")
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := jcs.Transform(text); err != nil || !bytes.Equal(got, text) {
			t.Errorf("jcs turns %s into %s, %v", file, got, err)
		}
	}
}

var rounding = regexp.MustCompile(`the number \S+ would be written as \S+$`)

// The two accept the same texts and give the same bytes, except that jcs rounds numbers.
func FuzzRawJSON(f *testing.F) {
	for _, text := range []string{
		`{"\ufb33":1,"\ud83d\ude00":[1.50,-0,1E21,2e-7],"a":{"z":null,"":true}}`, ` "\u000F\/\u2028é" `,
		`{"a":1,"\u0061":2}`, `"\ud800"`, "\"\xff\"", `9007199254740993`, `1e999`, `[1,]`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := detkey.Marshal(json.RawMessage(text))
		if err != nil && rounding.MatchString(err.Error()) {
			return
		}
		want, wantErr := jcs.Transform([]byte(text))
		if (err == nil) != (wantErr == nil) || !bytes.Equal(got, want) {
			t.Fatalf("%q:\ndetkey %s, %v\n   jcs %s, %v", text, got, err, want, wantErr)
		}
	})
}
