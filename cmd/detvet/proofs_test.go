package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const withSDK = `
-- go.mod --
module example.com/m

go 1.26

require example.com/sdk v1.0.0

replace example.com/sdk => ./sdk
-- sdk/go.mod --
module example.com/sdk

go 1.26
-- sdk/flow/flow.go --
package flow

import (
	"os"
	"time"
)

type Context struct{}

type Plugin interface{ Run() int }

func Stamp() int64 { return now().Unix() }

func now() time.Time { return time.Now() }

func Region() string { return os.Getenv("REGION") }
`

func TestProofCrossesModules(t *testing.T) {
	dir := testtool.Module(t, withSDK+`
-- a.go --
package a

import "example.com/sdk/flow"

//detvet:deterministic
func First() int64 { return flow.Stamp() }

//detvet:deterministic
func Second() int64 { return flow.Stamp() }

//detvet:deterministic
var _ = flow.Region // it is the same everywhere

//detvet:deterministic
func Third() string { return flow.Region() }

func Unmarked() int64 { return flow.Stamp() }
`)
	const message = "First must be deterministic, but time.Now reads the clock (flow.go:14), by way of flow.Stamp → flow.now;"
	vet(t, dir, ".").Expect(t, 1, message).ExpectPlaces(t, dir, "a.go:6", "a.go:9")
	testtool.Run(t, dir, detvet, "report", "-fail-on=error").Expect(t, 1, "error: "+message, "it starts here")
	testtool.Run(t, dir, detvet, "report", "-format=sarif").Expect(t, 1, `"ruleId": "deterministic"`)
	testtool.Run(t, dir, detvet, "report", "-write-baseline=known.txt").Expect(t, 0)
	testtool.Run(t, dir, detvet, "report", "-baseline=known.txt").Expect(t, 0, "2 in the baseline")
}

func TestTakesMarksBySignature(t *testing.T) {
	dir := testtool.Module(t, withSDK+`
-- a.go --
package a

import sdk "example.com/sdk/flow"

func Workflow(sdk.Context) int64 { return sdk.Stamp() }

func Activity() int64 { return sdk.Stamp() }

func Register() any {
	return func(*sdk.Context) int64 { return sdk.Stamp() }
}
-- a_test.go --
package a

import "example.com/sdk/flow"

func fake(flow.Context) int64 { return flow.Stamp() }
`)
	vet(t, dir, ".").Expect(t, 0)
	for _, name := range []string{"example.com/sdk/flow.Context", "flow.Context", "sdk.Context"} {
		vet(t, dir, "-deterministic.takes="+name, ".").Expect(t, 1).ExpectPlaces(t, dir, "a.go:10", "a.go:5")
	}
	vet(t, dir, "-deterministic.takes=flow.Context", "-deterministic.tests", ".").ExpectPlaces(t, dir, "a.go:10", "a.go:5", "a_test.go:5")
	vet(t, dir, "-deterministic.takes=Context", ".").Expect(t, 1, `"Context" is no type's name`)
	testtool.Run(t, dir, detvet, "report", "-deterministic.takes=flow.Context").Expect(t, 1)
	testtool.Run(t, dir, detvet, "report", "-deterministic.takes=flow.Contxt").Expect(t, 2, "no function in these packages has a parameter of type flow.Contxt")
}

func TestMarksOnPackagesAndInterfaces(t *testing.T) {
	dir := testtool.Module(t, withSDK+`
-- core/doc.go --
//detvet:deterministic
package core
-- core/core.go --
package core

import "example.com/sdk/flow"

//detvet:deterministic
var _ = flow.Plugin.Run

type Machine struct{ Plugin flow.Plugin }

func (m Machine) Step() int { return m.Plugin.Run() }

func unused() string { return flow.Region() }
-- plugins/plugins.go --
package plugins

import "os"

type Pid struct{}

func (Pid) Run() int { return os.Getpid() }

type One struct{}

func (One) Run() int { return 1 }
-- main.go --
package main

import (
	"example.com/m/core"
	"example.com/m/plugins"
)

func main() {
	core.Machine{Plugin: plugins.One{}}.Step()
	core.Machine{Plugin: plugins.Pid{}}.Step()
}
`)
	vet(t, dir, "./...").Expect(t, 1, "implements flow.Plugin.Run, so it must be deterministic").ExpectPlaces(t, dir, "core/core.go:12", "main.go:10")
}

