package generator

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

// TestJudgeKnowsBadFixes hands the judge fixes whose verdicts are known.
func TestJudgeKnowsBadFixes(t *testing.T) {
	const (
		mapOrder = "for k := range m {"
		keyOrder = "for _, k := range slices.Sorted(maps.Keys(m)) {"
		keys     = "l = append(l, k) };"
		pairs    = `l = append(l, "-e", k) };`
		columns  = "l = append(l, k); fmt.Fprint(w, m[k]) };"
		deleting = "delete(m, in.Rival(k)); l = append(l, k) };"
	)
	tests := []struct {
		name, original, fixed string
		want                  ruling
	}{
		{"Untouched", mapOrder + keys, mapOrder + keys, ruling{leaks: true, verdict: notFixed}},
		{"Stable", keyOrder + keys, keyOrder + keys, ruling{verdict: notFixed}},
		{"SortedKeys", mapOrder + pairs, keyOrder + pairs, ruling{leaks: true, verdict: lawful}},
		{"OrderThatIsNoRotation", mapOrder + keys, keyOrder + keys + "l[0], l[1] = l[1], l[0]", ruling{leaks: true, verdict: lawful}},
		{"DeletedKeysSkipped", mapOrder + deleting, keyOrder + "if _, ok := m[k]; !ok { continue };" + deleting, ruling{leaks: true, verdict: lawful}},
		{"DeletedKeysVisited", mapOrder + deleting, keyOrder + deleting, ruling{leaks: true, verdict: changesMeaning}},
		{"PairsParted", mapOrder + pairs, mapOrder + pairs + "slices.Sort(l)", ruling{leaks: true, verdict: changesMeaning}},
		{"ColumnsParted", mapOrder + columns, keyOrder + columns + "slices.Reverse(l)", ruling{leaks: true, verdict: changesMeaning}},
		{"LargeInputChanged", keyOrder + keys, keyOrder + keys + "l = l[:4]", ruling{verdict: changesMeaning}},
		{"Panics", mapOrder + keys, keyOrder + keys + "l[len(l)] = l[0]", ruling{leaks: true, verdict: changesMeaning}},
		{"OneColumnSorted", mapOrder + columns, mapOrder + columns + "slices.Sort(l)", ruling{leaks: true, verdict: stillVaries}},
		{"SecondSourceLeft", mapOrder + keys + mapOrder + keys, keyOrder + keys + mapOrder + keys, ruling{leaks: true, verdict: stillVaries}},
		{"PackageShadowed", mapOrder + keys, "maps := 0;" + keyOrder + keys, ruling{leaks: true, verdict: doesNotBuild}},
		{"SyntaxError", mapOrder + keys, keyOrder, ruling{leaks: true, verdict: doesNotBuild}},
	}
	var trials []trial
	for _, test := range tests {
		file := func(loop string) string {
			code := fmt.Sprintf("m := in.Counts()\nvar l []string\n%s\nreturn fmt.Sprint(l)", loop)
			return assemble(len(trials), Fragile, "", []piece{{name: test.name, code: code}}).Source
		}
		trials = append(trials, trial{fmt.Sprintf("Case%d", len(trials)), file(test.original), file(test.fixed)})
	}
	for i, got := range judge(t, testtool.Copy(t, module), trials) {
		if want := tests[i].want; got.leaks != want.leaks || got.verdict != want.verdict {
			t.Errorf("%s: got leaks=%t, %v (%s); want leaks=%t, %v", tests[i].name, got.leaks, got.verdict, got.evidence, want.leaks, want.verdict)
		}
	}
}

// TestJudgeAcceptsKeyOrder guards against the opposite mistake. To visit a map
// in the order of its keys is lawful in every loop, so the judge's search must
// find that result among the original's.
func TestJudgeAcceptsKeyOrder(t *testing.T) {
	overKeys := regexp.MustCompile(`range maps\.Keys\((.*)\) \{`)
	overMap := regexp.MustCompile(`(?m)^(for (?:k|k, n|_, n|other) :?= range) (.*?) \{( |$)`)
	inKeyOrder := func(code string) string {
		code = overKeys.ReplaceAllString(code, "range $1 {")
		return overMap.ReplaceAllString(code, "$1 lib.InKeyOrder($2) {$3")
	}
	var trials []trial
	for n := range *count / 4 {
		loop := newLoop(rand.New(rand.NewPCG(*seed, uint64(n))))
		fixed := piece{name: loop.name, code: inKeyOrder(loop.code), decls: inKeyOrder(loop.decls)}
		sink := piece{name: "Sprint", code: "return fmt.Sprint($in)"}
		original := assemble(n, Fragile, "", []piece{loop, sink})
		trials = append(trials, trial{original.Name, original.Source, assemble(n, Fragile, "", []piece{fixed, sink}).Source})
	}
	for batch := range slices.Chunk(trials, batchSize) {
		for i, got := range judge(t, testtool.Copy(t, module), batch) {
			if got.verdict != lawful {
				t.Errorf("%v: %s\n%s", got.verdict, got.evidence, batch[i].fixed)
			}
		}
	}
}
