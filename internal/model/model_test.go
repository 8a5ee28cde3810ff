package model

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPathsMatch(t *testing.T) {
	for path, want := range map[string]bool{
		"gopkg.in/yaml.v3":                       true,
		"example.com/m/vendor/gopkg.in/yaml.v2":  true,
		"github.com/fxamacker/cbor/v9":           true,
		"go.mongodb.org/mongo-driver/v2/bson":    true,
		"example.com/myvendor/gopkg.in/yaml.v2":  false,
		"github.com/fxamacker/cbor/v2/something": false,
	} {
		if got := Lookup(types.NewPackage(path, "p"), "Marshal") != nil; got != want {
			t.Errorf("%s has a row: %v", path, got)
		}
	}
	if Lookup(types.NewPackage("encoding/json/v2", "json"), "Marshal").Trait != ShufflesMaps {
		t.Error("encoding/json/v2 is taken for encoding/json")
	}
}

func TestVerbs(t *testing.T) {
	hidden := Verb{Hidden: true}
	for format, want := range map[string][]Verb{
		"%%%+v %T":  {{Format: Fmt}, hidden},
		"%[2]p":     {hidden, {Address: true}},
		"%-*d":      {{Format: FmtOther}, {Format: FmtNumber}},
		"%#v %[":    {{Format: FmtGo}, hidden},
		"%[9]v %v%": {hidden, hidden},
	} {
		if got := Verbs(format, 2); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", format, got, want)
		}
	}
}

var update = flag.Bool("update", false, "write the table in docs/libraries.md")

func TestManualListsTheTables(t *testing.T) {
	const page, heading = "../../docs/libraries.md", "| Packages | Names | What detvet knows |\n|---|---|---|\n"
	code := func(names string) string { return "`" + strings.Join(strings.Fields(names), "`, `") + "`" }
	table := heading
	for _, packages := range Tables() {
		paths := code(packages.Paths)
		for _, group := range packages.Groups {
			table += fmt.Sprintf("| %s | %s | %s |\n", paths, code(group.Names), describe(group.Row))
			paths = ""
		}
	}
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	intro, listed, _ := strings.Cut(string(text), heading)
	if *update {
		if err := os.WriteFile(page, []byte(intro+table), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if heading+listed != table {
		t.Errorf("%s is out of date; run go test ./internal/model -update", page)
	}
}

func describe(row Row) string {
	text := map[Op]string{
		Inert: "no effect", Derive: "passes order on", Measure: "does not depend on order", Same: "passes order on",
		Split: "undoes a join", Gofmt: "sorts an import block", Keys: "source", Values: "source", Entries: "source",
		Each: "source", Current: "source", Copy: "keeps order", Indexed: "keeps order", Append: "keeps order",
		Insert: "keeps order at an end; elsewhere taken to keep a list sorted", Gather: "goes back into a map",
		Sort: "sorts", Sorted: "sorts", SortByLess: "sorts", Extreme: "picks by a comparator", Compact: "drops repeats in a row",
		Push: "sorts", Pop: "picks by a comparator", Emit: "writes", Print: "writes to standard output", Consume: "sink",
		Wrap: "forwards to a writer", Aim: "forwards to a writer", Keep: "keeps order", Kept: "keeps order", Reset: "empties", Fill: "passes order on", Spawn: "starts a goroutine",
		Option: "setting", Configure: "setting", LocalTime: "local time", InZone: "changes the zone",
		Instant: "does not depend on the zone", Civil: "depends on the zone given", Seeded: "seeded in each process",
		Shuffle: "source", Pull: "keeps order", Deliver: "sink", Attribute: "sink, unless the attribute is a set", Reply: "as a result",
		Compose: "writes", Hold: "keeps order in `" + row.Field + "`", Enter: "keeps order", Link: "keeps order", Relink: "moves an element",
		End: "picks, or starts a walk", Neighbor: "keeps order", Unlink: "keeps order", Compute: "arithmetic", Number: "arithmetic",
		Run: "calls a function", Visit: "calls a function for each part", Now: "the present time", Permute: "shuffles on purpose", Calendar: "depends on the zone",
	}[row.Op]
	if row.Op == Reply && row.Class == 0 {
		text = "no sink as a result"
	}
	if row.Class != 0 {
		text += ", class `" + row.Class.String() + "`"
	}
	if row.To != NoDestination {
		text += ": " + row.To.Name("it")
	}
	if row.InTurn {
		text += "; the order of calls counts"
	}
	if row.Doubt != 0 {
		text += fmt.Sprintf("; doubt [`%s`](doubts.md#%[1]s)", row.Doubt)
	}
	if trait := map[Trait]string{
		Stdout: "standard output", Stderr: "a log", Discard: "drops its text", SortsMaps: "sorts maps", ShufflesMaps: "leaves maps unsorted",
		SortsSomeMaps: "sorts only `map[string]` of strings, booleans or interfaces", SortsSlices: "ignores the order of slices",
		PerBuild: "changes from build to build", LocalZone: "the machine's zone", Clock: "varies on purpose", Uncached: "has no cache",
	}[row.Trait]; trait != "" {
		text += "; " + trait
	}
	return text
}