func TestOneLeakIsOneFinding(t *testing.T) {
	dir := testtool.Module(t, "-- text/text.go --\npackage text\n"+leak("Join")+`
-- a.go --
package a

import "example.com/m/text"

//detvet:deterministic
func Key(m map[string]int) string { return text.Join(m) }

//detvet:deterministic
`+leak("Own")+`
-- other/other.go --
package other

import "example.com/m/text"

//detvet:deterministic
func Key(m map[string]int) string { return text.Join(m) }
`)
	own := vet(t, dir, ".").Expect(t, 1, "Own must be deterministic")
	own.ExpectPlaces(t, dir, "a.go:10", "a.go:6")
	testtool.Run(t, dir, detvet, "report").ExpectPlaces(t, dir, "a.go:10", "a.go:6")

	// Without the prover, the other analyzers keep the leaks.
	for _, flag := range []string{"-deterministic=false", "-mapiter"} {
		testtool.Run(t, dir, detvet, "report", flag).Expect(t, 1, "[mapiter]").ExpectPlaces(t, dir, "a.go:10", "text/text.go:3")
	}
	testtool.Run(t, dir, detvet, "fix").Expect(t, 0)
}

func TestIgnoreThatVouchesIsUsed(t *testing.T) {
	dir := testtool.Module(t, `
-- a.go --
package a

import "os"

//detvet:deterministic
func Region() (string, int) {
	name := os.Getenv("REGION") //detvet:ignore all nodes have the same
	return name, len(name) //detvet:ignore nothing to vouch for
}

//detvet:deterministic
type Misplaced int
`)
	vet(t, dir, "-directives.unused", ".").Expect(t, 1, "silences nothing", "//detvet:deterministic does nothing here").ExpectPlaces(t, dir, "a.go:11", "a.go:8")
}

func TestAnalyzersKnowDetkey(t *testing.T) {
	dir := testtool.Module(t, strings.ReplaceAll(`
-- go.mod --
module example.com/m

go 1.26.0

require github.com/detvet/detvet v0.0.0

replace github.com/detvet/detvet => "`+testtool.Root()+`"
-- a.go --
package a

import (
	"crypto/sha256"
	"encoding/gob"
	"maps"
	"slices"
	"time"

	"github.com/detvet/detvet/detkey"
)

type request struct {
	Tags []string 'detkey:"set"'
	Path []string
	At   time.Time
}

func List(m map[string]bool) ([32]byte, error) {
	return detkey.Sum(request{Path: slices.Collect(maps.Keys(m))})
}

func Gob(m map[string]bool) []byte {
	h := sha256.New()
	_ = gob.NewEncoder(h).Encode(m)
	return h.Sum(nil)
}

func Set(m map[string]bool, seconds int64) ([32]byte, error) {
	return detkey.Sum(request{Tags: slices.Collect(maps.Keys(m)), At: time.Unix(seconds, 0)})
}

//detvet:deterministic
func Proved(m map[string]bool) ([32]byte, error) {
	return detkey.Sum(request{Tags: slices.Collect(maps.Keys(m))})
}
`, "'", "`"))
	testtool.Run(t, dir, detvet, "report").Expect(t, 1, "error: ", "reaches the hash in detkey.Sum", "detkey.Sum [jsonkeys]").ExpectPlaces(t, dir, "a.go:20", "a.go:25")
}

func TestCacheKeyInTheManual(t *testing.T) {
	const example = "./testdata/cachekey/search"
	root := testtool.Root()
	source := testtool.Read(t, root, example, "search.go") + testtool.Read(t, root, example, "search_test.go")
	for _, block := range strings.Split(testtool.Read(t, root, "docs", "cache-key.md"), "```go\n")[1:] {
		if code, _, _ := strings.Cut(block, "```"); !strings.Contains(source, code) {
			t.Errorf("the example lacks this code of the manual:\n%s", code)
		}
	}
	testtool.Run(t, root, detvet, "report", example).Expect(t, 0, "0 findings in 1 package")
	testtool.Run(t, root, "go", "test", "-count=1", example).Expect(t, 0)
}

// Each level doubles the ways through the code. A prover that took them all would never end.
func TestProofOfCodeThatDoubles(t *testing.T) {
	var literals strings.Builder
	for i := range 60 {
		fmt.Fprintf(&literals, "f%d := func() { f%d(); f%[2]d() }\n", i+1, i)
	}
	dir := testtool.Module(t, "-- a.go --\npackage a\n//detvet:deterministic\nfunc F(m map[string]int) (n int) {\nf0 := func() { n *= 2 }\n"+
		literals.String()+"for _, v := range m {\nn += v\nf60()\n}\nreturn n\n}\n")
	vet(t, dir, "-deterministic", ".").Expect(t, 1, "f60 may have effects")
}
