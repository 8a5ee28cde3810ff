package main

import (
	"encoding/json"
	"reflect"
	"regexp"
	"testing"

	"github.com/detvet/detvet/internal/testtool"
)

const storedFiles = "cmd/detvet/testdata/stored"

func TestStoredBaselines(t *testing.T) {
	dir := testtool.Copy(t, storedFiles)
	for _, file := range []string{"baseline-1", "baseline-2"} {
		const want = "0 new findings in 1 package; 3 in the baseline\n"
		if got := runReport(t, dir, "-baseline", file).Expect(t, 0); got.Stdout != want {
			t.Errorf("%s gives %q", file, got)
		}
	}
	runReport(t, dir, "-write-baseline", "baseline-1").Expect(t, 0)
	if got := testtool.Read(t, dir, "baseline-1"); got != testtool.Read(t, dir, "baseline-2") {
		t.Errorf("written again, the baseline is:\n%s", got)
	}
}

// wording matches the values in a JSON report that are for people, and may change.
var wording = regexp.MustCompile(`("message"|"fix"): ".+"`)

// added matches the fields that report-1.json is too old to have.
var added = regexp.MustCompile(`"severity": ".+",`)

func TestStoredJSONReport(t *testing.T) {
	dir := testtool.Copy(t, storedFiles)
	decode := func(text string) (document map[string]any) {
		if err := json.Unmarshal([]byte(wording.ReplaceAllString(text, `$1: "text"`)), &document); err != nil {
			t.Fatal(err)
		}
		return document
	}
	got := runReport(t, dir, "-format=json").Expect(t, 1).Stdout
	if !reflect.DeepEqual(decode(added.ReplaceAllString(got, "")), decode(testtool.Read(t, dir, "report-1.json"))) {
		t.Errorf("the report differs from report-1.json in more than its wording:\n%s", got)
	}
}
